package org.kmrank.io.design;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.data.Remark;
import org.kmrank.io.InputSettings;
import org.kmrank.io.design.SheetCells.Entry;
import org.kmrank.io.table.Row;
import org.kmrank.io.table.Rows;
import org.kmrank.io.table.SampleColumn;
import org.kmrank.io.table.TableFile;
import org.kmrank.text.Words;

/** The design as a sample sheet gives it. */
final class SampleSheet {
    private SampleSheet() {}

    /** Joins the sheet to the wanted samples by name. Its rows for the table's other samples are passed over. */
    static Draft join(InputSettings.Sheet settings, List<SampleColumn> wanted, List<SampleColumn> all) {
        Set<String> known = all.stream()
                .flatMap(sample -> Stream.of(sample.name(), sample.title()))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
        SheetCells sheet = TableFile.read(settings.file(), rows -> SheetCells.read(rows, known));
        int nameColumn = sheet.columns(_ -> true).stream()
                .max(Comparator.comparingLong(column -> sheet.entries().stream()
                        .map(entry -> sheet.text(entry, column))
                        .filter(known::contains)
                        .distinct()
                        .count()))
                .orElseThrow();
        Map<String, List<Entry>> byName = sheet.entries().stream()
                .collect(Collectors.groupingBy(
                        entry -> sheet.name(entry, nameColumn), LinkedHashMap::new, Collectors.toList()));
        byName.remove("");
        List<SampleColumn> joined = new ArrayList<>();
        List<Entry> entries = new ArrayList<>();
        List<String> unlisted = new ArrayList<>();
        for (SampleColumn sample : wanted) {
            List<Entry> own = byName.getOrDefault(sample.name(), byName.getOrDefault(sample.title(), List.of()));
            if (own.isEmpty() && byName.containsKey(sample.header())) {
                throw sheet.problem(
                        byName.get(sample.header()).getFirst(),
                        nameColumn,
                        "several columns of the table are named " + Words.quote(sample.header()) + "; list the next as "
                                + Words.quote(sample.name()));
            }
            if (own.isEmpty()) {
                unlisted.add(sample.name());
            }
            own.forEach(_ -> joined.add(sample));
            entries.addAll(own);
        }
        List<String> absent =
                byName.keySet().stream().filter(name -> !known.contains(name)).toList();
        return draft(
                sheet.with(entries),
                settings,
                joined,
                nameColumn,
                unmatched(sheet.rows(), unlisted, absent, joined.isEmpty()));
    }

    /** Takes the rows under a table's header that describe its samples. */
    static Draft ofRows(Rows rows, List<Row> traits, List<SampleColumn> samples) {
        SheetCells sheet = new SheetCells(
                rows,
                traits.stream().map(row -> row.text(0)).toList(),
                samples.stream()
                        .<Entry>map(sample -> new SheetCells.Downwards(traits, sample.index()))
                        .toList());
        return draft(sheet, new InputSettings.Sheet(Path.of(""), null, null), samples, -1, List.of());
    }

