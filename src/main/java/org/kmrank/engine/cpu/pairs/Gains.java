package org.kmrank.engine.cpu.pairs;

import org.kmrank.engine.cpu.simd.LogProduct;

/**
 * The part of the information filter that depends on the source and the drift alone, and so serves every complete
 * target. With lambda the information about beta and q the variance of its next step, the step keeps
 * {@code 1 / (1 + q lambda)} of both lambda and the filter's weighted sum eta.
 *
 * @param keep what is left of eta on arriving at each sample
 * @param weight what eta^2 after each sample takes from the target's sum of squares
 * @param penalty the {@code (n - 1)}th root of the determinant over that of a constant link. The statistic is
 *     {@code (n - 1) log (constant link's residual / (penalty * residual))}, so drifts compare without a logarithm.
 */
record Gains(double[] keep, double[] weight, double penalty) {
    /** For a source that has n cells, whose squares xx are 0 elsewhere. */
    static Gains of(double[] xx, int n, double[] steps) {
        int last = xx.length - 1;
        double[] keep = new double[xx.length];
        double[] weight = new double[xx.length];
        LogProduct determinant = new LogProduct();
        double lambda = xx[0];
        double squares = xx[0];
        for (int s = 0; s < last; s++) {
            double spread = 1 + steps[s] * lambda;
            determinant.times(spread);
            keep[s + 1] = 1 / spread;
            weight[s] = steps[s] * keep[s + 1];
            lambda = lambda * keep[s + 1] + xx[s + 1];
            squares += xx[s + 1];
        }
        weight[last] = 1 / lambda;
        determinant.times(lambda / squares);
        return new Gains(keep, weight, Math.exp(determinant.log() / (n - 1)));
    }
}
