package org.kmrank.prepare;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneNames;
import org.kmrank.data.InputException;
import org.kmrank.data.Libraries;
import org.kmrank.data.Origin;
import org.kmrank.data.Remark;
import org.kmrank.data.Sample;
import org.kmrank.data.Series;
import org.kmrank.data.Tasks;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.Transform;
import org.kmrank.text.Words;

/** Takes a whole table from its raw numbers to series that can be analysed. */
public final class Preparation {
    /** Samples of unnormalised intensities or counts differ by more; replicates of normalised ones by far less. */
    private static final double NOTABLE_LEVEL_RATIO = 2;

    private static final String AS_THE_SHEET_SAYS =
            "the sheet gives them one time and one subject, library or replicate";

    private final Tasks tasks;
    private final List<Series> series = new ArrayList<>();
    private final List<Remark> descriptions = new ArrayList<>();
    private final List<Remark> remarks = new ArrayList<>();
    private final List<InputException> failures = new ArrayList<>();

    private Preparation(Tasks tasks) {
        this.tasks = tasks;
    }

    /** The remarks of the result start with a line for each series. A series that can't be used is left out. */
    public static Experiment of(RawTable raw, Transform asked, Tasks allowed) {
        Preparation preparation = new Preparation(allowed.ifWorthwhile(raw.course()));
        List<String> names = raw.seriesNames();
        List<ValueProfile> profiles = names.size() == 1
                ? List.of()
                : preparation.each(names, name -> ValueProfile.of(raw.course(), raw.columnsOf(name)));
        boolean isOnOneScale = ValueProfile.areOnOneScale(profiles, asked);
        if (isOnOneScale) {
            preparation.add(raw, ValueProfile.choose(asked, profiles, raw.course()));
        } else {
            preparation.remarks.add(Remark.warning("the series seem to be on different scales, so each was transformed "
                    + "by itself, and their levels can't be compared."));
            for (String name : names) {
                RawTable own = raw.only(name);
                preparation.add(own, ValueProfile.choose(asked, List.of(), own.course()));
            }
        }
        return preparation.finish(isOnOneScale);
    }

    private void add(RawTable raw, Transform transform) {
        RawTable table = merge(raw, TechnicalReplicates.identical(raw), false, "they are identical");
        Libraries libraries;
        String words;
        if (transform == Transform.COUNTS) {
            table = mergeCounts(table);
            libraries = normalise(table);
            words = "counts (library size normalised, then log2)";
        } else {
            if (transform == Transform.LOG2) {
                checkLevels(table.course());
            }
            words = transform == Transform.LOG2 ? "log2" + takeLogs(table.course()) : "none";
            table = merge(table, TechnicalReplicates.declared(table), false, AS_THE_SHEET_SAYS);
            table = merge(table, TechnicalReplicates.nearlyIdentical(table), false, "they are nearly identical");
            libraries = Libraries.equal(table.columns().size());
        }
        addSeries(table, transform, libraries, words);
    }

    private void addSeries(RawTable table, Transform transform, Libraries libraries, String words) {
        List<Runnable> outcomes = each(table.seriesNames(), name -> {
            try {
                Libraries own = libraries.select(table.columnsOf(name));
                Series screened = Series.screen(name, table.courseOf(name), transform, own, tasks);
                Remark description = SeriesSummary.of(screened, words);
                return () -> {
                    series.add(screened);
                    descriptions.add(description);
                    SeriesSummary.onRounding(screened).ifPresent(remarks::add);
                };
            } catch (InputException unusable) {
                return () -> {
                    failures.add(unusable);
                    remarks.add(Remark.omission("Left out series " + name + ": " + unusable.getMessage()));
                };
            }
        });
        // Series are screened side by side, and noted in their order.
        outcomes.forEach(Runnable::run);
    }

