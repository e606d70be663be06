package org.kmrank.score;

import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;
import org.kmrank.score.Design.Factor;
import org.kmrank.stats.Orthonormal;

/**
 * What the null allows. Columns have a figure for each sample.
 *
 * @param nuisance any mix of these columns. Each class of its factor lies within a subject
 * @param disturbances and random mixes of these
 * @param contrasts the points of the curve, a row each, as sums over the groups; null for the gene's own course
 */
public record Question(
        Terms nuisance,
        List<Disturbance> disturbances,
        @Nullable DMatrixRMaj contrasts) {
    /**
     * Noise that is not white: each column, in the samples of each owner, times a normal number of its own.
     *
     * @param owners one for all samples, or some that each lie within a subject
     * @param levels the variances that those numbers may have, over that of the white noise; the first is 0
     */
    public record Disturbance(List<double[]> columns, Factor owners, double[] levels) {
        public Disturbance(List<double[]> columns, double[] levels) {
            this(columns, new Factor(new int[columns.getFirst().length], 1), levels);
        }

        boolean isShared() {
            return owners.count() == 1;
        }

        /** The same with each sample times the root of its weight. */
        Disturbance weighted(double[] weights) {
            return new Disturbance(Geometry.weighted(columns, weights), owners, levels);
        }

        /** A column for each normal number. */
        List<double[]> parts() {
            return columns.stream()
                    .flatMap(column -> owners.parts(column).stream())
                    .toList();
        }

        /** What it adds to the variance of the residuals of a fit. */
        double varianceBeyond(Orthonormal fitted) {
            double squares = 0;
            for (double[] column : columns) {
                squares += Orthonormal.dot(column, column)
                        - owners.members().stream()
                                .mapToDouble(own -> fitted.squaresWithin(column, own))
                                .sum();
            }
            return Math.max(0, squares) / Math.max(1, fitted.length() - fitted.rank());
        }
    }

    /** Whether a gene depends on time, beyond the levels of its subjects and batches. */
    public static Question ofTime(Design design) {
        return new Question(design.levels(), List.of(), null);
    }

    /** The same with more nuisance. */
    public Question allowing(List<double[]> more) {
        return new Question(nuisance.and(more), disturbances, contrasts);
    }

    /** The same with more disturbances. */
    public Question disturbedBy(List<Disturbance> more) {
        return new Question(nuisance, Design.join(disturbances, more), contrasts);
    }

    /** The same with a curve of these contrasts. */
    public Question readAs(DMatrixRMaj points) {
        return new Question(nuisance, disturbances, points);
    }

    /** The points of the curve. A gene's own course is read about its mean over the samples, which have these weights. */
    DMatrixRMaj points(Design design, double[] weights) {
        if (contrasts != null) {
            return contrasts;
        }
        DMatrixRMaj points = CommonOps_DDRM.identity(design.groups().size());
        double total = CommonOps_DDRM.elementSum(DMatrixRMaj.wrap(1, weights.length, weights));
        for (int s = 0; s < weights.length; s++) {
            for (int t = 0; t < points.numRows; t++) {
                points.add(t, design.groupOfSample().classes()[s], -weights[s] / total);
            }
        }
        return points;
    }
}
