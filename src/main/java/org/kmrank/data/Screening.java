package org.kmrank.data;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kmrank.stats.Median;

/** Tells which genes of a time course can be used. */
final class Screening {
    private static final int MIN_TIMES_OF_A_GENE = 3;
    /** Values that differ by less than this share of their size differ by rounding alone. */
    private static final double ROUNDING = 1e-13;

    private static final double LARGEST = 1e100;

    // As in edgeR's filterByExpr (Chen, Lun and Smyth 2016).
    private static final double FEWEST_READS_IN_ALL = 1.5;
    private static final int LARGE_GROUP = 10;
    private static final double SHARE_OF_A_LARGE_GROUP = 0.7;

    private final TimeCourse course;
    private final Libraries libraries;
    private final boolean areCounts;
    private final double lowestExpressed;
    private final double fewestExpressing;

    Screening(TimeCourse course, Transform transform, Libraries libraries) {
        this.course = course;
        this.libraries = libraries;
        areCounts = transform == Transform.COUNTS;
        lowestExpressed = Libraries.log2(libraries.fewestReads() / Median.of(libraries.sizes()) + 1) * (1 - ROUNDING);
        double group = (double) smallestGroup(course.sampling().samples(), libraries.sizes());
        fewestExpressing = Math.min(group, LARGE_GROUP + SHARE_OF_A_LARGE_GROUP * (group - LARGE_GROUP));
    }

    /** A gene may be expressed at one time of one series alone. */
    private static long smallestGroup(List<Sample> samples, double[] sizes) {
        return IntStream.range(0, sizes.length)
                .filter(sample -> !Double.isNaN(sizes[sample]))
                .mapToObj(samples::get)
                .collect(
                        Collectors.groupingBy(sample -> List.of(sample.time(), sample.series()), Collectors.counting()))
                .values()
                .stream()
                .reduce(Math::min)
                .orElse(1L);
    }

    List<GeneStatus> statuses(Tasks tasks) {
        GeneStatus[] statuses = new GeneStatus[course.geneCount()];
        tasks.forEachGene(course, gene -> statuses[gene] = statusOf(gene));
        return Arrays.asList(statuses);
    }

    private GeneStatus statusOf(int gene) {
        double low = Double.POSITIVE_INFINITY;
        double high = Double.NEGATIVE_INFINITY;
        int expressing = 0;
        boolean isComplete = true;
        double[] values = course.values();
        int width = course.sampleCount();
        for (int cell = gene * width; cell < (gene + 1) * width; cell++) {
            double value = values[cell];
            if (Double.isNaN(value)) {
                isComplete = false;
            } else {
                low = value < low ? value : low;
                high = value > high ? value : high;
                expressing += value >= lowestExpressed ? 1 : 0;
            }
        }
        int timesSeen = isComplete ? course.timeCount() : timesSeen(gene);
        if (timesSeen == 0) {
            return GeneStatus.NO_VALUES;
        }
        if (timesSeen < MIN_TIMES_OF_A_GENE || 3 * timesSeen < course.timeCount()) {
            return GeneStatus.TOO_FEW_VALUES;
        }
        if (areCounts && (expressing < fewestExpressing || !hasEnoughReadsInAll(gene))) {
            return GeneStatus.TOO_FEW_READS;
        }
        if (high - low <= ROUNDING * Math.abs(high) || (areCounts && hasOneCount(gene))) {
            return GeneStatus.CONSTANT;
        }
        return Math.max(high, -low) > LARGEST || high - low < 1 / LARGEST ? GeneStatus.OUT_OF_RANGE : GeneStatus.OK;
    }

    private int timesSeen(int gene) {
        int timesSeen = 0;
        int lastSeen = -1;
        for (int sample = 0; sample < course.sampleCount(); sample++) {
            int t = course.sampling().timeIndex(sample);
            if (t != lastSeen && !Double.isNaN(course.value(gene, sample))) {
                timesSeen++;
                lastSeen = t;
            }
        }
        return timesSeen;
    }

    private boolean hasEnoughReadsInAll(int gene) {
        double lacking = FEWEST_READS_IN_ALL * libraries.fewestReads() * (1 - ROUNDING);
        for (int sample = 0; sample < course.sampleCount() && lacking > 0; sample++) {
            double count = libraries.countOf(course.value(gene, sample), sample);
            lacking -= Double.isNaN(count) ? 0 : count;
        }
        return lacking <= 0;
    }

    /** The normalised values of such a gene would only mirror the library sizes. */
    private boolean hasOneCount(int gene) {
        double first = Double.NaN;
        for (int sample = 0; sample < course.sampleCount(); sample++) {
            double count = libraries.countOf(course.value(gene, sample), sample);
            if (Math.abs(count - first) > ROUNDING * first) {
                return false;
            }
            first = Double.isNaN(first) ? count : first;
        }
        return true;
    }
}
