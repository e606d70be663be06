package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeGrid;
import org.kmrank.stats.Eigensystem;

/** The covariances between times that need no data: those of a gene with a regulator of its own, or with one rhythm. */
final class Shapes {
    /** What is left of a gene's own regulator after one mean gap. */
    private static final double BRIEF = 0.5;

    private static final double LASTING = 0.85;
    /** A rhythm keeps its phase for about this many cycles. */
    private static final double COHERENT_CYCLES = 4;
    /** Neighbouring periods of a band differ by at most this factor, unless that takes more than so many. */
    private static final double PERIOD_RATIO = 1.11;

    private static final int MOST_PERIODS = 12;

    private Shapes() {}

    static List<DMatrixRMaj> of(Sampling sampling, @Nullable PeriodBand band) {
        return band == null ? ownRegulators(sampling) : rhythms(sampling, band);
    }

    /** A regulator of the gene's own that fades quickly, by sample order. */
    static DMatrixRMaj brief(Sampling sampling) {
        return autoregressive(order(sampling), BRIEF);
    }

    private static List<DMatrixRMaj> ownRegulators(Sampling sampling) {
        List<DMatrixRMaj> shapes = new ArrayList<>(List.of(brief(sampling), autoregressive(order(sampling), LASTING)));
        double[] elapsed = elapsedInMeanGaps(sampling);
        if (!Arrays.equals(elapsed, order(sampling))) {
            shapes.add(autoregressive(elapsed, BRIEF));
            shapes.add(autoregressive(elapsed, LASTING));
        }
        if (sampling.isReplicated()) {
            // Replicates that agree are evidence even for a course with no order in it.
            shapes.add(CommonOps_DDRM.identity(sampling.timeCount()));
        }
        return shapes;
    }

    private static List<DMatrixRMaj> rhythms(Sampling sampling, PeriodBand band) {
        double width = Math.log(band.high() / band.low());
        int count = Math.clamp((long) Math.ceil(width / Math.log(PERIOD_RATIO) - 1e-9), 1, MOST_PERIODS);
        return IntStream.range(0, count)
                .mapToDouble(i -> band.low() * Math.exp(width * (i + 0.5) / count))
                .mapToObj(P -> stationary(
                        sampling.times(), dt -> Math.exp(-dt / (COHERENT_CYCLES * P)) * Math.cos(2 * Math.PI * dt / P)))
                .toList();
    }

    /**
     * The projection that removes what is never the regulation asked for: the mean, and a linear trend when a rhythm is
     * asked for and the series spans more than its period.
     */
    static Eigensystem freeDirections(Sampling sampling, @Nullable PeriodBand band) {
        int S = sampling.sampleCount();
        double span = sampling.time(sampling.timeCount() - 1) - sampling.time(0);
        boolean removesTrend = band != null && span > band.high() * (1 + 1e-9) && S > 4;
        double[] trend = IntStream.range(0, S)
                .mapToDouble(s -> (sampling.time(sampling.timeIndex(s)) - sampling.time(0)) / span)
                .toArray();
        double mean = Arrays.stream(trend).average().orElseThrow();
        double squares = Arrays.stream(trend).map(t -> (t - mean) * (t - mean)).sum();
        DMatrixRMaj projection = CommonOps_DDRM.identity(S);
        for (int a = 0; a < S; a++) {
            for (int b = 0; b < S; b++) {
                projection.add(a, b, -1.0 / S - (removesTrend ? (trend[a] - mean) * (trend[b] - mean) / squares : 0));
            }
        }
        return Eigensystem.of(projection).above(0);
    }

    private static double[] order(Sampling sampling) {
        return IntStream.range(0, sampling.timeCount()).asDoubleStream().toArray();
    }

    /** From the grid's whole steps, so that the unit of time changes no bit. */
    private static double[] elapsedInMeanGaps(Sampling sampling) {
        int[] gaps = TimeGrid.of(sampling).gaps();
        double[] steps = new double[gaps.length];
        for (int t = 1; t < gaps.length; t++) {
            steps[t] = steps[t - 1] + gaps[t];
        }
        double meanGap = steps[gaps.length - 1] / (gaps.length - 1);
        return Arrays.stream(steps).map(step -> step / meanGap).toArray();
    }

    private static DMatrixRMaj autoregressive(double[] times, double persistence) {
        return stationary(times, dt -> Math.pow(persistence, dt));
    }

    private static DMatrixRMaj stationary(double[] times, DoubleUnaryOperator correlation) {
        DMatrixRMaj K = new DMatrixRMaj(times.length, times.length);
        Arrays.setAll(
                K.data, at -> correlation.applyAsDouble(Math.abs(times[at / times.length] - times[at % times.length])));
        return K;
    }
}
