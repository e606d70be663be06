package org.kmrank.connect;

import static org.kmrank.stats.Orthonormal.dot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.stats.Eigensystem;

/**
 * The eigenvectors of a random walk's covariance in some samples, from slow to fast: on even times they are cosines, and
 * replicates add their contrasts. Once each sample is divided by its spread, noise of any smoothness has nearly independent
 * parts along them, each as likely positive as negative. So flipping their signs at random makes a surrogate with the
 * same autocorrelation and the same noisy samples.
 */
final class WalkModes {
    private final int[] samples;
    private final Subspace fit;
    /** The part of a row along each mode is its product with this: the mode over the spreads. */
    private final double[][] weights;
    /** What each part adds to a row: the mode times the spreads, less what was fitted. */
    private final double[][] shapes;

    private final double[] slowness;

    /**
     * The modes lie at right angles to all that is fitted, so that a surrogate has the same fit. For
     * independent Gaussian noise with the given spreads the test is then exact.
     *
     * @param samples those that are observed
     * @param fitted vectors over those samples, beside the levels of subjects and batches
     */
    WalkModes(Timeline timeline, double[] allSpreads, int[] samples, List<double[]> fitted) {
        this.samples = samples;
        double[] spreads = Rows.gather(allSpreads, samples);
        List<double[]> effects = new ArrayList<>(fitted);
        effects.addAll(timeline.levels().contrasts(samples).basis());
        fit = Subspace.of(effects);
        Subspace scaledFit = Subspace.of(
                fit.basis().stream().map(unit -> over(unit, spreads)).toList());

        DMatrixRMaj K = walkCovariance(timeline, samples);
        scaledFit.basis().forEach(unit -> setApart(unit, K));
        Eigensystem eigen = Eigensystem.of(K);
        slowness = eigen.above(0).values();
        weights = new double[samples.length - scaledFit.dimension()][];
        shapes = new double[weights.length][];
        for (int k = 0; k < weights.length; k++) {
            double[] mode = CommonOps_DDRM.extractColumn(eigen.vectors(), k, null).data;
            weights[k] = over(mode, spreads);
            Arrays.setAll(mode, i -> mode[i] * spreads[i]);
            shapes[k] = fit.residual(mode);
        }
    }

    /** The vector that stands for a gene's mean among those fitted. */
    static double[] constant(int[] samples) {
        double[] ones = new double[samples.length];
        Arrays.fill(ones, 1);
        return ones;
    }

    private static double[] over(double[] vector, double[] spreads) {
        double[] scaled = new double[vector.length];
        Arrays.setAll(scaled, i -> vector[i] / spreads[i]);
        return scaled;
    }

    /** {@code span - |t_i - t_j|}, which but for the mean is twice the covariance of a walk. */
    private static DMatrixRMaj walkCovariance(Timeline timeline, int[] samples) {
        double[] clock = new double[timeline.sampleCount()];
        for (int s = 1; s < clock.length; s++) {
            clock[s] = clock[s - 1] + timeline.gaps()[s - 1];
        }
        DMatrixRMaj K = new DMatrixRMaj(samples.length, samples.length);
        for (int i = 0; i < samples.length; i++) {
            for (int j = 0; j < samples.length; j++) {
                K.set(i, j, clock[clock.length - 1] - Math.abs(clock[samples[i]] - clock[samples[j]]));
            }
        }
        return K;
    }

    /** {@code K = (I - u u') K (I - u u') - n u u'}, so that u has a negative eigenvalue and comes after every mode. */
    private static void setApart(double[] u, DMatrixRMaj K) {
        int n = u.length;
        double[] Ku = CommonOps_DDRM.mult(K, DMatrixRMaj.wrap(n, 1, u), null).data;
        double along = dot(u, Ku) - n;
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                K.add(i, j, along * u[i] * u[j] - u[i] * Ku[j] - Ku[i] * u[j]);
            }
        }
    }

    /** The walk's variance along each of the first modes, which are all but the contrasts of replicates. */
    double[] slowness() {
        return slowness;
    }

    /** The least p that flipping can show, as one choice of signs and its opposite give the series itself again. */
    double leastP() {
        return Math.min(1, Math.scalb(2.0, -weights.length));
    }

    /** The parts of a row along the modes. What is fitted has none. */
    double[] parts(double[] row) {
        double[] observed = Rows.gather(row, samples);
        double[] parts = new double[weights.length];
        Arrays.setAll(parts, k -> dot(weights[k], observed));
        return parts;
    }

    /** What least squares fits of a row, in the observed samples. Every surrogate keeps it. */
    double[] fittedPart(double[] row) {
        double[] observed = Rows.gather(row, samples);
        double[] residual = fit.residual(observed);
        Arrays.setAll(observed, i -> observed[i] - residual[i]);
        return observed;
    }

    /** Writes the fitted part and the others, each with a random sign, to the observed samples of the row at an offset. */
    void writeFlipped(double[] fitted, double[] parts, RandomGenerator random, double[] rows, int offset) {
        double[] sum = fitted.clone();
        long bits = 0;
        for (int k = 0; k < parts.length; k++) {
            bits = k % Long.SIZE == 0 ? random.nextLong() : bits >>> 1;
            double part = parts[k] * (1 - 2 * (bits & 1));
            double[] shape = shapes[k];
            for (int i = 0; i < sum.length; i++) {
                sum[i] += part * shape[i];
            }
        }
        Rows.scatter(sum, samples, rows, offset);
    }
}
