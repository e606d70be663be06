package org.kmrank.engine.pairs;

import org.kmrank.engine.PairScan;
import org.kmrank.engine.cpu.simd.LogProduct;

/**
 * The part of the information filter that depends on the source alone, and so serves every target that has the source's
 * samples. With lambda the information about beta and q the variance of its next step, the step keeps
 * {@code 1 / (1 + q lambda)} of both lambda and the filter's weighted sum eta. So at each sample
 *
 * <pre>
 * eta = keep eta + x y        residual = residual - weight eta^2
 * </pre>
 *
 * @param keep a row for each sample, and a column for each drift
 * @param weight likewise
 * @param penalty for each drift, the {@code (n - 1)}th root of the determinant over that of a constant link. The
 *     statistic is {@code (n - 1) log (constant link's residual / (penalty * residual))}, so drifts compare without a
 *     logarithm.
 */
public record Gains(double[] keep, double[] weight, double[] penalty) {
    public static Gains of(UnitGene source, PairScan scan) {
        double[] x = source.values();
        double[] drifts = scan.drifts();
        int width = drifts.length;
        int last = x.length - 1;
        double[] keep = new double[x.length * width];
        double[] weight = new double[keep.length];
        double[] lambda = new double[keep.length];
        for (int s = 0, at = 0; s <= last; s++) {
            double gap = scan.gaps()[s] * source.squares();
            for (int d = 0; d < width; d++, at++) {
                weight[at] = drifts[d] * gap;
                lambda[at] = x[s] * x[s];
            }
        }
        // One flat loop, so that the divisions of different drifts overlap.
        for (int at = 0; at < last * width; at++) {
            double kept = 1 / (1 + weight[at] * lambda[at]);
            keep[at + width] = kept;
            weight[at] *= kept;
            lambda[at + width] += kept * lambda[at];
        }
        double[] penalty = new double[width];
        for (int d = 0; d < width; d++) {
            weight[last * width + d] = 1 / lambda[last * width + d];
            LogProduct perDeterminant = new LogProduct();
            perDeterminant.times(weight[last * width + d]);
            for (int at = width + d; at < keep.length; at += width) {
                perDeterminant.times(keep[at]);
            }
            penalty[d] = Math.exp(-perDeterminant.log() / (source.cells() - 1));
        }
        return new Gains(keep, weight, penalty);
    }
}
