package org.kmrank.data;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A time course ready for analysis: every gene of the input, and which of them can be used.
 *
 * @param name the strain, condition or repeat; empty if the input has one unnamed series
 * @param transform the one that gave the values, never {@code AUTO}
 */
public record Series(String name, TimeCourse course, List<GeneStatus> statuses, Transform transform) {
    public static final int MIN_TIMES = 4;

    private static final int MIN_TIMES_OF_A_GENE = 3;
    /** Values that differ by less than this share of their size differ by rounding alone. */
    private static final double ROUNDING = 1e-13;

    private static final double LARGEST = 1e100;

    public Series {
        statuses = List.copyOf(statuses);
        String subject = name.isEmpty() ? "The time course" : "Series " + name;
        if (course.timeCount() < MIN_TIMES) {
            throw new InputException("%s has %d distinct times, and at least %d are needed."
                    .formatted(subject, course.timeCount(), MIN_TIMES));
        }
        if (!statuses.contains(GeneStatus.OK)) {
            throw new InputException(subject + " has no usable gene: " + whyNoneIsUsable(statuses) + ".");
        }
    }

    private static String whyNoneIsUsable(List<GeneStatus> statuses) {
        if (statuses.contains(GeneStatus.OUT_OF_RANGE)) {
            return "the values are beyond 1e100 or vary by less than 1e-100, so rescale them";
        }
        return statuses.contains(GeneStatus.TOO_FEW_READS)
                ? "each has too few reads or is constant, so if these are not counts, use --transform none"
                : "each is constant or has too few values";
    }

    /** Sets aside the genes that are constant or nearly empty. */
    public static Series screen(String name, TimeCourse course) {
        return screen(name, course, Transform.NONE, Tasks.IN_TURN);
    }

    public static Series screen(String name, TimeCourse course, Transform applied, Tasks tasks) {
        GeneStatus[] statuses = new GeneStatus[course.geneCount()];
        tasks.forEachGene(course, gene -> statuses[gene] = statusOf(course, gene));
        return new Series(name, course, List.of(statuses), applied);
    }

    /** The rows of the genes that are not set aside. */
    public int[] usableRows() {
        return IntStream.range(0, statuses.size())
                .filter(gene -> statuses.get(gene) == GeneStatus.OK)
                .toArray();
    }

    /** The genes that are not set aside. */
    public TimeCourse usable() {
        int[] rows = usableRows();
        return rows.length == course.geneCount() ? course : course.select(rows);
    }

    /** Whether {@link #statusOf} says so. Most genes show within a few cells that it won't. */
    public static boolean isConstant(TimeCourse course, int gene) {
        for (int sample = 1; sample < course.sampleCount(); sample++) {
            double value = course.value(gene, sample);
            if (Math.abs(value - course.value(gene, sample - 1)) > 2 * ROUNDING * Math.abs(value)) {
                return false;
            }
        }
        return statusOf(course, gene) == GeneStatus.CONSTANT;
    }

    public static GeneStatus statusOf(TimeCourse course, int gene) {
        double low = Double.POSITIVE_INFINITY;
        double high = Double.NEGATIVE_INFINITY;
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
            }
        }
        int timesSeen = isComplete ? course.timeCount() : timesSeen(course, gene);
        if (timesSeen == 0) {
            return GeneStatus.NO_VALUES;
        }
        if (timesSeen < MIN_TIMES_OF_A_GENE || 3 * timesSeen < course.timeCount()) {
            return GeneStatus.TOO_FEW_VALUES;
        }
        if (high - low <= ROUNDING * Math.abs(high)) {
            return GeneStatus.CONSTANT;
        }
        return Math.max(high, -low) > LARGEST || high - low < 1 / LARGEST ? GeneStatus.OUT_OF_RANGE : GeneStatus.OK;
    }

    private static int timesSeen(TimeCourse course, int gene) {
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
}
