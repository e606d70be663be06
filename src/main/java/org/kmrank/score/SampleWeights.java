package org.kmrank.score;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workers.Both;
import org.kmrank.stats.Median;

/**
 * Lets a sample count for less if the typical gene is far noisier in it than in the others. Noise is measured between
 * replicates, so a strong response is not taken for it, or else about a smooth course. A sample that is {@link
 * Misplaced} has a weight of 0.
 */
public record SampleWeights(List<Entry> entries) {
    /**
     * One sample.
     *
     * @param weight at most 1, which ordinary samples have
     * @param fault empty if it has none
     */
    public record Entry(Sample sample, double weight, String fault) {
        private Entry and(Entry other) {
            boolean speaks = weight == 0 || (other.weight > 0 && !fault.isEmpty());
            return new Entry(sample, Math.min(weight, other.weight), speaks ? fault : other.fault);
        }
    }

    /**
     * Samples differ by the noise that their genes share. Weighting by that would shrink the residuals and leave the groups'
     * means as they are, which makes p too small. So a sample is brought down to the first of these multiples of the usual
     * noise only as far as it also stands out when its time is ignored, and otherwise to the second.
     */
    private static final double ORDINARY = 2;

    private static final double GROSS = 5;

    static final int FEWEST_GENES = 100;
    /** With fewer times and no replicates, a noisy sample can't be told from a response. */
    private static final int FEWEST_TIMES = 10;
    /** A noisy sample spoils its neighbours' residuals until it counts for less. */
    private static final int ROUNDS = 3;

    static final double MOST_LEVERAGE = 0.95;

    /** From so many times the usual variance a sample is flagged. Shared noise can come close. */
    private static final double OUTLIER = 12;

    static SampleWeights of(TimeCourse course, Design design, Workers workers) {
        // A sample is seldom misplaced, so the noise is measured meanwhile as if none were.
        Both<SampleWeights, double[]> both =
                workers.both(() -> misplaced(course, design), () -> byNoise(course, design));
        SampleWeights misplaced = both.first();
        double[] weights = misplaced.leavesNoneOut() ? both.second() : byNoise(misplaced.leftOutOf(course), design);
        double least = ORDINARY / OUTLIER;
        return misplaced.and(of(design.sampling(), s -> weights[s], s -> weights[s] < least ? "outlier" : ""));
    }

    static SampleWeights misplaced(TimeCourse course, Design design) {
        return canJudge(course, design) ? Misplaced.among(course, design) : equal(design.sampling());
    }

    /** For a series whose samples were not judged. */
    public static SampleWeights equal(Sampling sampling) {
        return of(sampling, _ -> 1, _ -> "");
    }

    private static SampleWeights of(Sampling sampling, IntToDoubleFunction weight, IntFunction<String> fault) {
        return new SampleWeights(IntStream.range(0, sampling.sampleCount())
                .mapToObj(s -> new Entry(sampling.samples().get(s), weight.applyAsDouble(s), fault.apply(s)))
                .toList());
    }

    /** For each sample the lower weight, and its fault here or else there; or that for which it is left out. */
    public SampleWeights and(SampleWeights others) {
        return new SampleWeights(IntStream.range(0, entries.size())
                .mapToObj(s -> entries.get(s).and(others.entries.get(s)))
                .toList());
    }

    /** The same faults, for a method in which all samples count alike. */
    public SampleWeights unused() {
        return new SampleWeights(entries.stream()
                .map(entry -> new Entry(entry.sample, 1, entry.fault))
                .toList());
    }

    /**
     * The cells of the samples of weight 0 become missing. With a tiny weight instead, a sample would pass for one
     * without noise, and make p too small.
     */
    public TimeCourse leftOutOf(TimeCourse course) {
        if (leavesNoneOut()) {
            return course;
        }
        double[] values = course.values().clone();
        Arrays.setAll(values, cell -> entries.get(cell % entries.size()).weight == 0 ? Double.NaN : values[cell]);
        return course.withValues(values);
    }

    private boolean leavesNoneOut() {
        return entries.stream().allMatch(entry -> entry.weight > 0);
    }

    /** The weights of the cells that are left, so 1 for a sample that is left out. */
    double[] ofCells() {
        return entries.stream()
                .mapToDouble(entry -> entry.weight == 0 ? 1 : entry.weight)
                .toArray();
    }

    private static boolean canJudge(TimeCourse course, Design design) {
        return course.geneCount() >= FEWEST_GENES && (design.isReplicated() || course.timeCount() >= FEWEST_TIMES);
    }

    private static double[] byNoise(TimeCourse course, Design design) {
        double[] weights = new double[design.size()];
        Arrays.fill(weights, 1);
        if (!canJudge(course, design)) {
            return weights;
        }
        double[] blind = variances(Residuals.of(course, design.levels(), weights), design);
        for (int round = 0; round < ROUNDS; round++) {
            double[] variances = variances(Residuals.of(course, design.allButNoise(), weights), design);
            for (int s = 0; s < weights.length; s++) {
                double noise = variances[s] / weights[s];
                double weight = Math.min(GROSS / noise, ORDINARY / Math.min(noise, blind[s]));
                weights[s] = weight > 0 && weight < 1 ? weight : 1;
            }
            if (Arrays.stream(weights).allMatch(weight -> weight == 1)) {
                break;
            }
        }
        return weights;
    }

    /** The median gene's studentised squared residual, over the median sample's; NaN for a sample that can't be judged. */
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
        double usual = Median.of(variances);
        return Arrays.stream(variances).map(variance -> variance / usual).toArray();
    }
}
