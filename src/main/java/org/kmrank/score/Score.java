package org.kmrank.score;

import java.util.Arrays;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.stats.Ranks;
import org.kmrank.stats.Subsample;

/**
 * Weighs how clearly a gene follows a course against how large that course is:
 *
 * <pre>
 * score^2 = (signal / noise)^(1 - e) size^e
 * </pre>
 *
 * Replicates measure the noise, and the ratio leads. Without them e follows the data. In most real genomes the genes that
 * vary most also follow time best, what is left as their noise is largely a course that the kernels miss, and size leads.
 * Where variance is mostly noise that differs from gene to gene, the ratio does.
 */
public final class Score {
    private static final double WITH_REPLICATES = 1.0 / 3;
    private static final double LEAST_EXPONENT = 0.1;
    /** e rises from 0 to 1 between these rank correlations of the ratio and the variance. */
    private static final double WEAK = 0.02;

    private static final double STRONG = 0.3;
    /** Shared courses may explain the first of these more of the mean gene than time alone; the second more is shared noise. */
    private static final double SHARED_BY_SOME = 0.05;

    private static final double SHARED_BY_ALL = 0.25;

    private Score() {}

    /** From one model. */
    public static double[] of(Measurements genes, Evidence evidence) {
        return of(genes, evidence, evidence, evidence.signal());
    }

    /**
     * The ratio is that of the shared courses, as far as they single some genes out, and otherwise that of time alone.
     *
     * @param sizes the variance of each gene's course, in the units of the evidence
     */
    public static double[] of(Measurements genes, Evidence ofTime, Evidence shared, double[] sizes) {
        double e = genes.design().isReplicated() ? WITH_REPLICATES : exponent(genes, ofTime);
        double doubt = ramp(meanShare(shared) - meanShare(ofTime), SHARED_BY_SOME, SHARED_BY_ALL);
        return genes.workers().figures(sizes.length, gene -> {
            double ratio = doubt == 0
                    ? ratio(shared, gene)
                    : Math.pow(ratio(shared, gene), 1 - doubt) * Math.pow(ratio(ofTime, gene), doubt);
            return Math.pow(ratio, (1 - e) / 2) * Math.pow(Math.sqrt(sizes[gene]) * genes.unit(gene), e);
        });
    }

    private static double exponent(Measurements genes, Evidence evidence) {
        int[] some = Subsample.spread(genes.geneCount(), 2 * MixtureWeights.ENOUGH_GENES);
        double[] ratios =
                Arrays.stream(some).mapToDouble(gene -> ratio(evidence, gene)).toArray();
        double[] deviations = Arrays.stream(some)
                .mapToDouble(gene -> Math.sqrt(evidence.signal()[gene] + evidence.noise()[gene]) * genes.unit(gene))
                .toArray();
        // Less its standard error, which matters for a small panel.
        double correlation = Ranks.correlation(Ranks.of(ratios), Ranks.of(deviations)) - 1 / Math.sqrt(some.length);
        return Math.max(LEAST_EXPONENT, ramp(correlation, WEAK, STRONG));
    }

    private static double ramp(double value, double atZero, double atOne) {
        return Math.clamp((value - atZero) / (atOne - atZero), 0, 1);
    }

    private static double ratio(Evidence evidence, int gene) {
        return evidence.signal()[gene] / evidence.noise()[gene];
    }

    static double share(Evidence evidence, int gene) {
        return evidence.signal()[gene] / (evidence.signal()[gene] + evidence.noise()[gene]);
    }

    private static double meanShare(Evidence evidence) {
        double sum = 0;
        for (int gene = 0; gene < evidence.signal().length; gene++) {
            sum += share(evidence, gene);
        }
        return sum / evidence.signal().length;
    }
}
