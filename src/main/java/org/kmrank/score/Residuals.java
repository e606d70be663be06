package org.kmrank.score;

import java.util.Arrays;
import java.util.List;
import org.kmrank.data.TimeCourse;
import org.kmrank.stats.Orthonormal;
import org.kmrank.stats.Subsample;

/**
 * The noise of some of the genes: what a weighted fit of their levels and courses leaves, with a sum of squares of 1.
 *
 * @param genes NaN in a missing cell
 */
record Residuals(Orthonormal fitted, List<double[]> genes) {
    /** The median of so many squares is good to 7%. */
    private static final int ENOUGH_GENES = 1000;

    /** A missing cell is given its fitted value, so many times over. */
    private static final int IMPUTATIONS = 4;

    static Residuals of(TimeCourse course, Design design, double[] weights) {
        Orthonormal fitted = Orthonormal.of(design.size(), Geometry.weighted(design.allButNoise(), weights));
        return new Residuals(
                fitted,
                Arrays.stream(Subsample.spread(course.geneCount(), ENOUGH_GENES))
                        .mapToObj(gene -> residual(course.row(gene), fitted, weights))
                        .toList());
    }

    private static double[] residual(double[] values, Orthonormal fitted, double[] weights) {
        double sum = 0;
        int seen = 0;
        for (double value : values) {
            sum += Double.isNaN(value) ? 0 : value;
            seen += Double.isNaN(value) ? 0 : 1;
        }
        double[] x = new double[values.length];
        for (int s = 0; s < x.length; s++) {
            x[s] = Double.isNaN(values[s]) ? 0 : Math.sqrt(weights[s]) * (values[s] - sum / seen);
        }
        double[] residual = x.clone();
        fitted.removeFrom(residual);
        for (int round = 0; seen < x.length && round < IMPUTATIONS; round++) {
            for (int s = 0; s < x.length; s++) {
                x[s] -= Double.isNaN(values[s]) ? residual[s] : 0;
            }
            residual = x.clone();
            fitted.removeFrom(residual);
        }
        // A gene without noise leaves rounding error, which says nothing.
        double squares = Orthonormal.dot(residual, residual);
        double scale = squares > 1e-20 * Orthonormal.dot(x, x) ? 1 / Math.sqrt(squares) : Double.NaN;
        for (int s = 0; s < x.length; s++) {
            residual[s] = Double.isNaN(values[s]) ? Double.NaN : scale * residual[s];
        }
        return residual;
    }
}