    /** Takes the table's column for each entry of the sheet. */
    private static Draft draft(
            SheetCells all,
            InputSettings.Sheet settings,
            List<SampleColumn> joined,
            int nameColumn,
            List<Remark> earlier) {
        SheetTimes times = SheetTimes.read(all, settings.timeColumn(), nameColumn);
        List<Placement> placements = IntStream.range(0, joined.size())
                .mapToObj(i -> Placement.at(joined.get(i), times.times()[i]))
                .toList();
        checkAgree(all, placements, times.columns().getFirst(), Placement::time);
        // What else the sheet says of a sample without a time does not matter.
        SheetCells sheet = all.with(IntStream.range(0, joined.size())
                .filter(i -> placements.get(i).isTimed())
                .mapToObj(all.entries()::get)
                .toList());
        List<Placement> timed = placements.stream().filter(Placement::isTimed).toList();

        List<Integer> taken = new ArrayList<>(times.columns());
        taken.add(nameColumn);
        if (settings.seriesColumn() != null) {
            taken.addAll(sheet.named(settings.seriesColumn(), "--series-column"));
        }
        SheetSubjects subjects = SheetSubjects.find(sheet, settings, taken);
        List<Placement> labelled = IntStream.range(0, timed.size())
                .mapToObj(i -> subjects.label(timed.get(i), sheet.entries().get(i)))
                .toList();
        subjects.subjects().forEach(column -> checkAgree(sheet, labelled, column, Placement::subject));
        subjects.batches()
                .forEach(column -> checkAgree(
                        sheet,
                        labelled,
                        column,
                        one -> one.batches().get(subjects.batches().indexOf(column))));
        taken.addAll(subjects.subjects());
        taken.addAll(subjects.batches());
        SheetSeries series = SheetSeries.read(sheet, settings.seriesColumn(), labelled, new HashSet<>(taken));

        List<Remark> remarks = new ArrayList<>(earlier);
        List<Placement> settled = Stream.concat(
                        subjects.settle(series, nameColumn, remarks).stream(),
                        placements.stream().filter(one -> !one.isTimed()))
                .distinct()
                .sorted(Comparator.comparingInt(one -> one.column().index()))
                .toList();
        Map<SampleColumn, Long> listings =
                settled.stream().collect(Collectors.groupingBy(Placement::column, Collectors.counting()));
        List<Placement> shared = settled.stream()
                .filter(one -> listings.getOrDefault(one.column(), 0L) > 1)
                .toList();
        if (!shared.isEmpty()) {
            remarks.add(Remark.info("Listed in several series, which share them: " + Placement.names(shared) + "."));
        }
        String source = (nameColumn < 0 ? "the row " : "the sheet's column ")
                + sheet.quoted(times.columns().subList(0, 1))
                + Unit.phrase(times.unit())
                + (series.columns().isEmpty() ? "" : ", and series from " + sheet.quoted(series.columns()));
        return new Draft(settled, source, times.unitOrThatOfLabel(sheet), remarks, times.refusal());
    }

    /** A sample may have a row for each of its sequencing runs or series, but they must say the same about it. */
    private static void checkAgree(
            SheetCells sheet, List<Placement> placed, int column, Function<Placement, Object> said) {
        Map<SampleColumn, Integer> firstEntries = new HashMap<>();
        for (int i = 0; i < placed.size(); i++) {
            Integer first = firstEntries.putIfAbsent(placed.get(i).column(), i);
            if (first != null && !said.apply(placed.get(first)).equals(said.apply(placed.get(i)))) {
                throw sheet.problem(
                        sheet.entries().get(i),
                        column,
                        "the sample " + Words.quote(placed.get(i).column().name())
                                + " is described differently on line "
                                + sheet.entries().get(first).row(column).line());
            }
        }
    }

    /** Names left on one side are failed libraries. Names left on both may be one sample, spelled in two ways. */
    private static List<Remark> unmatched(Rows rows, List<String> unlisted, List<String> absent, boolean isNoneJoined) {
        if (isNoneJoined || (!unlisted.isEmpty() && !absent.isEmpty())) {
            Set<String> both = new LinkedHashSet<>(unlisted);
            both.addAll(absent);
            String hint = both.stream()
                    .filter(name -> both.contains(inR(name)) && !inR(name).equals(name))
                    .findFirst()
                    .map(name -> " (R spells " + Words.quote(name) + " as " + Words.quote(inR(name))
                            + " unless check.names = FALSE)")
                    .orElse("");
            throw rows.problem("names must match exactly, but only the table has " + Words.list(unlisted)
                    + (absent.isEmpty() ? "" : ", and only the sheet has " + Words.list(absent)) + hint
                    + "; correct them, or leave columns out with --columns");
        }
        if (!unlisted.isEmpty()) {
            return List.of(Remark.omission("Left out, as the sheet does not list them: " + Words.list(unlisted) + "."));
        }
        return absent.isEmpty()
                ? List.of()
                : List.of(Remark.warning("the sheet lists samples that the table lacks: " + Words.list(absent) + "."));
    }

    /** As R's make.names has it. */
    private static String inR(String name) {
        return name.replaceFirst("^(?![\\p{L}.])", "X").replaceAll("[^\\p{L}\\d._]", ".");
    }
}
