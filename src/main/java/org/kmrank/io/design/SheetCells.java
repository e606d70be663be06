package org.kmrank.io.design;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.kmrank.data.InputException;
import org.kmrank.io.table.Limits;
import org.kmrank.io.table.Row;
import org.kmrank.io.table.Rows;
import org.kmrank.text.TextCells;
import org.kmrank.text.Words;

/** The text of a sample sheet: labelled columns, and an entry for each sample. */
record SheetCells(Rows rows, List<String> labels, List<Entry> entries) {
    private static final int MOST_ENTRIES = 10 * Limits.SAMPLES;

    /** What is said of one sample, along a row of a sheet or down a column of the table's top. */
    interface Entry {
        Row row(int column);

        int cell(int column);
    }

    private record Line(Row line) implements Entry {
        @Override
        public Row row(int column) {
            return line;
        }

        @Override
        public int cell(int column) {
            return column;
        }
    }

    record Downwards(List<Row> rows, int index) implements Entry {
        @Override
        public Row row(int column) {
            return rows.get(column);
        }

        @Override
        public int cell(int column) {
            return index;
        }
    }

    static SheetCells read(Rows rows, Set<String> sampleNames) {
        List<Row> all = new ArrayList<>();
        rows.forEachRemaining(row -> {
            if (all.size() == MOST_ENTRIES) {
                throw rows.problem("the sheet passes the limit of " + MOST_ENTRIES + " rows");
            }
            all.add(row);
        });
        int at = header(all, sampleNames);
        if (at + 1 >= all.size()) {
            throw rows.problem("a sample sheet needs a header, and a row for each sample with its name and time");
        }
        List<String> labels = new ArrayList<>(all.get(at).texts());
        List<Row> entries = all.subList(at + 1, all.size()).stream()
                .filter(row -> !row.isComment() || sampleNames.contains(row.text(0)))
                .toList();
        // R writes no header above its row names.
        if (!entries.isEmpty() && entries.stream().allMatch(row -> row.extent() == labels.size() + 1)) {
            labels.addFirst("");
        }
        for (Row row : entries) {
            if (row.extent() > Math.max(labels.size(), all.get(at).size())) {
                throw rows.problem(row.line(), row.extent() + " cells, but the header has " + labels.size());
            }
        }
        return new SheetCells(
                rows, labels, entries.stream().<Entry>map(Line::new).toList());
    }

    /** The first row that is about as wide as the entries, unless a later one before the samples names the time. */
    private static int header(List<Row> all, Set<String> sampleNames) {
        int[] wide = IntStream.range(0, all.size())
                .filter(at -> {
                    Row row = all.get(at);
                    int width = all.get((at + all.size()) / 2).extent();
                    return row.filled() > 1 && (row.isComment() ? row.extent() == width : row.extent() >= width - 1);
                })
                .toArray();
        return IntStream.of(wide)
                .takeWhile(at -> all.get(at).texts().stream().noneMatch(sampleNames::contains))
                .filter(at -> all.get(at).texts().stream()
                        .anyMatch(text ->
                                text.matches("\\S+( \\S+)?") && text.matches("\\D+") && ColumnKind.mayHoldTimes(text)))
                .findFirst()
                .orElse(wide.length == 0 ? all.size() : wide[0]);
    }

    SheetCells with(List<Entry> others) {
        return new SheetCells(rows, labels, others);
    }

    String text(Entry entry, int column) {
        return TextCells.unguard(entry.row(column).text(entry.cell(column)));
    }

    /** A cell that is used as a name, and so must have been decoded whole. */
    String name(Entry entry, int column) {
        return TextCells.unguard(rows.name(entry.row(column), entry.cell(column)));
    }

    /** The name of a series, subject or batch, in which an accent is the same however it was stored. */
    String label(Entry entry, int column) {
        return Normalizer.normalize(name(entry, column), Normalizer.Form.NFC);
    }

    /** For telling entries apart, so an accent is the same here too. */
    List<String> cells(int column) {
        return entries.stream()
                .map(entry -> Normalizer.normalize(text(entry, column), Normalizer.Form.NFC))
                .toList();
    }

    long levels(int column) {
        return cells(column).stream().distinct().count();
    }

    List<Integer> columns(IntPredicate isWanted) {
        return IntStream.range(0, labels.size()).filter(isWanted).boxed().toList();
    }

    ColumnKind kind(int column) {
        return ColumnKind.of(labels.get(column));
    }

    /** The columns that an option names: one, several joined by commas, or none. */
    List<Integer> named(String asked, String option) {
        if (asked.equals("none") && !labels.contains(asked)) {
            return List.of();
        }
        List<String> wanted = labels.contains(asked)
                ? List.of(asked)
                : Arrays.stream(asked.split(",", -1)).map(String::strip).toList();
        for (String label : wanted) {
            if (!labels.contains(label)) {
                throw rows.problem(option + " " + Words.quote(label) + " is none of the sheet's columns, which are "
                        + Words.list(labels));
            }
        }
        return wanted.stream().map(labels::indexOf).toList();
    }

    String quoted(List<Integer> columns) {
        return Words.list(columns.stream().map(labels::get).map(Words::quote).toList());
    }

    InputException problem(Entry entry, int column, String cause) {
        return rows.problem(entry.row(column), entry.cell(column), cause);
    }

    /** Whether entries with one key have different values. */
    static boolean varies(List<?> keys, List<?> values) {
        return IntStream.range(0, keys.size())
                        .mapToObj(i -> List.of(keys.get(i), values.get(i)))
                        .distinct()
                        .count()
                > keys.stream().distinct().count();
    }

    /** The items numbered by first appearance: the same for two lists that divide the entries alike. */
    static List<Integer> partition(List<?> items) {
        Map<Object, Integer> places = new HashMap<>();
        return items.stream()
                .map(item -> places.computeIfAbsent(item, _ -> places.size()))
                .toList();
    }
}
