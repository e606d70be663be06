package org.kmrank.io.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.io.InputSettings;
import org.kmrank.io.table.Columns;
import org.kmrank.io.table.Columns.Sample;
import org.kmrank.io.table.Header;
import org.kmrank.io.table.Limits;
import org.kmrank.io.table.Rows;
import org.kmrank.prepare.RawTable;
import org.kmrank.text.Words;

/**
 * Which columns make which series, and when each was sampled.
 *
 * @param series by name, each with enough times to be analysed
 * @param source where the times came from, in words
 */
record Design(Map<String, List<Timed>> series, String source, List<Remark> notes) {
    /** A sample with its time, NaN if it has none, and the name of its series. */
    record Timed(Sample sample, double time, String series) {}

    private static final Pattern REPLICATE_LIKE = Pattern.compile("(?i)((?<!\\d)\\d|(?<!\\p{L})([a-e]|i{2,3}|i))$");

    static Design of(Rows rows, Header header, Columns columns, InputSettings settings) {
        List<Sample> samples = select(rows, columns.samples(), settings.columns());
        if (samples.size() > Limits.SAMPLES) {
            throw rows.problem("its " + samples.size() + " samples pass the limit of " + Limits.SAMPLES
                    + "; choose some with --columns");
        }
        String times = settings.times();
        InputSettings.Sheet sheet = settings.sheet();
        if (times != null && sheet != null) {
            throw new InputException("--times and --samples both give the times; use one of them.");
        }
        if (sheet != null) {
            SampleSheet joined = SampleSheet.join(sheet, samples, columns.samples());
            List<Timed> timed = joined.namesSeries() ? joined.samples() : splitByHeaders(joined.samples());
            return group(rows, timed, joined.source(), joined.notes());
        }
        return times != null ? listed(rows, samples, TimeList.parse(times)) : named(rows, header, samples);
    }

    /** What is known of the columns in use, by their place in the table. */
    SortedMap<Integer, RawTable.Column> columns() {
        SortedMap<Integer, RawTable.Column> columns = new TreeMap<>();
        series.values().stream()
                .flatMap(List::stream)
                .forEach(timed -> columns.put(
                        timed.sample.column(),
                        new RawTable.Column(
                                new org.kmrank.data.Sample(timed.sample.header(), timed.time, "", "", List.of()),
                                List.of(timed.series),
                                "")));
        return columns;
    }

    private static List<Sample> select(Rows rows, List<Sample> samples, @Nullable String regex) {
        if (regex == null) {
            return samples;
        }
        Pattern wanted;
        try {
            wanted = Pattern.compile(regex);
        } catch (PatternSyntaxException problem) {
            throw new InputException(
                    "--columns: " + Words.quote(regex) + " is no regular expression (" + problem.getDescription()
                            + ").",
                    problem);
        }
        List<Sample> selected = samples.stream()
                .filter(sample -> wanted.matcher(sample.header()).find()
                        || (!sample.title().isEmpty()
                                && wanted.matcher(sample.title()).find()))
                .toList();
        if (selected.isEmpty()) {
            throw rows.problem("--columns " + Words.quote(regex) + " matches none of the sample columns, which are "
                    + Words.list(each(samples, Sample::header)));
        }
        return selected;
    }

