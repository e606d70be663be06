package org.kmrank.score;

import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;

/**
 * What the null allows. Columns have a figure for each sample.
 *
 * @param nuisance any mix of these columns
 * @param disturbances and random mixes of these
 * @param contrasts the points of the curve, a row each, as sums over the groups; null for the gene's own course
 */
public record Question(
        List<double[]> nuisance,
        List<Disturbance> disturbances,
        @Nullable DMatrixRMaj contrasts) {
    /**
     * Noise that is not white: each column times a normal number of its own.
     *
     * @param levels the variances that those numbers may have, over that of the white noise; the first is 0
     */
    public record Disturbance(List<double[]> columns, double[] levels) {}

    /** Whether a gene depends on time, beyond the levels of its subjects and batches. */
    public static Question ofTime(Design design) {
        return new Question(design.levels(), List.of(), null);
    }

    /** The same with more nuisance. */
    public Question allowing(List<double[]> more) {
        return new Question(Design.join(nuisance, more), disturbances, contrasts);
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
