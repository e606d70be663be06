package org.kmrank.io.design;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kmrank.data.InputException;
import org.kmrank.data.Remark;
import org.kmrank.data.Sample;
import org.kmrank.data.Series;
import org.kmrank.io.table.Rows;
import org.kmrank.prepare.RawTable;
import org.kmrank.text.Words;

/**
 * Which columns make which series.
 *
 * @param series by name, each with enough times to be analysed
 */
record Design(Map<String, List<Placement>> series, List<Remark> remarks) {
    private static final String WAY_OUT = " To get a sample sheet to fill in, run check with --write-sheet FILE.";

    static Design of(Draft draft, Rows table) {
        try {
            if (draft.refusal() != null) {
                throw draft.refusal();
            }
            return assemble(draft, table);
        } catch (InputException refusal) {
            throw new InputException(refusal.getMessage() + WAY_OUT, refusal);
        }
    }

    private static Design assemble(Draft draft, Rows table) {
        List<Remark> remarks = new ArrayList<>(draft.remarks());
        Map<String, List<Placement>> series = Placement.bySeries(draft.placements());
        checkSpelling(series, table);
        int mostTimes = series.values().stream()
                .mapToInt(own -> Placement.times(own).size())
                .max()
                .orElse(0);
        boolean areSeveral = series.size() > 1;
        List<String> leftOut = new ArrayList<>();
        List<Placement> untimed =
                draft.placements().stream().filter(one -> !one.isTimed()).toList();
        if (!untimed.isEmpty()) {
            leftOut.add("Left out, as part of no time course: " + Placement.names(untimed) + ".");
        }
        series.forEach((_, own) -> {
            if (areSeveral && !isLongEnough(own)) {
                leftOut.add("Left out, with " + Words.count(Placement.times(own).size(), "time") + " where "
                        + Series.TIMES_NEEDED + ": " + Placement.names(own) + ".");
            }
        });
        series.values().removeIf(own -> !isLongEnough(own));
        if (series.isEmpty()) {
            String cause = (areSeveral ? "the longest series" : "the time course") + " has "
                    + Words.count(mostTimes, "distinct time") + " (from " + draft.source() + "), and "
                    + Series.TIMES_NEEDED;
            throw new InputException(Stream.concat(
                            Stream.of(table.problem(cause).getMessage()),
                            leftOut.stream().limit(3))
                    .collect(Collectors.joining(" ")));
        }
        leftOut.forEach(sentence -> remarks.add(Remark.omission(sentence)));
        Design design = new Design(series, remarks);
        design.adviseOnStarts(!leftOut.isEmpty());
        return design;
    }

    private static boolean isLongEnough(List<Placement> own) {
        return Series.isLongEnough(Placement.times(own).size(), own.size());
    }

    /** A lone group that has only the first time is the baseline of every series that lacks that time. */
    static List<Placement> withBaselineShared(List<Placement> all) {
        Map<String, List<Placement>> series = Placement.bySeries(all);
        List<Double> first = Placement.times(all).stream().limit(1).toList();
        List<List<Placement>> lone = series.values().stream()
                .filter(own -> Placement.times(own).equals(first))
                .toList();
        List<String> lacking = series.entrySet().stream()
                .filter(own -> Placement.times(own.getValue()).size() > 1
                        && !Placement.times(own.getValue()).containsAll(first))
                .map(Map.Entry::getKey)
                .toList();
        if (lone.size() != 1 || lacking.isEmpty()) {
            return all;
        }
        return all.stream()
                .flatMap(one -> lone.getFirst().contains(one) ? lacking.stream().map(one::in) : Stream.of(one))
                .toList();
    }

    private void adviseOnStarts(boolean areSomeLeftOut) {
        List<Double> starts = series.values().stream()
                .map(own -> Placement.times(own).getFirst())
                .toList();
        if (starts.stream().anyMatch(start -> start > 0) && (areSomeLeftOut || starts.contains(0.0))) {
            remarks.add(Remark.info("To use an untreated control as the start of a series, list it at time 0 in the "
                    + "sheet of --samples, once for each series."));
        }
    }

    /** Aa and aa may be two genotypes, but a WT that is too short to be a series is a slip for wt. */
    private static void checkSpelling(Map<String, List<Placement>> series, Rows table) {
        Map<String, String> byLetters = new TreeMap<>();
        series.entrySet().stream()
                .sorted(Comparator.comparingInt(own -> -own.getValue().size()))
                .forEach(own -> {
                    String other = byLetters.putIfAbsent(plain(own.getKey()), own.getKey());
                    if (other != null && !isLongEnough(own.getValue())) {
                        throw table.problem("of its series, " + spelledAlike(own.getKey(), other));
                    }
                });
    }

    static String spelledAlike(String one, String other) {
        return Words.quote(one) + " and " + Words.quote(other)
                + " are spelled almost alike in the sheet; spell them the same, or more differently";
    }

    private static String plain(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[ ._]", "");
    }

    /** What is known of the columns in use, by their place in the table. */
    SortedMap<Integer, RawTable.Column> columns() {
        SortedMap<Integer, RawTable.Column> columns = new TreeMap<>();
        series.values().stream()
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(one -> one.column().index()))
                .forEach((index, places) -> {
                    Placement one = places.getFirst();
                    Sample sample = new Sample(one.column().name(), one.time(), "", one.subject(), one.batches());
                    columns.put(
                            index,
                            new RawTable.Column(
                                    sample,
                                    places.stream().map(Placement::series).toList(),
                                    one.library()));
                });
        return columns;
    }
}
