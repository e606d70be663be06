package org.kmrank.engine;

import org.jspecify.annotations.Nullable;
import org.kmrank.model.Stop;

/**
 * What holds for all fits of a batch.
 *
 * @param tolerance EM stops when the log-likelihood gains less than this share of its size; 0 never stops it
 * @param maxIterations 0 only smooths under the starting values
 * @param keepCovariances whether fits carry the covariances of their states
 */
public record FitSettings(double tolerance, int maxIterations, Innovation innovation, boolean keepCovariances) {
    /** The paper's 0.05% rule. */
    public static final FitSettings DEFAULT = new FitSettings(5e-4, 200, Innovation.WOODBURY, false);

    /** R_i stays above this share of its gene's mean square, or a gene fitted exactly would have no bound. */
    public static final double NOISE_FLOOR = 1e-4;

    /** Q's closed-form update gains this share of each regulator's mean square, so rounding can't make it singular. */
    public static final double STATE_NOISE_RIDGE = 1e-14;

    /** A covariance has settled when a step changes it by no more than rounding does. */
    public static final double SETTLED = 1e-14;

    /** Why a fit ends after this many iterations, or null if it goes on. {@code wave.cuh} repeats this rule. */
    public @Nullable Stop stopAfter(int iterations, double previous, double logLikelihood) {
        if (!Double.isFinite(logLikelihood)) {
            return Stop.NON_FINITE;
        }
        if (iterations > 0 && tolerance > 0 && logLikelihood - previous < tolerance * Math.abs(previous)) {
            return Stop.CONVERGED;
        }
        return iterations >= maxIterations ? Stop.MAX_ITERATIONS : null;
    }
}
