package org.kmrank.io.design;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Remark;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.TimeGrid;
import org.kmrank.io.design.Design.Timed;
import org.kmrank.io.table.Columns;
import org.kmrank.io.table.GeneRows;
import org.kmrank.io.table.Header;
import org.kmrank.io.table.Rows;
import org.kmrank.prepare.Preparation;
import org.kmrank.text.Words;

/** Collects the series of an input, and says in words how they were read. */
final class Summary {
    /** Samples of unnormalised intensities or counts differ by more; replicates of normalised ones by far less. */
    private static final double NOTABLE_LEVEL_RATIO = 2;

    private final List<Series> series = new ArrayList<>();
    private final List<List<Timed>> samples = new ArrayList<>();
    private final List<String> lines = new ArrayList<>();
    private final List<Remark> notes = new ArrayList<>();

    Summary(Rows rows, Header header, Columns columns, Design design, GeneRows genes) {
        int used = design.series().values().stream().mapToInt(List::size).sum();
        lines.add("Read " + rows.name() + " (" + (header.format().isEmpty() ? "" : header.format() + ", ") + rows.form()
                + (genes.hasDecimalCommas() ? ", decimal commas" : "") + "): "
                + Words.count(genes.values().rowCount(), "gene") + ", " + used
                + (used == columns.samples().size()
                        ? ""
                        : " of " + columns.samples().size()) + " samples, "
                + design.series().size() + " series; times from " + design.source() + ".");
        if (header.skipped() > 0) {
            notes.add(Remark.info("Skipped " + Words.count(header.skipped(), "line") + " above the header."));
        }
        if (columns.id() > 0) {
            notes.add(Remark.info("Gene ids are from column " + (columns.id() + 1) + "."));
        }
        if (!columns.annotations().isEmpty()) {
            notes.add(Remark.info("Passed over, as descriptions of genes: " + Words.list(columns.annotations()) + "."));
        }
        notes.addAll(design.notes());
        notes.addAll(genes.notes());
    }

    void add(Preparation prepared, List<Timed> own) {
        Series added = prepared.series();
        TimeGrid grid = TimeGrid.of(added.course().sampling());
        series.add(added);
        samples.add(own);
        lines.add(title(added) + ": " + times(added.course().sampling()) + "; " + transform(prepared) + "; "
                + genes(added) + ".");
        String where = added.name().isEmpty() ? "" : " in series " + Words.excerpt(added.name());
        if (grid.isRounded()) {
            notes.add(Remark.info("The gaps between times" + where + " were rounded to whole steps of "
                    + Words.number(grid.step()) + "."));
        }
        if (!prepared.failedSamples().isEmpty()) {
            notes.add(Remark.warning("treated as missing" + where + ", with under a twentieth of the usual reads: "
                    + Words.list(prepared.failedSamples().stream()
                            .map(sample -> own.get(sample).sample().header())
                            .toList())
                    + "."));
        }
        if (prepared.levelRatio() > NOTABLE_LEVEL_RATIO) {
            notes.add(Remark.warning("the samples" + where + " differ "
                    + Words.number(Math.rint(10 * prepared.levelRatio()) / 10)
                    + "-fold in overall level; if that is library size, use --transform counts."));
        }
    }

    void note(Remark note) {
        notes.add(note);
    }

    Experiment experiment() {
        List<Remark> summary = new ArrayList<>(lines.stream().map(Remark::info).toList());
        summary.addAll(notes);
        return new Experiment(series, summary);
    }

    List<String> details() {
        List<String> details = new ArrayList<>();
        for (int i = 0; i < series.size(); i++) {
            details.add("");
            details.add(title(series.get(i)));
            Map<Double, List<String>> headers = new TreeMap<>();
            for (Timed timed : samples.get(i)) {
                headers.computeIfAbsent(timed.time(), _ -> new ArrayList<>())
                        .add(timed.sample().header());
            }
            headers.forEach((time, own) -> {
                Collections.sort(own);
                details.add("  time " + Words.number(time) + ": " + String.join(", ", own));
            });
            setAside(series.get(i))
                    .forEach((status, genes) -> details.add("  " + status.label() + ": " + Words.list(genes)));
        }
        return details;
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

    private static String transform(Preparation prepared) {
        return switch (prepared.transform()) {
            case AUTO, NONE -> "transform none";
            case LOG2 ->
                "transform log2"
                        + (prepared.floored() == 0
                                ? ""
                                : " (" + Words.count(prepared.floored(), "value")
                                        + " at or below zero raised to a floor of " + Words.number(prepared.floor())
                                        + ")");
            case COUNTS -> "transform counts (library size normalised, then log2)";
        };
    }

    private static String genes(Series series) {
        Map<GeneStatus, List<String>> setAside = setAside(series);
        int count = setAside.values().stream().mapToInt(List::size).sum();
        return count == 0
                ? "no gene set aside"
                : Words.count(count, "gene") + " set aside ("
                        + setAside.entrySet().stream()
                                .map(entry -> entry.getValue().size() + " "
                                        + entry.getKey().label())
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
