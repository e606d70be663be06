package org.kmrank.io.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Series;
import org.kmrank.io.table.Limits;
import org.kmrank.io.table.NumberCells;
import org.kmrank.io.table.Row;
import org.kmrank.io.table.Rows;
import org.kmrank.text.Words;

/** The rows of a sample sheet, and which of its columns hold the names, the times and the series. */
record SheetColumns(Rows rows, List<String> labels, List<Row> entries) {
    private static final int MOST_ENTRIES = 10 * Limits.SAMPLES;
    private static final Pattern TIME = Pattern.compile("(?i)(.*[^a-z])?(time(point)?s?|t|tp|zt|ct|age|sec(ond)?s?|"
            + "min(ute)?s?|h|h(ou)?rs?|hp[if]|days?|dp[ifa]|weeks?|months?)([^a-z].*)?|time.*");
    private static final Pattern TECHNICAL = Pattern.compile(
            "(?i)(.*[^a-z])?((bio|tech)?rep(l|lica|licates?)?|batch|"
                    + "lane|run|flowcell|plate|well|date|files?|fastq|strandedness|rin|notes?|comments?|mouse|animal)([^a-z].*)?");

    static SheetColumns read(Rows rows) {
        List<Row> all = new ArrayList<>();
        for (Row row = rows.next(); row != null; row = rows.next()) {
            if (all.size() == MOST_ENTRIES) {
                throw rows.problem("the sheet passes the limit of " + MOST_ENTRIES + " rows");
            }
            all.add(row);
        }
        int at = 0;
        while (at < all.size() && isAboveHeader(all, at)) {
            at++;
        }
        if (at + 1 >= all.size()) {
            throw rows.problem("a sample sheet needs a header, and a row for each sample with its name and time");
        }
        List<String> labels = new ArrayList<>(all.get(at).texts());
        List<Row> entries = all.subList(at + 1, all.size()).stream()
                .filter(row -> !row.isComment())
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
        return new SheetColumns(rows, labels, entries);
    }

    /** A title, or a comment that is not itself the header. */
    private static boolean isAboveHeader(List<Row> all, int at) {
        Row row = all.get(at);
        int width = all.get((at + all.size()) / 2).filled();
        return row.filled() < Math.max(2, width - 1) || (row.isComment() && row.extent() != width);
    }

    SheetColumns restrictedTo(List<Row> kept) {
        return new SheetColumns(rows, labels, kept);
    }

    /** The column that holds the most of the given names; the first, among equals. */
    int holding(Set<String> names) {
        return IntStream.range(0, labels.size())
                .boxed()
                .max(Comparator.comparingLong(column -> entries.stream()
                        .map(row -> row.text(column))
                        .filter(names::contains)
                        .distinct()
                        .count()))
                .orElseThrow();
    }

    /** A sample may have a row for each of its sequencing runs, but they must say the same about it. */
    void checkAgree(Row earlier, Row later, int nameColumn) {
        for (int column = 0; column < labels.size(); column++) {
            if (!matches(TECHNICAL, column) && !earlier.text(column).equals(later.text(column))) {
                throw rows.problem(
                        later,
                        column,
                        "the sample " + Words.quote(later.text(nameColumn)) + " is described differently on line "
                                + earlier.line());
            }
        }
    }

    int timeColumn(@Nullable String asked, int nameColumn) {
        if (asked != null) {
            return named(asked, "--time-column");
        }
        List<Integer> others = IntStream.range(0, labels.size())
                .filter(column -> column != nameColumn)
                .boxed()
                .toList();
        List<Integer> timeLike =
                others.stream().filter(column -> matches(TIME, column)).toList();
        List<Integer> varying =
                timeLike.stream().filter(column -> levels(column).size() > 1).toList();
        if (timeLike.size() == 1 || varying.size() == 1) {
            return (varying.isEmpty() ? timeLike : varying).getFirst();
        }
        throw rows.problem("which of the columns " + labels(varying.isEmpty() ? others : varying)
                + " holds the times cannot be told; name it with --time-column");
    }

