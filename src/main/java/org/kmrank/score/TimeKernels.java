package org.kmrank.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeGrid;
import org.kmrank.fit.FitTimes;

/** Covariances between the distinct times that need no data. Each is that of a small state space model. */
public final class TimeKernels {
    /** What is left of a gene's own regulator after one gap. */
    private static final double BRIEF = 0.5;

    private static final double LASTING = 0.85;
    /** The lengths of smooth courses: so many gaps, and this share of the series. */
    private static final double QUICK_GAPS = 2.5;

    private static final double SLOW_SHARE = 1.0 / 3;
    /** Rhythms have periods from so many gaps up to the series' length, in steps of this factor, and fade over two cycles. */
    private static final double SHORTEST_PERIOD = 4;

    private static final double PERIOD_RATIO = 1.3;
    private static final int MOST_RHYTHMS = 10;
    private static final double GROWTH = 0.3;
    private static final double COHERENT_CYCLES = 2;

    private final int T;
    private final double[] order;
    /** In mean gaps. */
    private final double[] elapsed;
    /** Widely uneven times are chosen so that each gap sees similar change, so there it is the order. */
    private final double[] clock;

    public TimeKernels(Sampling sampling) {
        T = sampling.timeCount();
        order = IntStream.range(0, T).asDoubleStream().toArray();
        // From the grid's whole steps, so that the unit of time changes no bit.
        int[] gaps = TimeGrid.of(sampling).gaps();
        double[] steps = new double[T];
        for (int t = 1; t < T; t++) {
            steps[t] = steps[t - 1] + gaps[t];
        }
        elapsed =
                Arrays.stream(steps).map(step -> step * (T - 1) / steps[T - 1]).toArray();
        clock = FitTimes.of(sampling).isRealTime() ? elapsed : order;
    }

    /** A regulator of the gene's own that fades quickly, and one that lasts. */
    public List<DMatrixRMaj> autoregressions() {
        return List.of(brief(), lasting());
    }

    public DMatrixRMaj lasting() {
        return Markov.autoregression(clock, LASTING).covariance();
    }

    public DMatrixRMaj constant() {
        return stationary(clock, _ -> 1);
    }

    /** The same courses, given that they are 0 at the first time. */
    public static DMatrixRMaj fromZero(DMatrixRMaj K) {
        DMatrixRMaj pinned = K.copy();
        Arrays.setAll(
                pinned.data, at -> K.data[at] - K.get(at / K.numRows, 0) * K.get(0, at % K.numRows) / K.get(0, 0));
        return pinned;
    }

    public DMatrixRMaj brief() {
        return Markov.autoregression(clock, BRIEF).covariance();
    }

    public DMatrixRMaj quick() {
        return Markov.smooth(clock, QUICK_GAPS).covariance();
    }

    public DMatrixRMaj slow() {
        return Markov.smooth(clock, SLOW_SHARE * T).covariance();
    }

    /** A course without any roughness, as a spline of a few degrees of freedom is. */
    public DMatrixRMaj gentle() {
        return stationary(clock, gaps -> Math.exp(-Math.pow(gaps / (SLOW_SHARE * T), 2) / 2));
    }

    /** Any course at all, which only replicates can tell from noise. */
    public DMatrixRMaj any() {
        return CommonOps_DDRM.identity(T);
    }

    /** Autoregressions, smooth courses and damped rhythms; with replicates also any course. */
    public List<DMatrixRMaj> all(boolean hasReplicates) {
        return courses(hasReplicates).stream().map(Markov::covariance).toList();
    }

    /** The same as state space models. The first is nearly free to take any course. */
    List<Markov> courses(boolean hasReplicates) {
        List<Markov> courses = new ArrayList<>(List.of(
                Markov.autoregression(clock, BRIEF),
                Markov.autoregression(clock, LASTING),
                Markov.smooth(clock, QUICK_GAPS),
                Markov.smooth(elapsed, Math.max(2 * QUICK_GAPS, SLOW_SHARE * T))));
        periods().forEach(period -> courses.add(Markov.rhythm(clock, period, COHERENT_CYCLES)));
        if (hasReplicates) {
            courses.add(Markov.autoregression(order, 0));
        }
        return courses;
    }

    /**
     * Over a long series, even steps would leave gaps in which a fast rhythm looks white. A slow one is seen by the smooth
     * kernels too, so there the steps start small and grow.
     */
    private DoubleStream periods() {
        if (T > Design.MANY_TIMES) {
            return DoubleStream.iterate(
                    SHORTEST_PERIOD / PERIOD_RATIO,
                    period -> period < T,
                    period -> period * Math.max(PERIOD_RATIO, Math.pow(period / SHORTEST_PERIOD, GROWTH)));
        }
        double ratio = Math.max(PERIOD_RATIO, Math.pow(T / SHORTEST_PERIOD, 1.0 / MOST_RHYTHMS) + 1e-9);
        return DoubleStream.iterate(SHORTEST_PERIOD, period -> period < T, period -> period * ratio);
    }

    /** A course that is 0 but at the time with this index. */
    Markov pulse(int time) {
        return Markov.pulse(order, time);
    }

    private static DMatrixRMaj stationary(double[] times, DoubleUnaryOperator correlation) {
        int T = times.length;
        DMatrixRMaj K = new DMatrixRMaj(T, T);
        Arrays.setAll(K.data, at -> correlation.applyAsDouble(Math.abs(times[at / T] - times[at % T])));
        return K;
    }
}
