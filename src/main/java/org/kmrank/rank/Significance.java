package org.kmrank.rank;

import java.util.Arrays;
import org.hipparchus.special.Gamma;
import org.kmrank.stats.Ranks;

/** p-values from shuffled genes, their combination over series, and q-values. */
final class Significance {
    /** Beyond the tenth largest null value the count is too coarse, and a tail fitted to the largest fifty takes over. */
    private static final int COUNTED = 10;

    private static final int FITTED = 50;
    /** With few samples a shuffle often gives the gene itself, and rounding must not decide that tie. */
    private static final double TIE = 1e-9;

    private Significance() {}

    /** The chance that a null gene's log Bayes factor reaches each gene's. */
    static double[] pValues(double[] logFactors, double[] nullLogFactors) {
        double[] nulls = nullLogFactors.clone();
        Arrays.sort(nulls);
        int N = nulls.length;
        double edge = nulls[N - COUNTED];
        double excess = Arrays.stream(nulls, N - FITTED, N).average().orElseThrow() - nulls[N - FITTED - 1];
        // A Bayes factor has mean 1 under its null, so its log has a tail no heavier than exp(-x) if the model holds.
        double tailScale = Math.max(1, excess);
        return Arrays.stream(logFactors)
                .map(x -> x - TIE > edge
                        ? Math.max(Double.MIN_NORMAL, (double) COUNTED / (N + 1) * Math.exp((edge - x) / tailScale))
                        : (1.0 + N - Ranks.countBelow(nulls, x - TIE)) / (N + 1))
                .toArray();
    }

    /** Fisher's combination of independent p-values; NaN is left out. */
    static double combine(double[] p) {
        double[] given = Arrays.stream(p).filter(value -> !Double.isNaN(value)).toArray();
        if (given.length == 0) {
            return Double.NaN;
        }
        double surprise = -Arrays.stream(given).map(Math::log).sum();
        return Math.max(Double.MIN_NORMAL, Gamma.regularizedGammaQ(given.length, surprise));
    }

    /** Benjamini and Hochberg's adjustment; NaN stays, and is not counted. */
    static double[] qValues(double[] p) {
        int tested =
                (int) Arrays.stream(p).filter(value -> !Double.isNaN(value)).count();
        int[] order = Ranks.descending(p);
        double[] q = p.clone();
        double least = 1;
        for (int i = 0; i < tested; i++) {
            least = Math.min(least, p[order[i]] * ((double) tested / (tested - i)));
            q[order[i]] = least;
        }
        return q;
    }
}
