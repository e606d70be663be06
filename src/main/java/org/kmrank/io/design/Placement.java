package org.kmrank.io.design;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kmrank.io.table.SampleColumn;
import org.kmrank.text.Words;

/**
 * A column's place in one series. What is not known is empty.
 *
 * @param time NaN if it has none
 * @param library the same for the columns of one biological sample, if it has several
 */
public record Placement(
        SampleColumn column, double time, String series, String subject, List<String> batches, String library) {
    public Placement {
        // Adding zero turns -0.0 into 0.0.
        time += 0.0;
    }

    static Placement at(SampleColumn column, double time) {
        return new Placement(column, time, "", "", List.of(), "");
    }

    Placement in(String otherSeries) {
        return new Placement(column, time, otherSeries, subject, batches, library);
    }

    /** A sheet that names no series leaves them to the headers, so one that joins theirs needs a name. */
    public static List<Placement> forASheet(List<Placement> all) {
        boolean joinsSeries = all.stream().allMatch(one -> one.series.isEmpty())
                && !HeaderDesign.splitByHeaders(all).equals(all);
        return joinsSeries ? all.stream().map(one -> one.in("all")).toList() : all;
    }

    boolean isTimed() {
        return !Double.isNaN(time);
    }

    /** Those that have a time, in the order of the series' names. */
    static Map<String, List<Placement>> bySeries(List<Placement> all) {
        return all.stream()
                .filter(Placement::isTimed)
                .collect(Collectors.groupingBy(Placement::series, TreeMap::new, Collectors.toList()));
    }

    /** The distinct times, ascending. */
    static List<Double> times(List<Placement> all) {
        return all.stream()
                .filter(Placement::isTimed)
                .map(Placement::time)
                .distinct()
                .sorted()
                .toList();
    }

    /** The times of each series, in the order of their starts. */
    static List<List<Double>> spans(List<Placement> all) {
        return bySeries(all).values().stream()
                .map(Placement::times)
                .sorted(Comparator.comparing(List::getFirst))
                .toList();
    }

    /** Whether a span starts before the one before it has ended. */
    static boolean overlap(List<List<Double>> spans) {
        return IntStream.range(1, spans.size())
                .anyMatch(i -> spans.get(i).getFirst() <= spans.get(i - 1).getLast());
    }

    static String names(List<Placement> all) {
        return Words.list(all.stream().map(one -> one.column.name()).distinct().toList());
    }
}
