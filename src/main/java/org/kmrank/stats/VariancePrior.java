package org.kmrank.stats;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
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
        double mean = 0;
        double byChance = 0;
        for (int gene : told) {
            logs[gene] = Math.log(Math.max(least, variances[gene])) - bias[freedom[gene]];
            mean += logs[gene] / told.length;
            byChance += chance[freedom[gene]] / told.length;
        }
        double[] scales = new double[n];
        Arrays.fill(scales, mean);
        int rank = fitTrend(logs, Ranks.of(levels), told, scales);
        double squares = 0;
        for (int gene : told) {
            squares += (logs[gene] - scales[gene]) * (logs[gene] - scales[gene]);
        }
        double nu = freedomWithSpread(squares / (told.length - rank) - byChance);
        double shift = logBias(nu);
        Arrays.setAll(scales, gene -> Math.exp(shift + scales[gene]));
        return new VariancePrior(nu, scales);
    }

    /**
     * Writes the least-squares fit of some genes' logs by a function of their rank that is linear between knots. Returns
     * its degrees of freedom. A gene lies between two knots, so the normal equations take one pass.
     */
    private static int fitTrend(double[] logs, double[] ranks, int[] genes, double[] fitted) {
        int knots = Math.clamp(genes.length / GENES_OF_A_KNOT, 1, MOST_KNOTS);
        double spacing = (knots - 1.0) / (ranks.length - 1);
        // With a spare knot, of no weight, beyond the last gene.
        DMatrixRMaj products = new DMatrixRMaj(knots + 1, knots + 1);
        DMatrixRMaj sums = new DMatrixRMaj(knots + 1, 1);
        for (int gene : genes) {
            double place = (ranks[gene] - 1) * spacing;
            int knot = (int) place;
            double next = place - knot;
            products.add(knot, knot, (1 - next) * (1 - next));
            products.add(knot, knot + 1, (1 - next) * next);
            products.add(knot + 1, knot, (1 - next) * next);
            products.add(knot + 1, knot + 1, next * next);
            sums.data[knot] += (1 - next) * logs[gene];
            sums.data[knot + 1] += next * logs[gene];
        }
        Eigensystem seen = Eigensystem.of(products).above(0);
        double[] atKnots = CommonOps_DDRM.mult(seen.map(value -> 1 / value).toMatrix(), sums, null).data;
        for (int gene : genes) {
            double place = (ranks[gene] - 1) * spacing;
            int knot = (int) place;
            fitted[gene] = atKnots[knot] + (place - knot) * (atKnots[knot + 1] - atKnots[knot]);
        }
        return seen.rank();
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
