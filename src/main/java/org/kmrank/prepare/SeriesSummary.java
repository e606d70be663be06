package org.kmrank.prepare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Remark;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.TimeGrid;
import org.kmrank.text.Words;

/** Says in words what a series holds. */
public final class SeriesSummary {
    private SeriesSummary() {}

    static Remark of(Series series, String transform) {
        Sampling sampling = series.course().sampling();
        return Remark.info(title(series) + ": " + times(sampling) + subjects(sampling) + "; transform " + transform
                + "; " + genes(series) + ".");
    }

    static Optional<Remark> onRounding(Series series) {
        TimeGrid grid = TimeGrid.of(series.course().sampling());
        String rounded = "The gaps between times were rounded to whole steps of " + Words.number(grid.step()) + ".";
        return grid.isRounded() ? Optional.of(Remark.info(rounded).about(series.name())) : Optional.empty();
    }

    /** Lines that list what the summary only counts: each time's samples, and the genes set aside. */
    public static List<String> details(Series series) {
        List<String> details = new ArrayList<>(List.of("", title(series)));
        series.course().sampling().samples().stream()
                .sorted(Comparator.comparing(Sample::name))
                .collect(Collectors.groupingBy(
                        Sample::time,
                        TreeMap::new,
                        Collectors.mapping(SeriesSummary::labelled, Collectors.joining(", "))))
                .forEach((time, names) -> details.add("  time " + Words.number(time) + ": " + names));
        setAside(series).forEach((status, genes) -> details.add("  " + status.label() + ": " + Words.list(genes)));
        return details;
    }

    private static String labelled(Sample sample) {
        String labels = Stream.concat(Stream.of(sample.subject()), sample.batches().stream())
                .filter(label -> !label.isEmpty())
                .collect(Collectors.joining(", "));
        return labels.isEmpty() ? sample.name() : sample.name() + " (" + labels + ")";
    }

    private static String subjects(Sampling sampling) {
        long count = sampling.samples().stream()
                .map(Sample::subject)
                .filter(subject -> !subject.isEmpty())
                .distinct()
                .count();
        return count == 0 ? "" : ", " + Words.count(count, "subject");
    }

    private static String title(Series series) {
        return series.name().isEmpty() ? "Time course" : "Series " + Words.excerpt(series.name());
    }

    private static String times(Sampling sampling) {
        IntSummaryStatistics replicates = IntStream.range(0, sampling.timeCount())
                .map(sampling::replicates)
                .summaryStatistics();
        String range = replicates.getMin() == replicates.getMax() ? "" : replicates.getMin() + " to ";
        return sampling.timeCount() + " times from " + Words.number(sampling.time(0)) + " to "
                + Words.number(sampling.time(sampling.timeCount() - 1)) + ", "
                + (sampling.isReplicated() ? range + replicates.getMax() : "no") + " replicates";
    }

    private static String genes(Series series) {
        Map<GeneStatus, List<String>> setAside = setAside(series);
        int count = setAside.values().stream().mapToInt(List::size).sum();
        return count == 0
                ? "no gene set aside"
                : Words.count(count, "gene") + " set aside ("
                        + setAside.entrySet().stream()
                                .map(entry -> entry.getKey().reason() + ": "
                                        + entry.getValue().size())
                                .collect(Collectors.joining(", "))
                        + ")";
    }

    private static Map<GeneStatus, List<String>> setAside(Series series) {
        Map<GeneStatus, List<String>> setAside = new EnumMap<>(GeneStatus.class);
        for (int gene = 0; gene < series.statuses().size(); gene++) {
            GeneStatus status = series.statuses().get(gene);
            if (status != GeneStatus.OK) {
                setAside.computeIfAbsent(status, _ -> new ArrayList<>())
                        .add(series.course().genes().get(gene));
            }
        }
        return setAside;
    }
}
