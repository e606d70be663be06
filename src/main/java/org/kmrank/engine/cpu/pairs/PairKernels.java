package org.kmrank.engine.cpu.pairs;

import org.kmrank.engine.cpu.simd.MatrixKernels;
import org.kmrank.engine.cpu.simd.ScalarMatrixKernels;

/**
 * The loops in which a pair scan spends its time, once with the Vector API and once without. Each takes one source and
 * one panel of targets. A panel has a row of {@link #PANEL} targets for each sample, and no lane depends on another.
 */
public interface PairKernels {
    PairKernels ACTIVE =
            MatrixKernels.ACTIVE instanceof ScalarMatrixKernels ? new ScalarPairKernels() : VectorPairKernels.create();

    /** Four vectors, which is what a register tile spans. */
    int PANEL = 4 * MatrixKernels.LANES;

    /** The most that {@link #roughLogs} is off by. */
    double ROUGH_LOG_ERROR = 2e-4;

    /** Row s of out = weights[s] times row s of the panel, and sums = the sum of those rows. */
    void weigh(double[] weights, double[] panel, double[] out, double[] sums);

    /**
     * For complete targets, least = min(least, penalty * (squares - explained)). With {@code eta = keep[s] eta + xy[s]}
     * at each sample, explained is the sum of {@code weight[s] eta^2}.
     */
    void lowerResiduals(Gains gains, double[] xy, double[] squares, double[] least);

    /** Takes the filters of incomplete targets through some samples. steps[s] is the variance of beta's step after s. */
    void advance(TargetFilters state, double[] steps, double[] xx, double[] xy, int from, int to);

    /** The logarithms of positive values, whose number is a multiple of {@link #PANEL}. */
    void roughLogs(double[] values, double[] out);
}
