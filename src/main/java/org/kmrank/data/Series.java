package org.kmrank.data;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A time course ready for analysis: the values of every gene of the input, and which of them can be used.
 *
 * @param name the strain, condition or repeat; empty if the input has one unnamed series
 * @param transform the one that gave the values, never {@code AUTO}
 * @param libraries all of size 1 unless the transform is {@code COUNTS}
 */
public record Series(
        String name, TimeCourse course, List<GeneStatus> statuses, Transform transform, Libraries libraries) {
    public static final int MIN_TIMES = 4;
    public static final int MIN_REPLICATED_TIMES = 3;

    /** For a message. */
    public static final String TIMES_NEEDED =
            "at least " + MIN_TIMES + " are needed, or " + MIN_REPLICATED_TIMES + " with replicates";

    public Series {
        statuses = List.copyOf(statuses);
        String subject = name.isEmpty() ? "The time course" : "Series " + name;
        if (!isLongEnough(course.timeCount(), course.sampleCount())) {
            throw new InputException(
                    subject + " has " + course.timeCount() + " distinct times, and " + TIMES_NEEDED + ".");
        }
        if (!statuses.contains(GeneStatus.OK)) {
            throw new InputException(subject + " has no usable gene: " + whyNoneIsUsable(statuses) + ".");
        }
    }

    /** With all libraries of size 1. */
    public Series(String name, TimeCourse course, List<GeneStatus> statuses, Transform transform) {
        this(name, course, statuses, transform, Libraries.equal(course.sampleCount()));
    }

    public static boolean isLongEnough(int timeCount, int sampleCount) {
        return timeCount >= (sampleCount > timeCount ? MIN_REPLICATED_TIMES : MIN_TIMES);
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
        return screen(name, course, Transform.NONE, Libraries.equal(course.sampleCount()), Tasks.IN_TURN);
    }

    /** The same for values that were transformed. Among counts, it also sets aside the genes with too few reads. */
    public static Series screen(String name, TimeCourse course, Transform applied, Libraries libraries, Tasks tasks) {
        return new Series(name, course, new Screening(course, applied, libraries).statuses(tasks), applied, libraries);
    }

    /** For counts, a value is log2(count / size + 1). NaN for a failed library; all 1 under other transforms. */
    public double[] librarySizes() {
        return libraries.sizes().clone();
    }

    /** The same genes and samples with other values. */
    public Series withCourse(TimeCourse other) {
        return new Series(name, other, statuses, transform, libraries);
    }

    /** The rows of the genes that are not set aside. */
    public int[] usableRows() {
        return IntStream.range(0, statuses.size())
                .filter(gene -> statuses.get(gene) == GeneStatus.OK)
                .toArray();
    }

    /** For each row, its place among the genes that are not set aside; -1 for one that is. */
    public int[] usablePlaces() {
        int[] places = new int[statuses.size()];
        for (int row = 0, next = 0; row < places.length; row++) {
            places[row] = statuses.get(row) == GeneStatus.OK ? next++ : -1;
        }
        return places;
    }

    /** The genes that are not set aside. */
    public TimeCourse usable() {
        int[] rows = usableRows();
        return rows.length == course.geneCount() ? course : course.select(rows);
    }
}
