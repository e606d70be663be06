package org.kmrank.rank;

import static org.kmrank.rank.Mixture.WIDTH;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.kmrank.engine.Workers;

/**
 * Lets a gene's variance shift the prior of its regulation, as far as the data show that the two go together. With z the
 * standardised log variance, the weight of the level c is multiplied by
 *
 * <pre>
 * exp((b1 z + b2 (z^2 - 1)) sqrt(c / (1 + c)))
 * </pre>
 *
 * The slopes maximise the mixture's likelihood, and are shrunk to zero unless they gain clearly more than chance would.
 */
final class VarianceTilt {
    private static final double[] REACH = IntStream.range(0, WIDTH)
            .mapToDouble(level -> level == 0 ? 0 : Math.sqrt(1 - 1 / (1 + Kernel.SIGNAL_TO_NOISE[level - 1])))
            .toArray();

    private static final double MOST_DEVIATIONS = 2.5;
    private static final double RIDGE = 0.5;
    private static final int STEPS = 6;
    /** The 95% point of chi-square with two degrees of freedom. */
    private static final double CHANCE_GAIN = 6;

    private final Mixture mixture;
    private final double[] levelWeights;
    private final double[] z;
    /** The genes from which the slopes are learned, and their masses. */
    private final int[] genes;

    private final double[][] masses;
    private double linear;
    private double quadratic;

    /** The standardised log variances. */
    static double[] covariate(double[] variances) {
        double[] logs = Arrays.stream(variances).map(Math::log).toArray();
        double mean = Arrays.stream(logs).average().orElseThrow();
        double deviation = Math.sqrt(Arrays.stream(logs)
                .map(log -> (log - mean) * (log - mean))
                .average()
                .orElseThrow());
        // Genes that were standardised beforehand differ in variance by rounding alone.
        return Arrays.stream(logs)
                .map(log -> Math.clamp((log - mean) / Math.max(deviation, 0.1), -MOST_DEVIATIONS, MOST_DEVIATIONS))
                .toArray();
    }

    /** Takes the genes in a random order. */
    VarianceTilt(Mixture mixture, double[] z, int[] order) {
        this.mixture = mixture;
        this.z = z;
        levelWeights = mixture.levelWeights();
        genes = Arrays.copyOf(order, Math.min(order.length, Mixture.ENOUGH_GENES));
        masses = Arrays.stream(genes)
                .mapToObj(gene -> mixture.posterior(gene).mass())
                .toArray(double[][]::new);
        double untilted = logLikelihood();
        for (int step = 0; step < STEPS; step++) {
            climb();
        }
        double gain = 2 * (logLikelihood() - untilted);
        double kept = gain > CHANCE_GAIN ? 1 - CHANCE_GAIN / gain : 0;
        linear *= kept;
        quadratic *= kept;
    }

    /** Each gene's share under so much of the tilt, from 0 to 1. */
    double[] shares(double strength, Workers workers) {
        double[] shares = new double[z.length];
        workers.forEachIndex(
                z.length,
                gene -> shares[gene] = mixture.posterior(gene).share(factors(gene, strength, new double[WIDTH])));
        return shares;
    }

    /** A scoring step, with the information estimated from the genes' own scores. */
    private void climb() {
        double[] factors = new double[WIDTH];
        double g1 = -RIDGE * linear;
        double g2 = -RIDGE * quadratic;
        double h11 = RIDGE;
        double h12 = 0;
        double h22 = RIDGE;
        for (int i = 0; i < genes.length; i++) {
            int gene = genes[i];
            factors(gene, 1, factors);
            double surprise = meanReach(masses[i], factors) - meanReach(levelWeights, factors);
            double s1 = surprise * z[gene];
            double s2 = surprise * curve(gene);
            g1 += s1;
            g2 += s2;
            h11 += s1 * s1;
            h12 += s1 * s2;
            h22 += s2 * s2;
        }
        double determinant = h11 * h22 - h12 * h12;
        linear += (h22 * g1 - h12 * g2) / determinant;
        quadratic += (h11 * g2 - h12 * g1) / determinant;
    }

    private double logLikelihood() {
        double[] factors = new double[WIDTH];
        double sum = 0;
        for (int i = 0; i < genes.length; i++) {
            int gene = genes[i];
            factors(gene, 1, factors);
            sum += Math.log(total(masses[i], factors) / total(levelWeights, factors));
        }
        return sum;
    }

    private double curve(int gene) {
        return (z[gene] * z[gene] - 1) / Math.sqrt(2);
    }

    private double[] factors(int gene, double strength, double[] out) {
        double tilt = strength * (linear * z[gene] + quadratic * curve(gene));
        for (int level = 0; level < WIDTH; level++) {
            out[level] = Math.exp(Math.clamp(tilt * REACH[level], -50, 50));
        }
        return out;
    }

    private static double total(double[] weights, double[] factors) {
        double sum = 0;
        for (int level = 0; level < WIDTH; level++) {
            sum += weights[level] * factors[level];
        }
        return sum;
    }

    private static double meanReach(double[] weights, double[] factors) {
        double sum = 0;
        for (int level = 0; level < WIDTH; level++) {
            sum += weights[level] * factors[level] * REACH[level];
        }
        return sum / total(weights, factors);
    }
}
