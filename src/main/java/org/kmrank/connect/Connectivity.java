package org.kmrank.connect;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.Workers;
import org.kmrank.stats.FalseDiscovery;
import org.kmrank.text.Words;

/**
 * Fits and tests the links between genes. Each series is fitted by itself.
 *
 * @param progress told the share of the work that is done, on the calling thread; it may throw to cancel the work
 */
public record Connectivity(ConnectSettings settings, Backend backend, Workers workers, DoubleConsumer progress) {
    public static final int MAX_TOP = 1_000_000;
    public static final int MAX_SAMPLES = 2_000;

    private static final int PAIRS_PER_STEP = 256;
    /** Of a scan, its nulls included. */
    private static final double FLOPS_PER_PAIR_AND_SAMPLE = 60;

    public Connectivity(ConnectSettings settings, Backend backend, Workers workers) {
        this(settings, backend, workers, _ -> {});
    }

    /** Roughly the work of {@link #scan}, for choosing a back end. */
    public static double scanFlops(Experiment experiment, int geneCount) {
        int samples = experiment.series().stream()
                .mapToInt(series -> series.course().sampleCount())
                .sum();
        return FLOPS_PER_PAIR_AND_SAMPLE * samples * geneCount * geneCount;
    }

    /** Refuses at once the names and sizes that {@link #pairs} would. */
    public static void checkPairs(Experiment experiment, List<GenePair> pairs) {
        checkSize(experiment);
        rowsOf(pairs, new GeneFinder(experiment.genes(), experiment.names()));
    }

    /** Refuses at once the settings and sizes that {@link #scan} would. */
    public static void checkScan(Experiment experiment, List<String> names, int top, ConnectSettings settings) {
        checkSize(experiment);
        if (settings.drift().orElse(1) == 0) {
            throw new InputException("--drift 0 makes every link constant, which leaves --all nothing to rank.");
        }
        checkTop(top, (long) names.size() * (names.size() - 1));
    }

    private static void checkTop(int top, long pairCount) {
        if (top < 1 || (top > MAX_TOP && pairCount > MAX_TOP)) {
            throw new InputException("--top must be from 1 to " + MAX_TOP + ", not " + top + ".");
        }
    }

    /**
     * The given pairs in their order, once for each series. A pair's p does not depend on which others are asked for.
     *
     * @throws InputException if a name is unknown or ambiguous, or no pair can be fitted
     */
    public Network pairs(Experiment experiment, List<GenePair> pairs) {
        checkSize(experiment);
        List<int[]> rows = rowsOf(pairs, new GeneFinder(experiment.genes(), experiment.names()));
        GeneRemarks remarks = new GeneRemarks(settings.scaling());
        experiment.series().forEach(remarks::onLevels);
        List<Edge> edges = new ArrayList<>();
        for (Series series : experiment.series()) {
            LinkFitter fitter = new LinkFitter(series, settings.drift());
            List<Profile> genes = Profile.of(
                    series, IntStream.range(0, experiment.genes().size()).toArray(), settings.scaling(), workers);
            PairNull test = new PairNull(
                    fitter, SampleSpreads.of(genes, series.course().sampling(), workers), backend, settings);
            for (int from = 0; from < rows.size(); from += PAIRS_PER_STEP) {
                edges.addAll(workers.map(rows.subList(from, Math.min(rows.size(), from + PAIRS_PER_STEP)), pair -> {
                    Link link = fitter.fit(genes.get(pair[0]), genes.get(pair[1]));
                    return new Edge(link, test.p(link), Double.NaN);
                }));
                progress.accept((double) edges.size()
                        / rows.size()
                        / experiment.series().size());
            }
            remarks.onPairs(edges.subList(edges.size() - rows.size(), edges.size()));
        }
        long fitted = edges.stream().filter(edge -> edge.link().isFitted()).count();
        if (fitted == 0) {
            throw new InputException(GeneRemarks.unfitted(edges));
        }
        return new Network(withQ(edges, fitted), fitted, remarks.all(), null);
    }

    /** {@link #scan(Experiment, List, int)} of every gene. */
    public Network scan(Experiment experiment, int top) {
        return scan(experiment, experiment.genes(), top);
    }

