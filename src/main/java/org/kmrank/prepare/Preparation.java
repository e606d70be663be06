package org.kmrank.prepare;

import java.util.List;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Series;
import org.kmrank.data.Tasks;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.Transform;

/**
 * A series after its transform, and what was done to it.
 *
 * @param transform the one applied, never {@code AUTO}
 * @param floored the number of values at or below zero that were raised to the floor before the logarithm
 * @param failedSamples the libraries with too few reads, whose cells are now missing
 * @param levelRatio after a plain logarithm, how many times higher one sample lies than another overall; otherwise 1
 */
public record Preparation(
        Series series,
        Transform transform,
        long floored,
        double floor,
        List<Integer> failedSamples,
        double levelRatio) {
    private static final double PER_LN_2 = 1 / Math.log(2);

    /** Transforms the values where they lie, which spares a copy of the table: no one else may hold {@code raw}. */
    public static Preparation inPlace(String name, TimeCourse raw, Transform asked, Tasks allowed) {
        Tasks tasks = allowed.ifWorthwhile(raw);
        return switch (asked) {
            case AUTO -> inPlace(name, raw, ValueProfile.suggestedTransform(raw), tasks);
            case NONE ->
                new Preparation(Series.screen(name, raw, Transform.NONE, tasks), Transform.NONE, 0, 0, List.of(), 1);
            case LOG2 -> logarithms(name, raw, tasks);
            case COUNTS -> counts(name, raw, tasks);
        };
    }

    static double log2(double value) {
        return Math.log(value) * PER_LN_2;
    }

    /** The floor is the lowest positive value, which keeps the order of the values and changes no other. */
    private static Preparation logarithms(String name, TimeCourse raw, Tasks tasks) {
        double floor = Double.MAX_VALUE;
        long floored = 0;
        for (double value : raw.values()) {
            if (value <= 0) {
                floored++;
            } else if (value < floor) {
                floor = value;
            }
        }
        double levelRatio = Libraries.levelRatio(raw);
        double lowest = floor;
        double[] values = raw.values();
        tasks.forEachGene(raw, gene -> {
            for (int cell = gene * raw.sampleCount(); cell < (gene + 1) * raw.sampleCount(); cell++) {
                values[cell] = log2(Math.max(values[cell], lowest));
            }
        });
        return new Preparation(
                Series.screen(name, raw, Transform.LOG2, tasks), Transform.LOG2, floored, floor, List.of(), levelRatio);
    }

    private static Preparation counts(String name, TimeCourse course, Tasks tasks) {
        Libraries libraries = Libraries.of(course, tasks);
        GeneStatus[] statuses = new GeneStatus[course.geneCount()];
        tasks.forEachGene(course, gene -> {
            boolean hasEnoughReads = libraries.hasEnoughReads(course, gene);
            // The normalised values of a constant gene would only mirror the library sizes.
            boolean wasConstant = Series.isConstant(course, gene);
            libraries.takeNormalisedLogs(course, gene);
            GeneStatus status = Series.statusOf(course, gene);
            if (status == GeneStatus.NO_VALUES || status == GeneStatus.TOO_FEW_VALUES) {
                statuses[gene] = status;
            } else if (!hasEnoughReads) {
                statuses[gene] = GeneStatus.TOO_FEW_READS;
            } else {
                statuses[gene] = wasConstant ? GeneStatus.CONSTANT : status;
            }
        });
        Series series = new Series(name, course, List.of(statuses), Transform.COUNTS);
        return new Preparation(series, Transform.COUNTS, 0, 0, libraries.failed(), 1);
    }
}
