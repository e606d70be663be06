package org.kmrank.engine.pairs;

import java.util.Arrays;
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
        double[] lambda = new double[width];
        LogProduct[] determinants = new LogProduct[width];
        Arrays.setAll(determinants, _ -> new LogProduct());
        for (int s = 0, at = 0; s < last; s++) {
            double gap = scan.gaps()[s] * source.squares();
            for (int d = 0; d < width; d++, at++) {
                double informed = lambda[d] + x[s] * x[s];
                double spread = 1 + drifts[d] * gap * informed;
                double kept = 1 / spread;
                determinants[d].times(spread);
                keep[at + width] = kept;
                weight[at] = drifts[d] * gap * kept;
                lambda[d] = informed * kept;
            }
        }
        double[] penalty = new double[width];
        for (int d = 0; d < width; d++) {
            double informed = lambda[d] + x[last] * x[last];
            determinants[d].times(informed);
            weight[last * width + d] = 1 / informed;
            penalty[d] = Math.exp(determinants[d].log() / (source.cells() - 1));
        }
        return new Gains(keep, weight, penalty);
    }
}
