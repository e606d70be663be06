package org.kmrank.io.design;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.io.table.NumberCells;
import org.kmrank.text.Words;

/**
 * The times of a sheet's entries.
 *
 * @param columns that of the times, then that of their units if there is one
 * @param times NaN where a cell is empty or was not understood
 * @param refusal for the first cell that was not understood
 */
record SheetTimes(
        List<Integer> columns,
        double[] times,
        @Nullable Unit unit,
        @Nullable InputException refusal) {
    static SheetTimes read(SheetCells sheet, @Nullable String asked, int nameColumn) {
        int column = column(sheet, asked, nameColumn);
        List<Integer> units = sheet.columns(other -> holdsUnits(sheet, other, column)).stream()
                .limit(1)
                .toList();
        List<String> cells = sheet.entries().stream()
                .map(entry -> {
                    String text = sheet.text(entry, column);
                    boolean needsUnit = !units.isEmpty() && NumberCells.isNumber(text);
                    return NumberCells.isMissing(text)
                            ? ""
                            : needsUnit ? (text + " " + sheet.text(entry, units.getFirst())).strip() : text;
                })
                .toList();
        HeaderTimes read = HeaderTimes.ofCells(cells);
        if (read.doubt() != null) {
            throw sheet.rows()
                    .problem("in the column " + sheet.quoted(List.of(column)) + ", " + read.doubt()
                            + "; write the times as plain numbers in one unit");
        }
        // What is not read of a time must be the same in all, as the E of E11 and E13 is.
        List<String> unread =
                SampleName.parse(cells).stream().map(SampleName::unread).toList();
        double[] times = read.times().clone();
        String usual = IntStream.range(0, times.length)
                .filter(i -> Double.isFinite(times[i]))
                .mapToObj(unread::get)
                .collect(Collectors.groupingBy(text -> text, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Comparator.comparingLong(Map.Entry::getValue))
                .map(Map.Entry::getKey)
                .orElse("");
        InputException refusal = null;
        for (int i = times.length - 1; i >= 0; i--) {
            boolean isLikeTheRest = unread.get(i).equals(usual)
                    || (times[i] == 0 && unread.get(i).isEmpty());
            if (!cells.get(i).isEmpty()
                    && (Double.isNaN(times[i])
                            || !isLikeTheRest
                            || unread.get(i).matches(".*\\d.*"))) {
                times[i] = Double.NaN;
                refusal = sheet.problem(
                        sheet.entries().get(i),
                        column,
                        Words.quote(cells.get(i))
                                + " is not a time on one scale with the others; write a number, such as 0 for the start, or "
                                + "leave the cell empty to leave the sample out");
            }
        }
        return new SheetTimes(Stream.concat(Stream.of(column), units.stream()).toList(), times, read.unit(), refusal);
    }

    /** A label such as "time (h)" names the unit of plain numbers. */
    @Nullable
    Unit unitOrThatOfLabel(SheetCells sheet) {
        return unit != null
                ? unit
                : Arrays.stream(sheet.labels()
                                .get(columns.getFirst())
                                .toLowerCase(Locale.ROOT)
                                .split("\\P{L}+|(?<=time)"))
                        .map(Unit::spelled)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }

    private static int column(SheetCells sheet, @Nullable String asked, int nameColumn) {
        List<Integer> candidates;
        if (asked != null) {
            candidates = sheet.named(asked, "--time-column");
        } else {
            candidates = sheet.columns(column -> column != nameColumn
                    && ColumnKind.mayHoldTimes(sheet.labels().get(column)));
            List<Integer> varying = candidates.stream()
                    .filter(column -> sheet.levels(column) > 1
                            && sheet.cells(column).stream().anyMatch(text -> text.matches(".*\\d.*")))
                    .toList();
            candidates = varying.isEmpty() ? candidates : varying;
            List<Integer> changing = candidates.stream()
                    .filter(column -> !isAgeOfSubjects(sheet, column))
                    .toList();
            candidates = changing.isEmpty() ? candidates : changing;
        }
        if (candidates.size() != 1) {
            throw sheet.rows()
                    .problem("which of the columns "
                            + sheet.quoted(
                                    candidates.isEmpty() ? sheet.columns(column -> column != nameColumn) : candidates)
                            + " holds the times cannot be told; name it with --time-column");
        }
        return candidates.getFirst();
    }

    /** An age that each donor keeps from sample to sample. */
    private static boolean isAgeOfSubjects(SheetCells sheet, int column) {
        return ColumnKind.words(sheet.labels().get(column)).matches("(.* )?age( .*)?")
                && sheet.columns(other -> sheet.kind(other) == ColumnKind.SUBJECT).stream()
                        .anyMatch(subject -> !SheetCells.varies(sheet.cells(subject), sheet.cells(column)));
    }

    /** A column that is labelled so and spells a unit, or that follows the times and does nothing else. */
    private static boolean holdsUnits(SheetCells sheet, int column, int timeColumn) {
        List<String> words = sheet.cells(column).stream()
                .filter(text -> !text.isEmpty())
                .distinct()
                .toList();
        long units = words.stream()
                .filter(word -> Unit.spelled(word.toLowerCase(Locale.ROOT)) != null)
                .count();
        String label = ColumnKind.words(sheet.labels().get(column));
        String ofTimes = ColumnKind.words(sheet.labels().get(timeColumn));
        return units > 0
                && (label.matches("(" + ofTimes + "|time)? ?units?|units? of time")
                        || (column == timeColumn + 1
                                && (label.matches(".*units?")
                                        || (units == words.size()
                                                && words.stream().anyMatch(word -> word.length() > 1)))));
    }
}
