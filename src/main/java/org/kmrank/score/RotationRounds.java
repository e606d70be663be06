package org.kmrank.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.Likelihoods;
import org.kmrank.engine.Seeds;
import org.kmrank.engine.Workers;
import org.kmrank.stats.ChiSquare;
import org.kmrank.stats.Orthonormal;
import org.kmrank.stats.Ranks;

/**
 * The null of a Bayes factor whose weights were learned from genes that share noise. Where that noise happens to look
 * like one of the kernels, the weights favour it. So the real genes are all turned by one random rotation (Langsrud
 * 2005), which keeps what they share and leaves nothing of time, and the weights are learned again, round after round.
 *
 * @param learned the log Bayes factors of the genes of all rounds
 * @param fixed the same under the {@link #fixedWeights}
 */
record RotationRounds(double[] learned, double[] fixed) {
    /** Genes of one round move together, so many small rounds tell more than a few large ones. */
    private static final int GENES_OF_A_ROUND = 240;

    private static final int FEWEST_ROUNDS = 64;
    private static final int MOST_ROUNDS = 400;

    /** The rounds of one batch have about so many figures in their rotations. */
    private static final int FIGURES_OF_A_BATCH = 1 << 22;

    /** A rotation of more directions costs more to draw than to use. */
    private static final int MANY_DIRECTIONS = 100;

    /** Even weights for the components of the white noise, which is what a rotation makes of any noise. */
    static double[] fixedWeights(CourseModel model) {
        return Arrays.copyOf(
                MixtureWeights.even(white(model).signalComponents(), 1, 1), model.signalComponents().length);
    }

    private static CourseModel white(CourseModel model) {
        return model.withNoises(model.noises().subList(0, 1));
    }

    /** Takes the scorer of so many real genes. */
    static RotationRounds of(
            CourseModel asked, Orthonormal nuisance, GeneScorer scorer, int genes, Workers workers, long seed) {
        CourseModel model = white(asked);
        int size = Math.min(genes, GENES_OF_A_ROUND);
        int rounds = Math.min(MOST_ROUNDS, FEWEST_ROUNDS * GENES_OF_A_ROUND / size);
        int directions = model.basis().numCols;
        Function<SplittableRandom, Orthonormal> rotations = rotations(nuisance, directions, Seeds.stream(seed, -1));
        int ofBatch = Math.max(FIGURES_OF_A_BATCH / nuisance.length() / Math.max(1, directions), workers.threads());
        double[] learned = new double[rounds * size];
        double[] fixed = new double[learned.length];
        for (int from = 0; from < rounds; from += ofBatch) {
            int first = from;
            List<GeneSet> sets = workers.mapIndices(
                    Math.min(ofBatch, rounds - first),
                    round -> turned(model, rotations, genes, size, Seeds.stream(seed, first + round)));
            RotationRounds batch = of(model, sets, scorer, workers);
            System.arraycopy(batch.learned, 0, learned, first * size, batch.learned.length);
            System.arraycopy(batch.fixed, 0, fixed, first * size, batch.fixed.length);
        }
        return new RotationRounds(learned, fixed);
    }

    /**
     * Draws so many directions beyond the nuisance. Where those are many, and a good part of all, one whole rotation is
     * drawn, and each round takes some of its axes, in a new order and with new signs.
     */
    private static Function<SplittableRandom, Orthonormal> rotations(
            Orthonormal nuisance, int directions, SplittableRandom once) {
        int d = nuisance.length() - nuisance.rank();
        if (directions <= MANY_DIRECTIONS || 4 * directions < d) {
            return random -> nuisance.randomBeyond(directions, random);
        }
        List<double[]> axes = nuisance.randomBeyond(d, once).vectors();
        return random -> {
            List<double[]> shuffled = new ArrayList<>(axes);
            Collections.shuffle(shuffled, random);
            return new Orthonormal(
                    nuisance.length(),
                    shuffled.stream()
                            .limit(directions)
                            .map(axis -> {
                                double[] signed = new double[axis.length];
                                Orthonormal.addScaled(random.nextBoolean() ? 1 : -1, axis, signed);
                                return signed;
                            })
                            .toList());
        };
    }

    private static RotationRounds of(CourseModel model, List<GeneSet> sets, GeneScorer scorer, Workers workers) {
        boolean[] isSignal = model.signalComponents();
        int rounds = sets.size();
        try (Likelihoods likelihoods = scorer.weigh(sets)) {
            List<double[]> learned = likelihoods.learn(
                    IntStream.range(0, rounds)
                            .mapToObj(round -> new int[] {round})
                            .toList(),
                    MixtureWeights.imagined(model, sets.getFirst().rows().length),
                    MixtureWeights.STEPS);
            return new RotationRounds(
                    logFactors(likelihoods, isSignal, learned, workers),
                    logFactors(likelihoods, isSignal, Collections.nCopies(rounds, fixedWeights(model)), workers));
        }
    }

    /** Takes the null of the {@link #fixedWeights}. */
    NullTail tail(NullTail ofFixed) {
        return new NullTail(learned, shares(fixed, ofFixed));
    }

    /** Of the genes of all rounds, each round with its own weights. */
    private static double[] logFactors(
            Likelihoods likelihoods, boolean[] isSignal, List<double[]> weights, Workers workers) {
        List<double[]> sums = likelihoods.mix(IntStream.range(0, weights.size())
                .mapToObj(round -> BayesFactor.sides(round, isSignal, weights.get(round)))
                .flatMap(List::stream)
                .toList());
        int size = sums.getFirst().length;
        return workers.figures(
                weights.size() * size,
                i -> Math.log(sums.get(i / size * 2)[i % size] / sums.get(i / size * 2 + 1)[i % size]));
    }

    /**
     * Some seeds draw more extreme rounds than others. With fixed weights a turned gene's null is known exactly, so each
     * gene stands for the stretch of that null which lies nearest to it (post-stratification).
     */
    private static double[] shares(double[] fixed, NullTail known) {
        int[] order = Ranks.descending(fixed);
        double[] shares = new double[order.length];
        double above = 0;
        for (int i = 0; i < order.length; i++) {
            double below = i + 1 < order.length ? Math.exp(known.logP((fixed[order[i]] + fixed[order[i + 1]]) / 2)) : 1;
            shares[order[i]] = below - above;
            above = below;
        }
        return shares;
    }

    /** Each gene gets the length of a null one, or the true responders would fatten the null. */
    private static GeneSet turned(
            CourseModel model,
            Function<SplittableRandom, Orthonormal> rotations,
            int genes,
            int size,
            SplittableRandom random) {
        // One gene of each stretch of the table, so none twice.
        int[] rows = new int[size];
        Arrays.setAll(rows, i -> random.nextInt((int) ((long) i * genes / size), (int) ((i + 1L) * genes / size)));
        double[] squares = new double[size];
        Arrays.setAll(
                squares,
                _ -> ChiSquare.draw(model.freedom(), random) * NullDraws.noiseVariance(model.priorFreedom(), random));
        return new GeneSet(
                model, rows, new GeneSet.Rotation(rotations.apply(random).toMatrix(), squares));
    }
}
