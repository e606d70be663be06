package org.kmrank.io.design;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.io.InputSettings;
import org.kmrank.io.design.Design.Timed;
import org.kmrank.io.table.Columns.Sample;
import org.kmrank.io.table.Row;
import org.kmrank.io.table.Rows;
import org.kmrank.io.table.TableFile;
import org.kmrank.text.Words;

/**
 * A sample sheet, joined to the table's columns by name.
 *
 * @param samples the columns that the sheet lists, in the table's order
 * @param namesSeries whether the sheet, or the user, has settled the series
 * @param source where the times came from, in words
 */
record SampleSheet(List<Timed> samples, boolean namesSeries, String source, List<Remark> notes) {
    /** Joins the sheet to the wanted samples. Its rows for the table's other samples are passed over. */
    static SampleSheet join(InputSettings.Sheet settings, List<Sample> wanted, List<Sample> all) {
        return TableFile.read(settings.file(), rows -> {
            SheetColumns sheet = SheetColumns.read(rows);
            Set<String> known = names(all);
            int nameColumn = sheet.holding(known);
            Map<String, Row> byName = new HashMap<>();
            for (Row row : sheet.entries()) {
                Row earlier = byName.put(rows.name(row, nameColumn), row);
                if (earlier != null && known.contains(row.text(nameColumn))) {
                    sheet.checkAgree(earlier, row, nameColumn);
                }
            }
            List<Sample> joined = new ArrayList<>();
            List<Row> entries = new ArrayList<>();
            List<String> unlisted = new ArrayList<>();
            Set<Long> used = new HashSet<>();
            for (Sample sample : wanted) {
                Row row = entry(byName, sample);
                if (row == null) {
                    unlisted.add(sample.header());
                } else if (!used.add(row.line())) {
                    throw rows.problem(
                            row, nameColumn, "several columns of the table are named " + Words.quote(sample.header()));
                } else {
                    joined.add(sample);
                    entries.add(row);
                }
            }

            List<String> absent = sheet.entries().stream()
                    .map(row -> rows.name(row, nameColumn))
                    .filter(name -> !name.isEmpty() && !known.contains(name))
                    .toList();
            List<Remark> notes = unmatched(rows, unlisted, absent, joined.isEmpty());
            return describe(sheet.restrictedTo(entries), settings, joined, nameColumn, notes);
        });
    }

    private static SampleSheet describe(
            SheetColumns sheet, InputSettings.Sheet settings, List<Sample> joined, int nameColumn, List<Remark> notes) {
        int timeColumn = sheet.timeColumn(settings.timeColumn(), nameColumn);
        HeaderTimes times = sheet.times(timeColumn);
        List<Integer> seriesColumns = sheet.seriesColumns(
                settings.seriesColumn(), times.times(), Set.copyOf(List.of(nameColumn, timeColumn)));
        List<Timed> samples = new ArrayList<>();
        for (int i = 0; i < joined.size(); i++) {
            double time = times.times()[i] + 0.0;
            String series =
                    Double.isNaN(time) ? "" : sheet.series(sheet.entries().get(i), seriesColumns);
            samples.add(new Timed(joined.get(i), time, series));
        }
        checkSpelling(sheet.rows(), samples);
        Unit unit = times.unit();
        String source = "the sheet's column " + sheet.labels(List.of(timeColumn))
                + (unit == null ? "" : ", in " + unit.label())
                + (seriesColumns.isEmpty() ? "" : ", and series from " + sheet.labels(seriesColumns));
        return new SampleSheet(samples, settings.seriesColumn() != null || !seriesColumns.isEmpty(), source, notes);
    }

    /** Aa and aa may be two genotypes, but a WT that is too short to be a series is a slip for wt. */
    private static void checkSpelling(Rows rows, List<Timed> samples) {
        Map<String, List<Timed>> series = Design.bySeries(samples);
        series.forEach((name, own) -> {
            if (Design.times(own).size() < Series.MIN_TIMES) {
                for (String other : series.keySet()) {
                    if (!other.equals(name) && plain(other).equals(plain(name))) {
                        throw rows.problem("the series " + Words.quote(name) + " and " + Words.quote(other)
                                + " are spelled almost alike; spell them the same, or more differently");
                    }
                }
            }
        });
    }

    private static String plain(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[ ._]", "");
    }

    private static Set<String> names(List<Sample> samples) {
        Set<String> names = samples.stream().map(Sample::header).collect(Collectors.toCollection(HashSet::new));
        samples.stream().map(Sample::title).filter(title -> !title.isEmpty()).forEach(names::add);
        return names;
    }

    private static @Nullable Row entry(Map<String, Row> byName, Sample sample) {
        Row row = byName.get(sample.header());
        return row != null || sample.title().isEmpty() ? row : byName.get(sample.title());
    }

    /** Names left on one side are failed libraries. Names left on both may be one sample, spelled in two ways. */
    private static List<Remark> unmatched(Rows rows, List<String> unlisted, List<String> absent, boolean isNoneJoined) {
        if (isNoneJoined || (!unlisted.isEmpty() && !absent.isEmpty())) {
            throw rows.problem("names must match exactly, but only the table has " + Words.list(unlisted)
                    + (absent.isEmpty() ? "" : ", and only the sheet has " + Words.list(absent))
                    + "; correct them, or leave columns out with --columns");
        }
        if (!unlisted.isEmpty()) {
            return List.of(Remark.omission("Left out, as the sheet does not list them: " + Words.list(unlisted) + "."));
        }
        return absent.isEmpty()
                ? List.of()
                : List.of(Remark.warning("the sheet lists samples that the table lacks: " + Words.list(absent) + "."));
    }
}