    /**
     * Tries every ordered pair of some genes, and keeps those whose link changes most: the top ones of each series,
     * best first. A name takes every gene that it matches, and those that match none are listed in the remarks.
     *
     * @throws InputException if no series has two usable genes among them
     */
    public Network scan(Experiment experiment, List<String> names, int top) {
        checkScan(experiment, names, top, settings);
        // A scan has hundreds of batches, which must not each start the threads.
        return workers.attend(
                (_, done, total) -> progress.accept((double) done / total),
                monitor -> scan(experiment, names, top, monitor));
    }

    private Network scan(Experiment experiment, List<String> names, int top, Monitor monitor) {
        GeneRemarks remarks = new GeneRemarks(settings.scaling());
        experiment.series().forEach(remarks::onLevels);
        int[] rows = names.equals(experiment.genes())
                ? IntStream.range(0, names.size()).toArray()
                : rowsOf(names, new GeneFinder(experiment.genes(), experiment.names()), remarks);
        List<SeriesScan> scans = experiment.series().stream()
                .map(series -> SeriesScan.of(series, rows, settings, remarks, workers))
                .filter(scan -> scan.pairCount() > 0)
                .toList();
        long pairsTried = scans.stream().mapToLong(SeriesScan::pairCount).sum();
        if (pairsTried == 0) {
            throw new InputException(
                    "Fewer than two of the genes can be scanned. " + String.join(" ", Remark.sentences(remarks.all())));
        }
        checkTop(top, pairsTried);

        Scanning scanning = new Scanning(
                backend, scans.stream().mapToLong(SeriesScan::pairsScanned).sum(), monitor);
        List<Edge> edges = new ArrayList<>();
        for (SeriesScan scan : scans) {
            edges.addAll(scan.best(top, scanning, workers));
        }
        Map<String, Set<String>> scanned = scans.stream()
                .collect(Collectors.toMap(
                        scan -> scan.series().name(),
                        scan -> scan.genes().stream().map(Profile::gene).collect(Collectors.toSet())));
        return new Network(withQ(edges, pairsTried), pairsTried, remarks.all(), new Network.Scan(rows.length, scanned));
    }

    private static List<int[]> rowsOf(List<GenePair> pairs, GeneFinder finder) {
        if (pairs.isEmpty()) {
            throw new InputException("No pair of genes was given.");
        }
        List<int[]> rows = new ArrayList<>();
        for (GenePair pair : pairs) {
            rows.add(new int[] {finder.find(pair.source()), finder.find(pair.target())});
            if (rows.getLast()[0] == rows.getLast()[1]) {
                throw new InputException("A pair needs two genes, but "
                        + GeneFinder.list(List.of(pair.source(), pair.target())) + " are one.");
            }
        }
        return rows;
    }

    private static int[] rowsOf(List<String> names, GeneFinder finder, GeneRemarks remarks) {
        remarks.onUnknown(
                names.stream().filter(name -> finder.matches(name).isEmpty()).toList());
        return names.stream()
                .flatMap(name -> finder.matches(name).stream())
                .mapToInt(Integer::intValue)
                .distinct()
                .sorted()
                .toArray();
    }

    private static void checkSize(Experiment experiment) {
        for (Series series : experiment.series()) {
            if (series.course().sampleCount() > MAX_SAMPLES) {
                throw new InputException("Links can be fitted over at most %d samples of a series, not %d."
                        .formatted(MAX_SAMPLES, series.course().sampleCount()));
            }
            int levels = new GroupLevels(series.course().sampling()).degrees();
            if (series.course().sampleCount() < PairScan.MIN_SHARED + levels) {
                throw new InputException("%s has %s, and a link needs at least %d%s."
                        .formatted(
                                series.name().isEmpty() ? "The time course" : "Series " + series.name(),
                                Words.count(series.course().sampleCount(), "sample"),
                                PairScan.MIN_SHARED + levels,
                                levels > 0 ? " beside these subjects and batches" : ""));
            }
        }
    }

    private static List<Edge> withQ(List<Edge> edges, long pairsTried) {
        double[] q = FalseDiscovery.q(edges.stream().mapToDouble(Edge::p).toArray(), pairsTried);
        return IntStream.range(0, q.length)
                .mapToObj(i -> new Edge(edges.get(i).link(), edges.get(i).p(), q[i]))
                .toList();
    }
}