    HeaderTimes times(int column) {
        HeaderTimes read = HeaderTimes.ofCells(
                entries.stream().map(row -> row.text(column)).toList());
        List<SampleName> cells =
                SampleName.parse(entries.stream().map(row -> row.text(column)).toList());
        for (int i = 0; i < entries.size(); i++) {
            String text = entries.get(i).text(column);
            boolean isTime =
                    Double.isFinite(read.times()[i]) && cells.get(i).figures().size() == 1;
            if (!isTime && !NumberCells.isMissing(text)) {
                throw rows.problem(entries.get(i), column, Words.quote(text) + " is not a time");
            }
        }
        String doubt = read.doubt();
        if (doubt != null) {
            throw rows.problem("in the column " + labels(List.of(column)) + ", " + doubt
                    + "; write the times as plain numbers in one unit");
        }
        return read;
    }

    /** Those asked for or else the one column, if any, that divides the samples into time courses. */
    List<Integer> seriesColumns(@Nullable String asked, double[] times, Set<Integer> taken) {
        if (asked != null) {
            if (labels.contains(asked)) {
                return List.of(labels.indexOf(asked));
            }
            return asked.equals("none")
                    ? List.of()
                    : Arrays.stream(asked.split(",", -1))
                            .map(label -> named(label.strip(), "--series-column"))
                            .toList();
        }
        List<Integer> dividing = IntStream.range(0, labels.size())
                .filter(column -> !taken.contains(column) && !matches(TECHNICAL, column) && divides(column, times))
                .boxed()
                .toList();
        if (dividing.stream().map(this::partition).distinct().count() > 1) {
            throw rows.problem("the columns " + labels(dividing) + " each divide the samples into series; name one "
                    + "with --series-column, or several joined by commas, or none");
        }
        return dividing.stream().limit(1).toList();
    }

    String series(Row entry, List<Integer> columns) {
        for (int column : columns) {
            if (entry.isEmpty(column)) {
                throw rows.problem(entry, column, "the sample's series is empty");
            }
        }
        return columns.stream().map(column -> rows.name(entry, column)).collect(Collectors.joining("_"));
    }

    String labels(List<Integer> columns) {
        return Words.list(columns.stream().map(labels::get).map(Words::quote).toList());
    }

    /**
     * Whether two values of a column are time courses of their own, or share a time while one of them spans several. A
     * value for the untreated start alone does neither, and nor does one that only names each time or sample.
     */
    private boolean divides(int column, double[] times) {
        Map<String, Set<Double>> timesOfLevel = new HashMap<>();
        for (int i = 0; i < times.length; i++) {
            if (!Double.isNaN(times[i])) {
                timesOfLevel
                        .computeIfAbsent(entries.get(i).text(column), _ -> new HashSet<>())
                        .add(times[i]);
            }
        }
        int[] spans = timesOfLevel.values().stream().mapToInt(Set::size).toArray();
        long courses =
                Arrays.stream(spans).filter(span -> span >= Series.MIN_TIMES).count();
        boolean shareATime = Arrays.stream(spans).sum()
                > Arrays.stream(times).filter(Double::isFinite).distinct().count();
        boolean allSpanTimes = Arrays.stream(spans).allMatch(span -> span > 1);
        return courses > 1 || (shareATime && (courses == 1 || allSpanTimes));
    }

    /** For each row, the first row with the same value: equal for columns that divide the rows alike. */
    private List<Integer> partition(int column) {
        List<String> cells = entries.stream().map(row -> row.text(column)).toList();
        return cells.stream().map(cells::indexOf).toList();
    }

    private Set<String> levels(int column) {
        return entries.stream().map(row -> row.text(column)).collect(Collectors.toSet());
    }

    private boolean matches(Pattern kind, int column) {
        // Sampling_Time and samplingTime both end in the word time.
        return kind.matcher(Words.excerpt(labels.get(column)).replaceAll("(?<=[a-z])(?=[A-Z])", " "))
                .matches();
    }

    private int named(String label, String option) {
        int column = labels.indexOf(label);
        if (column < 0) {
            throw rows.problem(option + " " + Words.quote(label) + " is none of the sheet's columns, which are "
                    + Words.list(labels));
        }
        return column;
    }
}
