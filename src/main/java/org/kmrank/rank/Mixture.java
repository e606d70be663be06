package org.kmrank.rank;

import static org.kmrank.rank.Kernel.LEVELS;

import java.util.Arrays;
import java.util.List;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.score.MixtureStep;
import org.kmrank.engine.cpu.simd.GeneColumns;

/**
 * Each gene is white noise, or follows one kernel at one level. How common each is, is learned from the genes by EM.
 *
 * @param weights of noise, and then of each kind at each level
 */
record Mixture(List<Evidence> kinds, double[] weights) {
    static final int WIDTH = LEVELS + 1;

    /** So many random genes tell the weights well enough, and keep their cost from growing with the genome. */
    static final int ENOUGH_GENES = 4000;

    private static final int ITERATIONS = 60;
    /** Imagined genes in favour of noise, which weak signals resemble, and those that keep each other weight alive. */
    private static final double PRIOR_NOISE = 10;

    private static final double PRIOR_SIGNAL = 0.1;

    /** Takes the genes in a random order. */
    static Mixture of(List<Evidence> kinds, int[] order, Workers workers) {
        return new Mixture(
                kinds, learnWeights(kinds, Arrays.copyOf(order, Math.min(order.length, ENOUGH_GENES)), workers));
    }

    /**
     * A gene's posterior, up to a factor, for noise and then each level.
     *
     * @param shareMass the same times the expected share of signal
     */
    record Posterior(double[] mass, double[] shareMass) {
        /** The gene's share when the prior weight of each level is multiplied by a factor. */
        double share(double[] factors) {
            double total = 0;
            double share = 0;
            for (int level = 0; level < WIDTH; level++) {
                total += factors[level] * mass[level];
                share += factors[level] * shareMass[level];
            }
            return share / total;
        }
    }

    Posterior posterior(int gene) {
        double[] mass = new double[WIDTH];
        double[] shareMass = new double[WIDTH];
        double peak = Evidence.peak(kinds, gene, 0);
        mass[0] = weights[0] * Evidence.ratio(0, peak);
        for (int k = 0; k < kinds.size(); k++) {
            Evidence kind = kinds.get(k);
            double scale = Evidence.ratio(kind.peak(gene), peak);
            for (int level = 0; level < LEVELS; level++) {
                double term = weights[1 + k * LEVELS + level] * scale * kind.relativeFactor(gene, level);
                mass[1 + level] += term;
                shareMass[1 + level] += term * kind.share(gene, level);
            }
        }
        return new Posterior(mass, shareMass);
    }

    /** The prior weight of noise and of each level. */
    double[] levelWeights() {
        double[] sums = new double[WIDTH];
        for (int c = 0; c < weights.length; c++) {
            sums[c == 0 ? 0 : 1 + (c - 1) % LEVELS] += weights[c];
        }
        return sums;
    }

    private static double[] learnWeights(List<Evidence> kinds, int[] genes, Workers workers) {
        double[] weights = new double[1 + kinds.size() * LEVELS];
        MixtureStep step = new MixtureStep(
                workers.map(GeneColumns.chunks(genes), chunk -> likelihoods(kinds, chunk)), weights.length);
        Arrays.fill(weights, 1.0 / weights.length);
        double imagined = PRIOR_NOISE + PRIOR_SIGNAL * (weights.length - 1);
        for (int iteration = 0; iteration < ITERATIONS; iteration++) {
            double[] counts = step.expectedCounts(weights);
            Arrays.setAll(
                    weights, c -> (counts[c] + (c == 0 ? PRIOR_NOISE : PRIOR_SIGNAL)) / (genes.length + imagined));
        }
        return weights;
    }

    /** A row for noise, and one for each kind and level, each gene on its own scale. */
    private static GeneColumns likelihoods(List<Evidence> kinds, int[] genes) {
        GeneColumns block = new GeneColumns(1 + kinds.size() * LEVELS, genes.length);
        for (int i = 0; i < genes.length; i++) {
            double peak = Evidence.peak(kinds, genes[i], 0);
            block.set(0, i, Evidence.ratio(0, peak));
            for (int k = 0; k < kinds.size(); k++) {
                Evidence kind = kinds.get(k);
                double scale = Evidence.ratio(kind.peak(genes[i]), peak);
                for (int level = 0; level < LEVELS; level++) {
                    block.set(1 + k * LEVELS + level, i, scale * kind.relativeFactor(genes[i], level));
                }
            }
        }
        return block;
    }

    /** Each gene's posterior expected share of signal. */
    double[] shares(Workers workers) {
        double[] even = new double[WIDTH];
        Arrays.fill(even, 1);
        double[] shares = new double[kinds.getFirst().size()];
        workers.forEachIndex(
                shares.length, gene -> shares[gene] = posterior(gene).share(even));
        return shares;
    }
}
