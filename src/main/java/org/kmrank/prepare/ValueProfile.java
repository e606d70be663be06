package org.kmrank.prepare;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.data.GeneScales;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.Transform;
import org.kmrank.stats.Ranks;

/**
 * What the values of a series say about their scale, taken from genes spread evenly over it.
 *
 * @param negative the share of the values that are negative; likewise zero and whole
 * @param low the 1st percentile; high is the 99th
 * @param spreadFollowsLevel the rank correlation, over genes, of the mean and the standard deviation
 * @param genes the number of genes behind that correlation
 * @param sharesOneLevel whether genes differ less from each other than over time, as ratios to a reference do
 */
record ValueProfile(
        double negative,
        double zero,
        double whole,
        double low,
        double median,
        double high,
        double spreadFollowsLevel,
        int genes,
        boolean sharesOneLevel) {
    private static final int SAMPLED_CELLS = 20_000;
    private static final int FEWEST_SAMPLED_GENES = 200;

    /** No logarithm of an expression level is higher. */
    private static final double HIGHEST_LOG = 40;
    /** Values that are mostly this large are whole for want of digits. */
    private static final double LOWEST_COUNT_LIMIT = 1e6;

    private static final double FEW_NEGATIVE = 0.05;
    private static final double MANY_ZEROS = 0.001;
    /** Values rounded to one decimal are whole a tenth of the time; estimated counts, far more often. */
    private static final double MANY_WHOLE = 0.3;

    private static final double SKEWED = 1.3;
    /** The spread of some log-scale data follows their level too, but more loosely. */
    private static final double PROPORTIONAL = 0.7;

    static ValueProfile of(TimeCourse course, int[] columns) {
        int count = Math.min(course.geneCount(), Math.max(FEWEST_SAMPLED_GENES, SAMPLED_CELLS / columns.length));
        TimeCourse rows = course.select(IntStream.range(0, count)
                .map(i -> (int) ((long) i * course.geneCount() / count))
                .toArray());
        TimeCourse sample = new TimeCourse(
                rows.genes(),
                Sampling.even(columns.length),
                rows.columns().select(columns).values());
        long seen = 0;
        long negative = 0;
        long zero = 0;
        long whole = 0;
        for (double value : sample.values()) {
            seen += Double.isNaN(value) ? 0 : 1;
            negative += value < 0 ? 1 : 0;
            zero += value == 0 ? 1 : 0;
            whole += value == Math.rint(value) ? 1 : 0;
        }
        double[] sorted = sample.values().clone();
        Arrays.sort(sorted);
        int last = sorted.length - 1;
        while (last > 0 && Double.isNaN(sorted[last])) {
            last--;
        }
        GeneScales scales = GeneScales.of(sample);
        int[] varying = IntStream.range(0, count)
                .filter(gene -> scales.deviation()[gene] > 0)
                .toArray();
        double[] means =
                IntStream.of(varying).mapToDouble(gene -> scales.mean()[gene]).toArray();
        double[] deviations = IntStream.of(varying)
                .mapToDouble(gene -> scales.deviation()[gene])
                .toArray();
        double level = Arrays.stream(means).average().orElse(0);
        double between = Arrays.stream(means)
                .map(mean -> (mean - level) * (mean - level))
                .average()
                .orElse(0);
        double within =
                IntStream.of(varying).mapToDouble(scales::variance).average().orElse(0);
        return new ValueProfile(
                (double) negative / seen,
                (double) zero / seen,
                (double) whole / seen,
                sorted[last / 100],
                sorted[last / 2],
                sorted[last - last / 100],
                Ranks.correlation(Ranks.of(means), Ranks.of(deviations)),
                varying.length,
                between < within);
    }

    /** Whether every two series hold one kind of value. A series without values fits any scale. */
    static boolean areOnOneScale(List<ValueProfile> series, Transform asked) {
        List<ValueProfile> seen =
                series.stream().filter(profile -> !Double.isNaN(profile.median)).toList();
        return seen.stream().allMatch(one -> seen.stream().allMatch(other -> one.isLike(other, asked)));
    }

    private boolean isLike(ValueProfile other, Transform asked) {
        Transform own = asked == Transform.AUTO ? suggestedTransform() : asked;
        Transform theirs = asked == Transform.AUTO ? other.suggestedTransform() : asked;
        if (own == Transform.COUNTS && theirs == Transform.COUNTS) {
            // Depth is divided out, but counts beside TPM differ by each gene's length.
            return asked == Transform.COUNTS || (whole == 1) == (other.whole == 1);
        }
        // Like series get different suggestions where they lie on either side of a threshold of zeros or skew.
        return (own == theirs || kind().equals(other.kind())) && (spans(other.median) || other.spans(median));
    }

    private List<Boolean> kind() {
        return List.of(negative < FEW_NEGATIVE, whole == 1, high > HIGHEST_LOG, high <= HIGHEST_LOG && isAboutOne());
    }

    private boolean spans(double value) {
        return low <= value && value <= high;
    }

    private boolean isAboutOne() {
        return median > 0.5 && median < 2;
    }

    /** The transform that was asked for, or that all series suggest, or else that the whole table does. */
    static Transform choose(Transform asked, List<ValueProfile> series, TimeCourse course) {
        if (asked != Transform.AUTO) {
            return asked;
        }
        List<Transform> suggestions =
                series.stream().map(ValueProfile::suggestedTransform).distinct().toList();
        Transform suggested = suggestions.size() == 1
                ? suggestions.getFirst()
                : of(course, IntStream.range(0, course.sampleCount()).toArray()).suggestedTransform();
        // One negative value, which the sample may have missed, rules counts out.
        return suggested == Transform.COUNTS && hasNegative(course.values()) ? Transform.LOG2 : suggested;
    }

    private static boolean hasNegative(double[] values) {
        for (double value : values) {
            if (value < 0) {
                return true;
            }
        }
        return false;
    }

    private Transform suggestedTransform() {
        if (!(negative < FEW_NEGATIVE)) {
            return Transform.NONE;
        }
        boolean canBeCounts = negative == 0 && median < LOWEST_COUNT_LIMIT;
        if (canBeCounts && whole == 1) {
            return Transform.COUNTS;
        }
        if (high > HIGHEST_LOG && isMultiplicative()) {
            return canBeCounts && (zero >= MANY_ZEROS || whole >= MANY_WHOLE) ? Transform.COUNTS : Transform.LOG2;
        }
        boolean areRatios = isAboutOne()
                && negative + zero < FEW_NEGATIVE
                && isSkewed()
                && (sharesOneLevel || spreadFollowsLevel > PROPORTIONAL);
        return areRatios ? Transform.LOG2 : Transform.NONE;
    }

    private boolean isSkewed() {
        return high - median > SKEWED * (median - low);
    }

    /**
     * Tells intensities from Gaussian values that are merely large, whose mean and spread are independent whatever is
     * added to each gene. By chance, the rank correlation of n genes is about 1 / sqrt(n).
     */
    private boolean isMultiplicative() {
        double chance = 1 / Math.sqrt(genes);
        double needed = Math.max(0.2, isSkewed() ? Math.min(2.5 * chance, 0.6) : 3.5 * chance);
        return spreadFollowsLevel > needed || (isSkewed() && sharesOneLevel);
    }
}
