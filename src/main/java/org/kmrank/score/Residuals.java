package org.kmrank.score;

import java.util.Arrays;
import java.util.List;
import org.kmrank.data.TimeCourse;
import org.kmrank.stats.Orthonormal;
import org.kmrank.stats.Subsample;

/**
 * The noise of some of the genes: what a weighted fit of some columns leaves, with a sum of squares of 1.
 *
 * @param genes NaN in a missing cell
 */
record Residuals(Orthonormal fitted, List<double[]> genes) {
    /** The median of so many squares is good to 7%. */
    private static final int ENOUGH_GENES = 1000;

    /** A missing cell is given its fitted value, so many times over. */
    private static final int IMPUTATIONS = 4;

    static Residuals of(TimeCourse course, Terms terms, double[] weights) {
        Orthonormal fitted = terms.span(weights);
        return new Residuals(
                fitted,
                Arrays.stream(Subsample.spread(course.geneCount(), ENOUGH_GENES))
                        .mapToObj(gene -> normalised(of(course.row(gene), fitted, weights)))
                        .toList());
    }

    /** A gene without noise says nothing of it, and is NaN throughout. */
    private static double[] normalised(double[] residual) {
        double squares = 0;
        for (double value : residual) {
            squares += Double.isNaN(value) ? 0 : value * value;
        }
        for (int s = 0; s < residual.length; s++) {
            residual[s] /= Math.sqrt(squares);
        }
        return residual;
    }

    /** Of one gene, in its own unit and times the roots of the weights. */
    static double[] of(double[] values, Orthonormal fitted, double[] weights) {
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
        // Rounding error is no residual.
        double scale = Orthonormal.dot(residual, residual) > 1e-20 * Orthonormal.dot(x, x) ? 1 : 0;
        for (int s = 0; s < x.length; s++) {
            residual[s] = Double.isNaN(values[s]) ? Double.NaN : scale * residual[s];
        }
        return residual;
    }
}
