package org.kmrank.engine;

import java.util.ArrayList;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * What a gene may be, as a list of Gaussian components. A gene x is any mix of the nuisance directions, plus white noise
 * of an unknown variance s^2, plus a course within the basis. In the basis' coordinates z, a component has the covariance
 * s^2 C, with C = N for a noise and C = N + c K for each kernel of that noise and each level c. With s^2 integrated out
 * under a scaled inverse chi-square prior, and d the observed cells less the nuisance directions:
 *
 * <pre>
 * q = |x|^2 - |nuisance' x|^2 - sum_i f_i (v_i' z)^2       over the vectors v of the noise and of the kernel
 * f_i = c k_i / (1 + c k_i)                                for their strengths k, and c = 1 for the noise's
 * -2 log L = -sum_i log(1 - f_i) + (d + nu) log(nu s0^2 + q) - nu log s0^2
 * </pre>
 *
 * A missing cell is one more nuisance direction of its gene, which is exact. Components are numbered noise by noise:
 * first the noise itself, and then its kernels, level by level. The first noise is white.
 *
 * @param nuisance orthonormal columns, a row for each sample
 * @param basis orthonormal columns, orthogonal to the nuisance
 * @param priorFreedom nu; 0 for no prior
 * @param level a weight for each sample: this sum of a gene's values is added to every point of its curve
 * @param solver null for a back end. With one, it takes the place of the nuisance, and the host weighs the genes
 */
public record CourseModel(
        DMatrixRMaj nuisance,
        DMatrixRMaj basis,
        double priorFreedom,
        List<Noise> noises,
        double[] level,
        @Nullable Solver solver) {
    public CourseModel(
            DMatrixRMaj nuisance, DMatrixRMaj basis, double priorFreedom, List<Noise> noises, double[] level) {
        this(nuisance, basis, priorFreedom, noises, level, null);
    }

    public CourseModel withNoises(List<Noise> others) {
        return new CourseModel(nuisance, basis, priorFreedom, others, level, solver);
    }

    /**
     * N = I + sum_i k_i v_i v_i', for orthonormal vectors.
     *
     * @param priorVariance s0^2
     */
    public record Noise(DMatrixRMaj vectors, double[] strengths, double priorVariance, List<Kernel> kernels) {}

    /**
     * K = N (sum_i k_i v_i v_i') N, for vectors with v_i' N v_j = 1 if i = j and 0 otherwise.
     *
     * @param isSignal whether a gene that follows it is what is asked for, and not one more way to be null
     */
    public record Kernel(DMatrixRMaj vectors, double[] strengths, double[] levels, boolean isSignal, Readout readout) {}

    /**
     * A kernel's posterior curve: its mean is sum_i f_i (v_i' z) loadings_i.
     *
     * @param loadings a row for each vector, and a column for each point of the curve
     * @param variances a row for each level, in units of s^2
     * @param covariances the same, of each point with the first
     */
    public record Readout(DMatrixRMaj loadings, DMatrixRMaj variances, DMatrixRMaj covariances) {}

    /** d, for a gene that lacks no cell. */
    public int freedom() {
        return solver == null ? nuisance.numRows - nuisance.numCols : solver.freedom();
    }

    /** Those of a curve, for a model that has a kernel. */
    public int points() {
        return noises.getFirst().kernels.getFirst().readout.variances.numCols;
    }

    /** Whether each component is one of a signal kernel. */
    public boolean[] signalComponents() {
        List<Boolean> flags = new ArrayList<>();
        for (Noise noise : noises) {
            flags.add(false);
            for (Kernel kernel : noise.kernels) {
                for (int level = 0; level < kernel.levels.length; level++) {
                    flags.add(kernel.isSignal);
                }
            }
        }
        boolean[] isSignal = new boolean[flags.size()];
        for (int c = 0; c < isSignal.length; c++) {
            isSignal[c] = flags.get(c);
        }
        return isSignal;
    }
}
