package org.kmrank.score;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.Likelihoods;
import org.kmrank.stats.Subsample;

/** How common each component is, as the genes teach it. */
public final class MixtureWeights {
    /** So many genes tell the weights well enough, and keep their cost from growing with the genome. */
    static final int ENOUGH_GENES = 2400;

    static final int STEPS = 40;

    /** Imagined genes keep every weight alive: one null gene for so many real ones, and half as many that are signal. */
    private static final double GENES_OF_AN_IMAGINED = 100;

    private static final double FEWEST_IMAGINED = 2.4;

    private MixtureWeights() {}

    /** From some of a table's genes. */
    public static double[] learn(GeneScorer scorer, CourseModel model, int genes) {
        return learn(scorer, List.of(new GeneSet(model, Subsample.spread(genes, ENOUGH_GENES))));
    }

    /** What a model says of each gene, under the weights that the genes teach. */
    public static Evidence evidence(GeneScorer scorer, CourseModel model, Measurements genes) {
        return scorer.evidence(List.of(new GeneSet(model, genes.rows())), learn(scorer, model, genes.geneCount()))
                .getFirst();
    }

    /** From all the genes of these sets together. */
    static double[] learn(GeneScorer scorer, List<GeneSet> sets) {
        int genes = sets.stream().mapToInt(set -> set.rows().length).sum();
        try (Likelihoods likelihoods = scorer.weigh(sets)) {
            List<int[]> pool = List.of(IntStream.range(0, sets.size()).toArray());
            return likelihoods
                    .learn(pool, imagined(sets.getFirst().model(), genes), STEPS)
                    .getFirst();
        }
    }

    static double[] imagined(CourseModel model, int genes) {
        double nulls = Math.max(FEWEST_IMAGINED, genes / GENES_OF_AN_IMAGINED);
        return even(model.signalComponents(), nulls, nulls / 2);
    }

    /** So much weight spread evenly over the null components, and so much over the signal ones. */
    static double[] even(boolean[] isSignal, double ofNull, double ofSignal) {
        long signals =
                IntStream.range(0, isSignal.length).filter(c -> isSignal[c]).count();
        double[] weights = new double[isSignal.length];
        Arrays.setAll(weights, c -> isSignal[c] ? ofSignal / signals : ofNull / (isSignal.length - signals));
        return weights;
    }
}
