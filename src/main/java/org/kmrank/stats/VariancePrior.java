package org.kmrank.stats;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.hipparchus.special.Gamma;

/**
 * What all genes say of each one's noise variance: the scaled inverse chi-square prior of Smyth (2004), fitted by the
 * moments of the log variances. Its scale may follow the gene's level, as in limma-trend (Law et al. 2014).
 *
 * @param freedom 0 if the genes are too few to tell
 * @param variances the prior's scale for each gene
 */
public record VariancePrior(double freedom, double[] variances) {
    private static final int FEWEST_GENES = 20;
    private static final double MOST_FREEDOM = 100;
    /** The trend is linear between knots at evenly spaced quantiles of the level. */
    private static final int MOST_KNOTS = 10;

    private static final int GENES_OF_A_KNOT = 100;
    /** Replicates that agree exactly, as low counts may, count as having this share of the median variance. */
    private static final double LEAST_SHARE = 1e-3;

    /**
     * Takes each gene's residual variance and its degrees of freedom.
     *
     * @param levels each gene's level; all equal for no trend
     */
    public static VariancePrior of(double[] variances, int[] freedom, double[] levels) {
        int n = variances.length;
        int[] told = IntStream.range(0, n).filter(gene -> freedom[gene] > 0).toArray();
        double least = LEAST_SHARE
                * Median.of(
                        Arrays.stream(told).mapToDouble(gene -> variances[gene]).toArray());
        if (told.length < FEWEST_GENES || !(least > 0)) {
            return new VariancePrior(0, variances);
        }
        double[] bias = IntStream.rangeClosed(0, Arrays.stream(freedom).max().orElseThrow())
                .mapToDouble(VariancePrior::logBias)
                .toArray();
        double[] chance = IntStream.range(0, bias.length)
                .mapToDouble(d -> Gamma.trigamma(d / 2.0))
                .toArray();
        double[] logs = new double[n];
        double[] mask = new double[n];
        double byChance = 0;
        for (int gene : told) {
            logs[gene] = Math.log(Math.max(least, variances[gene])) - bias[freedom[gene]];
            mask[gene] = 1;
            byChance += chance[freedom[gene]] / told.length;
        }
        double[] ranks = Ranks.of(levels);
        int knots = Math.clamp(told.length / GENES_OF_A_KNOT, 1, MOST_KNOTS);
        Orthonormal trends = Orthonormal.of(n, tents(ranks, knots, mask));
        double[] residuals = logs.clone();
        trends.removeFrom(residuals);
        double nu = freedomWithSpread(Orthonormal.dot(residuals, residuals) / (told.length - trends.rank()) - byChance);
        double shift = logBias(nu);
        double mean = Arrays.stream(logs).sum() / told.length;
        double[] scales = new double[n];
        Arrays.setAll(scales, gene -> Math.exp(shift + (freedom[gene] > 0 ? logs[gene] - residuals[gene] : mean)));
        return new VariancePrior(nu, scales);
    }

    /** For each knot, the function of the rank that is 1 there and falls to 0 at its neighbours. */
    private static List<double[]> tents(double[] ranks, int knots, double[] mask) {
        return IntStream.range(0, knots)
                .mapToObj(knot -> {
                    double[] tent = new double[ranks.length];
                    for (int gene = 0; gene < tent.length; gene++) {
                        double place = (ranks[gene] - 1) / (tent.length - 1) * (knots - 1);
                        tent[gene] = mask[gene] * Math.max(0, 1 - Math.abs(place - knot));
                    }
                    return tent;
                })
                .toList();
    }

    /** The mean log of a chi-square variable divided by its degrees of freedom. */
    private static double logBias(double freedom) {
        return Gamma.digamma(freedom / 2) - Math.log(freedom / 2);
    }

    /** Solves trigamma(d / 2) = spread. */
    private static double freedomWithSpread(double spread) {
        return Bisection.lastWhere(d -> Gamma.trigamma(d / 2) > spread, 0, MOST_FREEDOM);
    }
}
