package org.kmrank.io.design;

import static org.kmrank.io.design.SheetCells.varies;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Remark;
import org.kmrank.io.InputSettings;
import org.kmrank.io.table.NumberCells;
import org.kmrank.text.Words;

/** A sheet's columns of subjects and of batches, and which of its entries are one biological sample. */
record SheetSubjects(SheetCells sheet, List<Integer> subjects, List<Integer> batches) {
    static SheetSubjects find(SheetCells sheet, InputSettings.Sheet settings, List<Integer> taken) {
        List<Integer> subjects =
                columns(sheet, settings.subjectColumn(), "--subject-column", ColumnKind.SUBJECT, taken);
        if (settings.subjectColumn() == null
                && subjects.stream()
                                .map(column -> SheetCells.partition(sheet.cells(column)))
                                .distinct()
                                .count()
                        > 1) {
            throw sheet.rows()
                    .problem("the columns " + sheet.quoted(subjects)
                            + " each name subjects; name one with --subject-column, or none");
        }
        List<Integer> notBatches =
                Stream.concat(taken.stream(), subjects.stream()).toList();
        List<Integer> batches = columns(sheet, settings.batchColumn(), "--batch-column", ColumnKind.BATCH, notBatches);
        return new SheetSubjects(
                sheet,
                subjects.stream()
                        .filter(column -> settings.subjectColumn() != null || !batches.contains(column))
                        .toList(),
                batches);
    }

    /** A column with one value says nothing. */
    private static List<Integer> columns(
            SheetCells sheet, @Nullable String asked, String option, ColumnKind kind, List<Integer> taken) {
        List<Integer> columns = asked != null
                ? sheet.named(asked, option)
                : sheet.columns(column -> sheet.kind(column) == kind && !taken.contains(column));
        columns.forEach(column -> checkSpelling(sheet, column));
        return columns.stream().filter(column -> sheet.levels(column) > 1).toList();
    }

    private static void checkSpelling(SheetCells sheet, int column) {
        Map<String, String> spellings = new HashMap<>();
        for (SheetCells.Entry entry : sheet.entries()) {
            String label = sheet.label(entry, column);
            String first =
                    spellings.computeIfAbsent(label.toLowerCase(Locale.ROOT).replace(" ", ""), _ -> label);
            if (!first.equals(label)) {
                throw sheet.problem(entry, column, Design.spelledAlike(label, first));
            }
        }
    }

    Placement label(Placement timed, SheetCells.Entry entry) {
        String subject =
                subjects.stream().map(column -> label(entry, column, "subject")).collect(Collectors.joining("_"));
        List<String> own =
                batches.stream().map(column -> label(entry, column, "batch")).toList();
        return new Placement(timed.column(), timed.time(), timed.series(), subject, own, "");
    }

    private String label(SheetCells.Entry entry, int column, String what) {
        String label = sheet.label(entry, column);
        if (NumberCells.isMissing(label)) {
            throw sheet.problem(
                    entry,
                    column,
                    "the sample's " + what + " is not given; fill it in, or use --" + what + "-column none");
        }
        return label;
    }

