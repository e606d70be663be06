package org.kmrank.fit;

import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.Remark;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.stats.Eigensystem;
import org.kmrank.stats.Orthonormal;

/**
 * Courses that flip sign from one time to the next in many genes, as when alternate arrays were made on different days.
 *
 * @param courses their covariance between times, for a gene with a variance of 1
 */
public record Artefacts(Eigensystem courses) {
    /** With fewer times, a flipping mode can't be told from a response. */
    public static final int ENOUGH_TIMES = 10;

    private static final double LEAST_NOISE_SHARE = 0.1;
    /** The share of a typical gene's variance below which an artefact is let be. */
    private static final double LEAST_SHARE = 0.015;

    public static Artefacts none(int T) {
        return new Artefacts(new Eigensystem(new double[0], new DMatrixRMaj(T, 0)));
    }

    /** Takes what fits to partitions of this size found. */
    public static Artefacts of(List<FittedSignal> signals, int partitionSize) {
        FittedSignal all = signals.stream().reduce(FittedSignal::plus).orElseThrow();
        int T = all.regulated().numRows;
        double explained = CommonOps_DDRM.trace(all.regulated()) + CommonOps_DDRM.trace(all.alternating());
        // Fits to pure noise find modes of about this size.
        double chance = Math.max(LEAST_NOISE_SHARE, 1 - explained / T) * Math.sqrt((double) T / partitionSize);
        Eigensystem found = Eigensystem.of(all.alternating()).above(chance);
        return new Artefacts(found.first(found.above(LEAST_SHARE * T).rank()));
    }

    /** The share of a typical gene's variance that one of them holds. */
    public double share(int artefact) {
        return courses.values()[artefact] / courses.vectors().numRows;
    }

    /** Each course, with a figure for each sample. */
    public List<double[]> columns(Sampling sampling) {
        return sampling.overSamples(courses.rank(), courses.vectors().data);
    }

    /** Centred genes, less what each has of these courses. */
    public TimeCourse removedFrom(TimeCourse centred) {
        int S = centred.sampleCount();
        double[] values = centred.values().clone();
        for (double[] course : columns(centred.sampling())) {
            double squares = Orthonormal.dot(course, course);
            for (int from = 0; from < values.length; from += S) {
                double product = 0;
                for (int s = 0; s < S; s++) {
                    product += Double.isNaN(values[from + s]) ? 0 : course[s] * values[from + s];
                }
                for (int s = 0; s < S; s++) {
                    values[from + s] -= product / squares * course[s];
                }
            }
        }
        return centred.withValues(values);
    }

    public List<Remark> remarks() {
        double share =
                IntStream.range(0, courses.rank()).mapToDouble(this::share).sum();
        return share == 0
                ? List.of()
                : List.of(Remark.info(
                        "An artefact that flips sign from one time to the next holds " + Math.round(100 * share)
                                + "% of a typical gene's variance. Scores and curves are made without it."));
    }
}
