package org.kmrank.report;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.kmrank.connect.ConnectSettings;
import org.kmrank.connect.Edge;
import org.kmrank.connect.Network;
import org.kmrank.connect.Trajectory;
import org.kmrank.data.Experiment;
import org.kmrank.data.Series;
import org.kmrank.io.Content;
import org.kmrank.io.Json;

/** The report of the links between genes. */
public final class NetworkReport {
    /** Of each series, in the network's order. */
    private static final int MOST_EDGES = 5000;

    private NetworkReport() {}

    /** Takes the settings that gave the network, and the product's version, for the methods paragraph. */
    public static Content of(Experiment experiment, ConnectSettings settings, Network network, String version) {
        long numbersOfAPair = experiment.series().stream()
                .mapToLong(series ->
                        2L * (series.course().sampleCount() + series.course().timeCount()))
                .sum();
        long limit = Math.min(MOST_EDGES, Page.MOST_NUMBERS / numbersOfAPair);
        Json data = RunData.of(
                        version,
                        experiment.remarks(),
                        network.remarks(),
                        Methods.of(experiment, settings, network, version))
                .put("pairsTried", network.pairsTried())
                .put("pairsKept", network.edges().size())
                .put("isStandardised", settings.scaling() != ConnectSettings.Scaling.NONE)
                .put(
                        "series",
                        experiment.series().stream()
                                .map(series -> series(series, network, limit))
                                .toList());
        return new Page("network.html", List.of("pair.js", "graph.js", "network.js"), data);
    }

    private static Json series(Series series, Network network, long limit) {
        List<Edge> edges = network.edges().stream()
                .filter(edge -> edge.link().series().equals(series.name()))
                .limit(limit)
                .toList();
        List<Trajectory> trajectories =
                edges.stream().map(edge -> edge.link().trajectory()).toList();
        int count = edges.size();
        int S = series.course().sampleCount();
        int T = series.course().timeCount();
        return RunData.design(series)
                .put(
                        "sources",
                        edges.stream().map(edge -> edge.link().source().gene()).toList())
                .put(
                        "targets",
                        edges.stream().map(edge -> edge.link().target().gene()).toList())
                .put(
                        "figures",
                        new Json()
                                .put(
                                        "statistic",
                                        column(edges, edge -> edge.link().statistic()))
                                .put("drift", column(edges, edge -> edge.link().drift()))
                                .put("p", column(edges, Edge::p))
                                .put("q", column(edges, Edge::q)))
                .put(
                        "x",
                        Packed.rows(count, S, i -> edges.get(i).link().source().values()))
                .put(
                        "y",
                        Packed.rows(count, S, i -> edges.get(i).link().target().values()))
                .put("beta", Packed.rows(count, T, i -> trajectories.get(i).beta()))
                .put("se", Packed.rows(count, T, i -> trajectories.get(i).se()));
    }

    private static byte[] column(List<Edge> edges, ToDoubleFunction<Edge> figure) {
        return Packed.column(edges.stream().mapToDouble(figure).toArray());
    }
}
