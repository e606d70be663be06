package org.kmrank.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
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
        return stationary(clock, gaps -> Math.pow(LASTING, gaps));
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
        return stationary(clock, gaps -> Math.pow(BRIEF, gaps));
    }

    public DMatrixRMaj quick() {
        return smooth(clock, QUICK_GAPS);
    }

    public DMatrixRMaj slow() {
        return smooth(clock, SLOW_SHARE * T);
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
        List<DMatrixRMaj> kernels = new ArrayList<>(autoregressions());
        kernels.add(quick());
        kernels.add(smooth(elapsed, Math.max(2 * QUICK_GAPS, SLOW_SHARE * T)));
        double ratio = Math.max(PERIOD_RATIO, Math.pow(T / SHORTEST_PERIOD, 1.0 / MOST_RHYTHMS) + 1e-9);
        for (double period = SHORTEST_PERIOD; period < T; period *= ratio) {
            kernels.add(rhythm(clock, period, COHERENT_CYCLES));
        }
        if (hasReplicates) {
            kernels.add(any());
        }
        return kernels;
    }

    /** A rhythm that keeps its phase for about so many cycles. */
    public static DMatrixRMaj rhythm(double[] times, double period, double cycles) {
        return stationary(times, dt -> Math.exp(-dt / (cycles * period)) * Math.cos(2 * Math.PI * dt / period));
    }

    /** Matern's covariance of order 3/2. A rougher one would take noise for signal, and a smoother one rings at steps. */
    private static DMatrixRMaj smooth(double[] times, double length) {
        return stationary(times, dt -> {
            double r = Math.sqrt(3) * dt / length;
            return (1 + r) * Math.exp(-r);
        });
    }

    private static DMatrixRMaj stationary(double[] times, DoubleUnaryOperator correlation) {
        int T = times.length;
        DMatrixRMaj K = new DMatrixRMaj(T, T);
        Arrays.setAll(K.data, at -> correlation.applyAsDouble(Math.abs(times[at / T] - times[at % T])));
        return K;
    }
}
