package org.kmrank.report;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.connect.ConnectSettings;
import org.kmrank.connect.Edge;
import org.kmrank.connect.Link;
import org.kmrank.connect.Network;
import org.kmrank.connect.Profile;
import org.kmrank.connect.Trajectory;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Series;
import org.kmrank.io.Content;
import org.kmrank.io.Json;

/** The report of the links between genes. Its genes are in the input's order. */
public final class NetworkReport {
    /** Of each series, in the network's order. */
    private static final int MOST_EDGES = 5000;

    private final Network network;
    private final List<String> ids;
    private final Map<String, Integer> rows = new HashMap<>();
    private final long limit;

    private NetworkReport(Experiment experiment, Network network) {
        this.network = network;
        ids = experiment.genes();
        ids.forEach(id -> rows.put(id, rows.size()));
        long numbersOfAPair = experiment.series().stream()
                .mapToLong(series ->
                        2L * (series.course().sampleCount() + series.course().timeCount()))
                .sum();
        limit = Math.min(MOST_EDGES, Page.MOST_NUMBERS / numbersOfAPair);
    }

    /** Takes the settings that gave the network, and the product's version, for the methods paragraph. */
    public static Content of(Experiment experiment, ConnectSettings settings, Network network, String version) {
        NetworkReport report = new NetworkReport(experiment, network);
        long shown = experiment.series().stream()
                .mapToLong(
                        series -> Math.min(report.limit, report.edgesOf(series).count()))
                .sum();
        Json data = RunData.of(
                        Summaries.of(experiment, network, shown),
                        Methods.of(experiment, settings, network, version),
                        experiment,
                        network.remarks(),
                        IntStream.range(0, experiment.genes().size()).toArray())
                .put("isScan", network.scan() != null)
                .put("isStandardised", settings.scaling() != ConnectSettings.Scaling.NONE)
                .put(
                        "series",
                        RunData.controlFirst(experiment)
                                .mapToObj(s -> report.series(experiment.series().get(s)))
                                .toList());
        return new Page(
                List.of("samples.html", "network.html"),
                List.of("search.js", "samples.js", "pair.js", "graph.js", "network.js"),
                data);
    }

    private Stream<Edge> edgesOf(Series series) {
        return network.edges().stream().filter(edge -> edge.link().series().equals(series.name()));
    }

    private static Stream<Profile> genesOf(Stream<Edge> edges) {
        return edges.flatMap(edge -> Stream.of(edge.link().source(), edge.link().target()));
    }

    private int rowOf(Profile gene) {
        return Objects.requireNonNull(rows.get(gene.gene()));
    }

    private Json series(Series series) {
        List<Edge> edges = edgesOf(series).limit(limit).toList();
        List<Link> links = edges.stream().map(Edge::link).toList();
        List<Trajectory> trajectories = links.stream().map(Link::trajectory).toList();
        Network.Scan scan = network.scan();
        Set<String> tried = scan == null
                ? genesOf(edgesOf(series)).map(Profile::gene).collect(Collectors.toSet())
                : scan.genes().getOrDefault(series.name(), Set.of());
        Json outliers = new Json();
        genesOf(edges.stream())
                .filter(gene -> gene.tamedCells() > 0)
                .forEach(gene -> outliers.put(
                        String.valueOf(rowOf(gene)),
                        gene.outliers().entrySet().stream()
                                .map(cell -> new double[] {cell.getKey(), cell.getValue()})
                                .toList()));
        int count = edges.size();
        int S = series.course().sampleCount();
        int T = series.course().timeCount();
        return RunData.design(series)
                .put(
                        "genes",
                        new Json()
                                .put(
                                        "figures",
                                        Figures.inOwnOrder(ids.size())
                                                .word("status", series.statuses(), GeneStatus::reason)
                                                .number("isTried", ids, id -> tried.contains(id) ? 1 : 0)
                                                .json()))
                .put("outliers", outliers)
                .put(
                        "figures",
                        Figures.inOwnOrder(count)
                                .number("source", links, link -> rowOf(link.source()))
                                .number("target", links, link -> rowOf(link.target()))
                                .number("statistic", links, Link::statistic)
                                .number("drift", links, Link::drift)
                                .number("p", edges, Edge::p)
                                .number("q", edges, Edge::q)
                                .json())
                .put(
                        "rows",
                        new Json()
                                .put(
                                        "x",
                                        Packed.rows(
                                                count,
                                                S,
                                                i -> links.get(i).source().values()))
                                .put(
                                        "y",
                                        Packed.rows(
                                                count,
                                                S,
                                                i -> links.get(i).target().values()))
                                .put(
                                        "beta",
                                        Packed.rows(
                                                count,
                                                T,
                                                i -> trajectories.get(i).beta()))
                                .put(
                                        "se",
                                        Packed.rows(
                                                count,
                                                T,
                                                i -> trajectories.get(i).se())));
    }
}