    private <T> List<T> each(List<String> names, Function<String, T> work) {
        Map<Integer, T> results = new ConcurrentSkipListMap<>();
        tasks.run(names.size(), index -> results.put(index, work.apply(names.get(index))));
        return List.copyOf(results.values());
    }

    private RawTable mergeCounts(RawTable counts) {
        if (!counts.course().sampling().isReplicated()) {
            return counts;
        }
        boolean areReads = !LibrarySizes.arePerMillion(counts.course());
        RawTable table = merge(counts, TechnicalReplicates.declared(counts), areReads, AS_THE_SHEET_SAYS);
        return areReads
                ? merge(
                        table,
                        TechnicalReplicates.withinCountingError(table),
                        true,
                        "they differ by no more than counting error")
                : merge(table, TechnicalReplicates.nearlyIdentical(table), false, "they are nearly identical");
    }

    private RawTable merge(RawTable table, List<TechnicalReplicates.Pair> pairs, boolean isSummed, String reason) {
        if (pairs.isEmpty()) {
            return table;
        }
        List<int[]> sets = table.linked(pairs);
        List<String> names = sets.stream()
                .filter(set -> set.length > 1)
                .map(set -> table.joined(set, Sample::name))
                .toList();
        remarks.add(Remark.warning("technical replicates were " + (isSummed ? "summed" : "averaged") + ", as " + reason
                + ": " + Words.list(names) + "."));
        return table.merged(sets, isSummed);
    }

    private void checkLevels(TimeCourse intensities) {
        double ratio = LibrarySizes.levelRatio(intensities);
        if (ratio > NOTABLE_LEVEL_RATIO) {
            remarks.add(Remark.warning("the samples differ " + Words.number(Math.rint(10 * ratio) / 10)
                    + "-fold in overall level; if that is library size, use --transform counts."));
        }
    }

    /** Says what was floored. The floor is the lowest positive value, which keeps the order of the values. */
    private String takeLogs(TimeCourse course) {
        double lowest = Double.MAX_VALUE;
        long floored = 0;
        double[] values = course.values();
        for (double value : values) {
            if (value <= 0) {
                floored++;
            } else if (value < lowest) {
                lowest = value;
            }
        }
        double floor = lowest;
        int width = course.sampleCount();
        tasks.forEachGene(course, gene -> {
            for (int cell = gene * width; cell < (gene + 1) * width; cell++) {
                values[cell] = Libraries.log2(Math.max(values[cell], floor));
            }
        });
        return floored == 0
                ? ""
                : " (" + Words.count(floored, "value") + " at or below zero raised to a floor of " + Words.number(floor)
                        + ")";
    }

    private Libraries normalise(RawTable table) {
        TimeCourse counts = table.course();
        Libraries libraries = LibrarySizes.of(table, tasks);
        int width = counts.sampleCount();
        List<String> failed = table.names(
                IntStream.range(0, width).filter(s -> Double.isNaN(libraries.sizes()[s])));
        if (!failed.isEmpty()) {
            remarks.add(Remark.warning(
                    "treated as missing, with under a twentieth of the usual reads: " + Words.list(failed) + "."));
        }
        double[] values = counts.values();
        tasks.forEachGene(counts, gene -> {
            for (int sample = 0; sample < width; sample++) {
                values[gene * width + sample] = libraries.valueOf(values[gene * width + sample], sample);
            }
        });
        return libraries;
    }

    private Experiment finish(boolean isOnOneScale) {
        if (series.isEmpty()) {
            // A merger of replicates may be the cause.
            Stream<String> warnings = remarks.stream()
                    .filter(remark -> remark.level() == Remark.Level.WARNING)
                    .map(Remark::sentence);
            throw new InputException(
                    Stream.concat(Stream.of(failures.getFirst().getMessage()), warnings)
                            .collect(Collectors.joining(" ")),
                    failures.getFirst());
        }
        descriptions.addAll(remarks);
        return new Experiment(series, descriptions, isOnOneScale, GeneNames.NONE, Origin.UNKNOWN);
    }
}
