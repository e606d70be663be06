package org.kmrank.io.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.io.table.Columns;
import org.kmrank.io.table.Header;
import org.kmrank.io.table.Row;
import org.kmrank.io.table.Rows;
import org.kmrank.io.table.SampleColumn;
import org.kmrank.text.Words;

/** The design as the top of the table gives it, with no sheet. */
record HeaderDesign(Rows rows, Header header, List<SampleColumn> samples) {
    private static final Pattern REPLICATE_LIKE = Pattern.compile("(?i)((?<!\\d)\\d|(?<!\\p{L})([a-e]|i{2,3}|i))$");
    private static final Pattern MEASURE =
            Pattern.compile("(?i)(?<![a-z])(lfq|intensity|ibaq|counts?|[ct]pm|[fr]pkm)(?![a-z])");

    /** Times from a row of them, or from the headers, or else from what a GEO or GCT file says of its samples. */
    Draft read() {
        if (header.traits().stream()
                .anyMatch(row -> Header.TIME_LABEL.matcher(row.text(0)).matches())) {
            Draft described = SampleSheet.ofRows(rows, header.traits(), samples);
            return new Draft(
                    splitByLetters(described.placements()),
                    described.source(),
                    described.unit(),
                    described.remarks(),
                    described.refusal());
        }
        checkNoRowIsIgnored();
        HeaderTimes read = HeaderTimes.of(each(SampleColumn::header));
        String doubt = read.doubt();
        if (doubt == null) {
            return draft(read, "the headers");
        }
        HeaderTimes titled = HeaderTimes.of(each(SampleColumn::title));
        if (isUsable(titled)) {
            return draft(titled, "the sample titles");
        }
        HeaderTimes described = HeaderTimes.of(each(sample -> letters(sample) + " " + traits(sample)));
        if (isUsable(described)) {
            return draft(described, "the rows that describe the samples");
        }
        boolean isTransposed = header.row().texts().stream()
                .anyMatch(name -> Header.TIME_LABEL.matcher(name).matches()
                        && !Columns.shape(name).contains("0"));
        throw rows.problem(
                header.row().line(),
                isTransposed
                        ? "the times seem to run down a column, but the table needs a row for each gene and a "
                                + "column for each sample"
                        : doubt + "; give the times with --times or --samples");
    }

    Draft withTimes(double[] times) {
        if (times.length != samples.size()) {
            throw rows.problem("--times gives " + Words.count(times.length, "time") + " for "
                    + Words.count(samples.size(), "sample column") + " (" + Words.list(each(SampleColumn::header))
                    + "); give one for each, or choose columns with --columns");
        }
        checkNoRowIsIgnored();
        List<Placement> timed = IntStream.range(0, times.length)
                .mapToObj(i -> Placement.at(samples.get(i), times[i]))
                .toList();
        return new Draft(splitByLetters(splitByHeaders(timed)), "--times", null, List.of(), null);
    }

    private void checkNoRowIsIgnored() {
        for (Row row : header.format().isEmpty() ? header.traits() : List.<Row>of()) {
            if (!Header.TIME_LABEL.matcher(row.text(0)).matches()) {
                throw rows.problem(
                        row.line(),
                        "the row " + Words.quote(row.text(0)) + " holds no numbers, so seems to describe the samples; "
                                + "delete it, or give the design with --samples");
            }
        }
    }

    /** Free text is relied on only if it gives most samples a time. */
    private static boolean isUsable(HeaderTimes read) {
        double[] times = Arrays.stream(read.times()).filter(Double::isFinite).toArray();
        return read.doubt() == null
                && 2 * times.length > read.times().length
                && Series.isLongEnough((int) Arrays.stream(times).distinct().count(), times.length);
    }

    private Draft draft(HeaderTimes read, String source) {
        List<Placement> placements = IntStream.range(0, samples.size())
                .mapToObj(i -> Placement.at(samples.get(i), read.times()[i])
                        .in(read.series().get(i)))
                .toList();
        List<String> series = List.copyOf(Placement.bySeries(placements).keySet());
        List<String> measures = series.stream()
                .flatMap(name -> MEASURE.matcher(name).results())
                .map(match -> match.group().toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
        if (measures.size() > 1
                && series.stream()
                                .map(name ->
                                        MEASURE.matcher(name).replaceAll("").replace("_", ""))
                                .distinct()
                                .count()
                        < series.size()) {
            throw rows.problem(
                    header.row().line(),
                    "the same samples are there in several measures (" + Words.list(measures)
                            + "); choose one with --columns");
        }
        List<Remark> remarks = new ArrayList<>(read.notes());
        // WT1 and WT2 may be two cultures or two strains, and joining strains would hide their responses.
        series.stream()
                .collect(Collectors.groupingBy(
                        name -> REPLICATE_LIKE.matcher(name).replaceFirst(""), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(alike -> alike.size() > 1)
                .findFirst()
                .ifPresent(
                        alike -> remarks.add(
                                Remark.warning(
                                        Words.list(alike) + " were kept apart as series. If they "
                                                + "are replicates or subjects, say so in a sheet for --samples, which check --write-sheet starts.")));
        return new Draft(placements, source + Unit.phrase(read.unit()), read.unit(), remarks, null);
    }

    /** WT1 to WT6 and KO1 to KO6, given the same times, are two series though their numbers are no times. */
    private List<Placement> splitByLetters(List<Placement> given) {
        List<Placement> split =
                given.stream().map(one -> one.in(letters(one.column()))).toList();
        Map<String, List<Placement>> groups = Placement.bySeries(split);
        boolean isSplit = Placement.bySeries(given).size() == 1
                && groups.size() > 1
                && !groups.containsKey("")
                && groups.values().stream().map(Placement::times).distinct().count() == 1
                && HeaderTimes.of(each(SampleColumn::header)).doubt() != null;
        return isSplit ? split : given;
    }

    static List<Placement> splitByHeaders(List<Placement> given) {
        return splitByNames(
                given,
                given.stream()
                        .map(Placement::column)
                        .map(sample -> sample.title().isEmpty() ? sample.header() : sample.title())
                        .toList());
    }

    /** Times given from outside do not join wt_0 and mut_0, unless they put one series after the other. */
    static List<Placement> splitByNames(List<Placement> given, List<String> names) {
        HeaderTimes read = HeaderTimes.of(names);
        List<Placement> split = IntStream.range(0, given.size())
                .mapToObj(i -> given.get(i).in(read.series().get(i)))
                .toList();
        List<List<Double>> spans = Placement.spans(
                split.stream().filter(one -> !one.series().isEmpty()).toList());
        return read.doubt() == null
                        && Placement.overlap(spans)
                        && spans.stream().anyMatch(span -> span.size() > 1)
                ? split.stream()
                        .map(one -> one.series().isEmpty() ? one.in("other") : one)
                        .toList()
                : given;
    }

    private String traits(SampleColumn sample) {
        return header.traits().stream()
                .map(row -> (row.text(0).startsWith("!") ? "" : row.text(0) + " ") + row.text(sample.index()))
                .collect(Collectors.joining(", "));
    }

    private static String letters(SampleColumn sample) {
        return sample.header().replaceAll("\\P{L}+", " ").strip().replace(' ', '_');
    }

    private List<String> each(Function<SampleColumn, String> text) {
        return samples.stream().map(text).toList();
    }
}