    /** Settles who is who once the series are known, and says how. */
    List<Placement> settle(SheetSeries series, int nameColumn, List<Remark> remarks) {
        List<Placement> placed = series.placements();
        List<String> labelled = each(i -> placed.get(i).subject());
        List<List<String>> inSeries =
                each(i -> List.of(labelled.get(i), placed.get(i).series()));
        // Mouse 1 of the wild type is not mouse 1 of the mutant, nor is male 1 the female 1 of his series.
        List<Integer> inborn = sheet.columns(column -> sheet.kind(column) == ColumnKind.INBORN
                && (series.columns().contains(column)
                        ? varies(labelled, sheet.cells(column))
                        : varies(inSeries, sheet.cells(column))
                                && sheet.cells(column).stream().noneMatch(NumberCells::isMissing)));
        List<String> who = each(i -> Stream.concat(texts(i, inborn).stream(), Stream.of(labelled.get(i)))
                .collect(Collectors.joining("_")));
        boolean areRepeated =
                !subjects.isEmpty() && varies(who, each(i -> placed.get(i).time()));
        if (areRepeated) {
            String sharing = !inborn.isEmpty()
                    ? "; those of another " + sheet.quoted(inborn) + " are other subjects, whatever their label"
                    : varies(who, each(i -> placed.get(i).series()))
                            ? "; one label is one subject in every series, so give different individuals different labels"
                            : "";
            remarks.add(Remark.info(Words.count(who.stream().distinct().count(), "subject") + " from the column "
                    + sheet.quoted(subjects) + sharing + "."));
        } else if (!subjects.isEmpty()) {
            remarks.add(Remark.info("No subject of the column " + sheet.quoted(subjects)
                    + " was sampled at two times, so they are plain replicates."));
        }
        if (!batches.isEmpty()) {
            remarks.add(Remark.info("Batches from the column " + sheet.quoted(batches) + "."));
        }
        List<String> libraries = libraries(placed, who, nameColumn);
        return each(i -> {
            Placement one = placed.get(i);
            return new Placement(
                    one.column(),
                    one.time(),
                    one.series(),
                    areRepeated ? who.get(i) : "",
                    one.batches(),
                    libraries.get(i));
        });
    }

    /** For an entry whose biological sample has several columns, the first of their names; empty for the others. */
    private List<String> libraries(List<Placement> placed, List<String> who, int nameColumn) {
        List<String> names = each(i -> placed.get(i).column().name());
        // A baseline has an entry in each series that shares it, and is one sample all the same.
        Map<String, Set<String>> seriesOf = placed.stream()
                .collect(Collectors.groupingBy(
                        one -> one.column().name(), Collectors.mapping(Placement::series, Collectors.toSet())));
        List<List<?>> groups =
                each(i -> List.of(placed.get(i).time(), Objects.requireNonNull(seriesOf.get(names.get(i)))));
        List<Integer> ids = sheet.columns(column -> column != nameColumn
                && sheet.kind(column) == ColumnKind.LIBRARY
                && sheet.levels(column) < seriesOf.size()
                && !varies(sheet.cells(column), groups));
        List<Integer> replicates = sheet.columns(column -> sheet.kind(column) == ColumnKind.REPLICATE);
        // Biological replicates may lie on different lanes, so lanes are one sample only under one replicate's number.
        List<Integer> runs = sheet.columns(column -> sheet.kind(column) == ColumnKind.TECHNICAL_REPLICATE
                || (sheet.kind(column) == ColumnKind.RUN && !replicates.isEmpty() && !batches.contains(column)));
        List<Integer> conditions = sheet.columns(
                column -> sheet.kind(column).mayNameSeries() && SheetSeries.divides(sheet.cells(column), placed));
        List<List<?>> samples = each(i -> !subjects.isEmpty()
                ? List.of(groups.get(i), who.get(i))
                : List.of(
                        groups.get(i),
                        texts(i, ids),
                        texts(i, replicates),
                        texts(i, conditions),
                        ids.isEmpty() ? placed.get(i).batches() : ""));
        if (subjects.isEmpty()
                && ids.isEmpty()
                && (runs.isEmpty() || varies(each(i -> List.of(samples.get(i), texts(i, runs))), names))) {
            return each(_ -> "");
        }
        Map<List<?>, TreeSet<String>> members = IntStream.range(0, placed.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        samples::get, Collectors.mapping(names::get, Collectors.toCollection(TreeSet::new))));
        return each(i -> {
            TreeSet<String> own = Objects.requireNonNull(members.get(samples.get(i)));
            return own.size() > 1 ? own.first() : "";
        });
    }

    private List<String> texts(int entry, List<Integer> columns) {
        return columns.stream()
                .map(column -> sheet.text(sheet.entries().get(entry), column))
                .toList();
    }

    private <T> List<T> each(IntFunction<T> ofEntry) {
        return IntStream.range(0, sheet.entries().size()).mapToObj(ofEntry).toList();
    }
}
