package org.kmrank.rank;

import static org.kmrank.rank.Kernel.LEVELS;

import java.util.List;

/**
 * What one kind of kernel says of each gene at each level of signal to noise: the Bayes factor against white noise, and
 * the expected share of the gene's variance that is signal. The factors are kept relative to the largest, so that mixing
 * kinds takes one exponential a kind.
 */
final class Evidence {
    /** A gene's figures: the largest log factor, the relative factors, the shares. */
    private static final int STRIDE = 1 + 2 * LEVELS;

    /** Keeps the product of two ratios from being subnormal, which is slow. */
    private static final double LEAST_LOG_RATIO = -300;

    private final double[] figures;

    Evidence(int genes) {
        figures = new double[genes * STRIDE];
    }

    int size() {
        return figures.length / STRIDE;
    }

    void set(int gene, double[] logFactors, double[] shares) {
        double peak = logFactors[0];
        for (int level = 1; level < LEVELS; level++) {
            peak = logFactors[level] > peak ? logFactors[level] : peak;
        }
        int at = gene * STRIDE;
        figures[at] = peak;
        for (int level = 0; level < LEVELS; level++) {
            figures[at + 1 + level] = ratio(logFactors[level], peak);
            figures[at + 1 + LEVELS + level] = shares[level];
        }
    }

    /** The largest log Bayes factor of the levels. */
    double peak(int gene) {
        return figures[gene * STRIDE];
    }

    /** A level's Bayes factor over the largest. */
    double relativeFactor(int gene, int level) {
        return figures[gene * STRIDE + 1 + level];
    }

    double share(int gene, int level) {
        return figures[gene * STRIDE + 1 + LEVELS + level];
    }

    /** A factor over one that is no smaller, from their logarithms. */
    static double ratio(double logFactor, double logLargest) {
        double difference = logFactor - logLargest;
        return difference == 0 ? 1 : Math.exp(difference < LEAST_LOG_RATIO ? LEAST_LOG_RATIO : difference);
    }

    /** A gene's largest log Bayes factor, or the least given if that is larger. */
    static double peak(List<Evidence> kinds, int gene, double least) {
        double peak = least;
        for (int k = 0; k < kinds.size(); k++) {
            double ofKind = kinds.get(k).peak(gene);
            peak = ofKind > peak ? ofKind : peak;
        }
        return peak;
    }

    /** The log of a gene's mean Bayes factor over all kinds and levels. */
    static double overall(List<Evidence> kinds, int gene) {
        double peak = peak(kinds, gene, Double.NEGATIVE_INFINITY);
        double sum = 0;
        for (int k = 0; k < kinds.size(); k++) {
            Evidence kind = kinds.get(k);
            double ofKind = 0;
            for (int level = 0; level < LEVELS; level++) {
                ofKind += kind.relativeFactor(gene, level);
            }
            sum += ofKind * ratio(kind.peak(gene), peak);
        }
        return peak + Math.log(sum / (kinds.size() * LEVELS));
    }
}
