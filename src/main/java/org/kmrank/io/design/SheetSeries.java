package org.kmrank.io.design;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Series;
import org.kmrank.io.table.NumberCells;

/**
 * The series of a sheet's entries. Samples of one time are replicates only if nothing but replicate, subject, batch
 * and bookkeeping tells them apart.
 *
 * @param columns those that name the series; none if the table's headers do, or there is one series
 */
record SheetSeries(List<Integer> columns, List<Placement> placements) {
    /** Takes a placement for each entry, and the columns that have another use. */
    static SheetSeries read(SheetCells sheet, @Nullable String asked, List<Placement> timed, Set<Integer> taken) {
        if (asked != null) {
            return named(sheet, sheet.named(asked, "--series-column"), timed);
        }
        List<Integer> free = sheet.columns(
                column -> !taken.contains(column) && sheet.kind(column).mayNameSeries());
        List<Integer> dividing = free.stream()
                .filter(column -> divides(sheet.cells(column), timed) && !measuresSubjects(sheet.cells(column), timed))
                .toList();
        if (dividing.stream()
                        .map(column -> SheetCells.partition(sheet.cells(column)))
                        .distinct()
                        .count()
                > 1) {
            throw sheet.rows()
                    .problem("the columns " + sheet.quoted(dividing) + " each divide the samples into series; "
                            + "name one with --series-column, or several joined by commas, or none");
        }
        List<Integer> naming = Stream.concat(
                        dividing.stream(),
                        free.stream()
                                .filter(column -> sheet.labels().get(column).equals("series")))
                .filter(column -> sheet.cells(column).stream().anyMatch(text -> !text.isEmpty()))
                .limit(1)
                .toList();
        SheetSeries series = naming.isEmpty() ? withinNames(sheet, free, timed) : named(sheet, naming, timed);
        for (int column : free) {
            if (sheet.kind(column) != ColumnKind.LIBRARY
                    && makesGroups(sheet.cells(column), series.placements)
                    && !measuresSubjects(sheet.cells(column), timed)) {
                throw sheet.rows()
                        .problem(
                                "the column " + sheet.quoted(List.of(column)) + " tells samples of one time "
                                        + "apart, but names no series; name the column that does with --series-column, or none");
            }
        }
        return series;
    }

    private static SheetSeries named(SheetCells sheet, List<Integer> columns, List<Placement> timed) {
        List<Placement> placements = IntStream.range(0, timed.size())
                .mapToObj(i -> timed.get(i)
                        .in(columns.stream()
                                .map(column -> sheet.label(sheet.entries().get(i), column))
                                .filter(name -> !name.isEmpty())
                                .collect(Collectors.joining("_"))))
                .toList();
        // A baseline that all series share may be in none.
        List<Placement> shared = Design.withBaselineShared(placements);
        for (int i = 0; i < timed.size(); i++) {
            for (int column : columns) {
                if (timed.get(i).isTimed()
                        && sheet.text(sheet.entries().get(i), column).isEmpty()
                        && shared.contains(placements.get(i))) {
                    throw sheet.problem(sheet.entries().get(i), column, "the sample's series is empty");
                }
            }
        }
        return new SheetSeries(columns, placements);
    }

    /** The series within names such as wt_0 and ko_0, in the table's headers or in a column, unless they are subjects. */
    private static SheetSeries withinNames(SheetCells sheet, List<Integer> free, List<Placement> timed) {
        return Stream.concat(
                        Stream.of(new SheetSeries(List.of(), HeaderDesign.splitByHeaders(timed))),
                        free.stream()
                                .map(column -> new SheetSeries(
                                        List.of(column), HeaderDesign.splitByNames(timed, sheet.cells(column)))))
                .filter(split -> Placement.bySeries(split.placements).size() > 1)
                .filter(split -> !SheetCells.partition(
                                split.placements.stream().map(Placement::series).toList())
                        .equals(subjects(timed)))
                .findFirst()
                .orElse(new SheetSeries(List.of(), timed));
    }

    private static List<Integer> subjects(List<Placement> timed) {
        return SheetCells.partition(timed.stream().map(Placement::subject).toList());
    }

    /** An age or a weight, of which each subject has its own. */
    private static boolean measuresSubjects(List<String> cells, List<Placement> timed) {
        return cells.stream().allMatch(NumberCells::isNumber)
                && cells.stream().distinct().count() > 2
                && SheetCells.partition(cells).equals(subjects(timed));
    }

    /**
     * Whether two values of a column are time courses of their own, or run side by side. A value for the untreated
     * start alone does neither, and nor do values that only name each time, phase or sample.
     */
    static boolean divides(List<String> cells, List<Placement> timed) {
        List<Double> all = Placement.times(timed);
        List<List<Double>> spans = Placement.spans(IntStream.range(0, cells.size())
                .mapToObj(i -> timed.get(i).in(cells.get(i)))
                .toList());
        long courses =
                spans.stream().filter(span -> span.size() >= Series.MIN_TIMES).count();
        boolean shareATime = spans.stream().mapToInt(List::size).sum() > all.size();
        int shortest = spans.stream()
                .filter(span -> !span.equals(List.of(all.getFirst())))
                .mapToInt(List::size)
                .min()
                .orElse(0);
        return courses > 1
                || (shareATime && (courses == 1 || shortest > 1))
                || (Placement.overlap(spans) && shortest >= Series.MIN_REPLICATED_TIMES);
    }

    /** Whether words, most of which several samples share, differ within one time of one series. */
    private static boolean makesGroups(List<String> cells, List<Placement> placed) {
        Map<List<?>, Set<String>> levels = IntStream.range(0, cells.size())
                .filter(i -> placed.get(i).isTimed()
                        && !NumberCells.isNumber(cells.get(i))
                        && !NumberCells.isMissing(cells.get(i)))
                .boxed()
                .collect(Collectors.groupingBy(
                        i -> List.of(placed.get(i).time(), placed.get(i).series()),
                        Collectors.mapping(cells::get, Collectors.toSet())));
        return 2 * cells.stream().distinct().count() <= cells.size()
                && levels.values().stream().anyMatch(own -> own.size() > 1);
    }
}
