package org.kmrank.engine;

/**
 * The targets y of the regression {@code y = x beta + u}, in which beta is a random walk from a diffuse start, and the
 * drifts to try. A pair's statistic is the largest, over the drifts, of twice the log-likelihood ratio against a
 * constant beta, with the variance of u profiled out. It takes the samples that both genes have.
 *
 * @param gaps from each sample to the next, which times the drift is the variance of beta's step over that of u; 0
 *     between replicates and after the last sample
 * @param targets one row a gene and one column a sample, NaN where a cell is missing; shared, so never written to
 * @param drifts one or more
 */
public record PairScan(double[] gaps, double[] targets, double[] drifts) {
    /** A pair that shares fewer samples has no statistic. */
    public static final int MIN_SHARED = 4;

    /** Nor has one whose constant link leaves no more than this share of the target's sum of squares. */
    public static final double EXACT_FIT = 1e-8;

    public int sampleCount() {
        return gaps.length;
    }

    public int targetCount() {
        return targets.length / gaps.length;
    }
}
