package org.kmrank.score;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.stats.Median;

/**
 * Lets a sample count for less if the typical gene is far noisier in it than in the others. Noise is measured between
 * replicates, so a strong response is not taken for it, or else about a smooth course.
 */
public record SampleWeights(List<Entry> entries) {
    /**
     * One sample.
     *
     * @param weight at most 1, which ordinary samples have
     * @param fault empty if it has none
     */
    public record Entry(Sample sample, double weight, String fault) {}

    /** Samples differ this much by the noise that their genes share, and weighting by that would make p too small. */
    private static final double ORDINARY = 2;

    private static final int FEWEST_GENES = 100;
    /** With fewer times and no replicates, a noisy sample can't be told from a response. */
    private static final int FEWEST_TIMES = 10;
    /** A noisy sample spoils its neighbours' residuals until it counts for less. */
    private static final int ROUNDS = 3;

    private static final double MOST_LEVERAGE = 0.95;

    /** A sample that noise has cost more than half of its weight is named. */
    private static final double OUTLIER = 0.5;

    static SampleWeights of(TimeCourse course, Design design) {
        double[] weights = byNoise(course, design);
        return new SampleWeights(IntStream.range(0, weights.length)
                .mapToObj(s -> new Entry(
                        design.sampling().samples().get(s), weights[s], weights[s] < OUTLIER ? "outlier" : ""))
                .toList());
    }

    /** The same faults, for a method in which all samples count alike. */
    public SampleWeights unused() {
        return new SampleWeights(entries.stream()
                .map(entry -> new Entry(entry.sample, 1, entry.fault))
                .toList());
    }

    /** For a series whose samples were not judged. */
    public static SampleWeights equal(Sampling sampling) {
        return new SampleWeights(sampling.samples().stream()
                .map(sample -> new Entry(sample, 1, ""))
                .toList());
    }

    double[] toArray() {
        return entries.stream().mapToDouble(Entry::weight).toArray();
    }

    private static double[] byNoise(TimeCourse course, Design design) {
        double[] weights = new double[design.size()];
        Arrays.fill(weights, 1);
        if (course.geneCount() < FEWEST_GENES || (!design.isReplicated() && course.timeCount() < FEWEST_TIMES)) {
            return weights;
        }
        for (int round = 0; round < ROUNDS; round++) {
            double[] variances = variances(Residuals.of(course, design, weights), design);
            double usual = Median.of(variances);
            for (int s = 0; s < weights.length; s++) {
                double weight = weights[s] * ORDINARY * usual / variances[s];
                weights[s] = weight > 0 && weight < 1 ? weight : 1;
            }
            if (Arrays.stream(weights).allMatch(weight -> weight == 1)) {
                break;
            }
        }
        return weights;
    }

    /** The median gene's studentised squared residual; NaN for a sample that can't be judged. */
    private static double[] variances(Residuals residuals, Design design) {
        double[] variances = new double[design.size()];
        double[] squares = new double[residuals.genes().size()];
        for (int s = 0; s < variances.length; s++) {
            int seen = 0;
            for (int gene = 0; gene < squares.length; gene++) {
                double residual = residuals.genes().get(gene)[s];
                squares[gene] = residual * residual;
                seen += Double.isNaN(residual) ? 0 : 1;
            }
            double leverage = residuals.fitted().leverage(s);
            // Many responses start with a jump from the first time, which no smooth course follows.
            boolean isBaseline = !design.isReplicated() && design.sampling().timeIndex(s) == 0;
            variances[s] = isBaseline || leverage > MOST_LEVERAGE || 2 * seen < FEWEST_GENES
                    ? Double.NaN
                    : Median.of(squares) / (1 - leverage);
        }
        return variances;
    }
}