    /** Times from the headers or, failing that, from what else the file says about its samples. */
    private static Design named(Rows rows, Header header, List<Sample> samples) {
        HeaderTimes read = HeaderTimes.of(each(samples, Sample::header));
        String doubt = read.doubt();
        if (doubt == null) {
            return named(rows, samples, read, "the headers");
        }
        if (header.titles() != null) {
            HeaderTimes titled = HeaderTimes.of(each(samples, Sample::title));
            if (isUsable(titled)) {
                return named(rows, samples, titled, "the sample titles");
            }
        }
        if (!header.traits().isEmpty()) {
            HeaderTimes described = HeaderTimes.of(each(samples, sample -> letters(sample) + " " + sample.traits()));
            if (isUsable(described)) {
                return named(rows, samples, described, "the rows that describe the samples");
            }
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

    /** Free text is relied on only if it gives most samples a time. */
    private static boolean isUsable(HeaderTimes read) {
        double[] times = Arrays.stream(read.times()).filter(Double::isFinite).toArray();
        return read.doubt() == null
                && 2 * times.length > read.times().length
                && Arrays.stream(times).distinct().count() >= Series.MIN_TIMES;
    }

    private static Design named(Rows rows, List<Sample> samples, HeaderTimes read, String source) {
        Unit unit = read.unit();
        Design design = group(
                rows,
                timed(samples, read.times(), read.series()),
                source + (unit == null ? "" : ", in " + unit.label()),
                read.notes());
        return design.withAdvice(samples.size());
    }

    /** Says how to get the other reading, where names alone may have been misunderstood. */
    private Design withAdvice(int sampleCount) {
        List<Remark> advised = new ArrayList<>(notes);
        List<Timed> used = series.values().stream().flatMap(List::stream).toList();
        boolean lacksBaseline = times(used).getFirst() > 0;
        if (lacksBaseline && used.size() < sampleCount) {
            advised.add(Remark.info(
                    "To use a sample that was left out, such as an untreated control, give it a time and a series "
                            + "with --samples."));
        }
        // WT1 and WT2 may be two cultures or two strains, and joining strains would hide their responses.
        series.keySet().stream()
                .collect(Collectors.groupingBy(
                        name -> REPLICATE_LIKE.matcher(name).replaceFirst(""), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(alike -> alike.size() > 1)
                .findFirst()
                .ifPresent(alike ->
                        advised.add(Remark.warning("" + Words.list(alike) + " were kept apart as series. If they "
                                + "are replicates, give --samples a sheet that has them in one series, or add --series-column "
                                + "none to a sheet of names and times.")));
        return new Design(series, source, advised);
    }

    private static Design listed(Rows rows, List<Sample> samples, double[] times) {
        if (times.length != samples.size()) {
            throw rows.problem("--times gives " + Words.count(times.length, "time") + " for "
                    + Words.count(samples.size(), "sample column") + " (" + Words.list(each(samples, Sample::header))
                    + "); give one for each, or choose columns with --columns");
        }
        List<Timed> timed = splitByHeaders(timed(samples, times, Collections.nCopies(times.length, "")));
        if (bySeries(timed).size() == 1) {
            // WT1 to WT6 and KO1 to KO6, given the same times, are two series though their numbers are no times.
            List<Timed> byLetters = timed(samples, times, each(samples, Design::letters));
            Map<String, List<Timed>> groups = bySeries(byLetters);
            if (groups.size() > 1
                    && !groups.containsKey("")
                    && groups.values().stream().map(Design::times).distinct().count() == 1
                    && HeaderTimes.of(each(samples, Sample::header)).doubt() != null) {
                timed = byLetters;
            }
        }
        return group(rows, timed, "--times", List.of());
    }

    /** Times given from outside do not join wt_0 and mut_0, unless they put one series after the other. */
    private static List<Timed> splitByHeaders(List<Timed> given) {
        List<Sample> samples = given.stream().map(Timed::sample).toList();
        HeaderTimes read =
                HeaderTimes.of(each(samples, sample -> sample.title().isEmpty() ? sample.header() : sample.title()));
        List<Timed> split =
                timed(samples, given.stream().mapToDouble(Timed::time).toArray(), read.series());
        List<List<Double>> spans = bySeries(split).entrySet().stream()
                .filter(series -> !series.getKey().isEmpty())
                .map(series -> times(series.getValue()))
                .sorted(Comparator.comparing(List::getFirst))
                .toList();
        boolean overlap = IntStream.range(1, spans.size())
                .anyMatch(i -> spans.get(i).getFirst() <= spans.get(i - 1).getLast());
        boolean isSplit =
                read.doubt() == null && overlap && spans.stream().anyMatch(span -> span.size() >= Series.MIN_TIMES);
        return isSplit
                ? split.stream()
                        .map(timed -> timed.series.isEmpty() ? new Timed(timed.sample, timed.time, "other") : timed)
                        .toList()
                : given;
    }

    private static Design group(Rows rows, List<Timed> samples, String source, List<Remark> earlierNotes) {
        List<Remark> notes = new ArrayList<>(earlierNotes);
        List<String> untimed = samples.stream()
                .filter(timed -> Double.isNaN(timed.time))
                .map(timed -> timed.sample.header())
                .toList();
        if (!untimed.isEmpty()) {
            notes.add(Remark.omission("Left out, as part of no time course: " + Words.list(untimed) + "."));
        }
        Map<String, List<Timed>> series = new TreeMap<>();
        int mostTimes = 0;
        for (Map.Entry<String, List<Timed>> group : bySeries(samples).entrySet()) {
            int timeCount = times(group.getValue()).size();
            mostTimes = Math.max(mostTimes, timeCount);
            if (Series.isLongEnough(timeCount, group.getValue().size())) {
                series.put(group.getKey(), group.getValue());
            } else {
                notes.add(Remark.omission("Left out, with " + Words.count(timeCount, "time") + " where a series needs "
                        + Series.MIN_TIMES + ": "
                        + Words.list(group.getValue().stream()
                                .map(timed -> timed.sample.header())
                                .toList())
                        + "."));
            }
        }
        if (series.isEmpty()) {
            throw rows.problem((bySeries(samples).size() > 1 ? "the longest series" : "the time course") + " has "
                    + Words.count(mostTimes, "distinct time") + " (from " + source + "), and " + Series.TIMES_NEEDED);
        }
        return new Design(series, source, notes);
    }

    static Map<String, List<Timed>> bySeries(List<Timed> samples) {
        return samples.stream()
                .filter(timed -> !Double.isNaN(timed.time))
                .collect(Collectors.groupingBy(Timed::series, TreeMap::new, Collectors.toList()));
    }

    /** The distinct times, ascending. */
    static List<Double> times(List<Timed> samples) {
        return samples.stream().map(Timed::time).distinct().sorted().toList();
    }

    private static List<Timed> timed(List<Sample> samples, double[] times, List<String> series) {
        // Adding zero turns -0.0 into 0.0.
        return IntStream.range(0, times.length)
                .mapToObj(i -> new Timed(samples.get(i), times[i] + 0.0, series.get(i)))
                .toList();
    }

    private static String letters(Sample sample) {
        return sample.header().replaceAll("\\P{L}+", " ").strip().replace(' ', '_');
    }

    private static List<String> each(List<Sample> samples, Function<Sample, String> text) {
        return samples.stream().map(text).toList();
    }
}
