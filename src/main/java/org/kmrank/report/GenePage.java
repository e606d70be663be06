package org.kmrank.report;

import java.util.List;
import java.util.stream.Stream;
import org.kmrank.cluster.Cluster;
import org.kmrank.cluster.Clusters;
import org.kmrank.data.Experiment;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.io.Json;
import org.kmrank.quality.Quality;

/** What the reports of a ranking and of a comparison share. Every list of genes in them is in the ranking's order. */
final class GenePage {
    private static final List<String> SECTIONS = List.of("samples.html", "ranking.html");
    private static final List<String> SCRIPTS = List.of(
            "search.js",
            "samples.js",
            "quality.js",
            "genes.js",
            "gene.js",
            "clusters.js",
            "heatmap.js",
            "regulators.js",
            "checks.js",
            "ranking.js");

    /** The cells of more samples would be smaller than a pixel. */
    private static final int MOST_CORRELATED = 300;

    private final int[] order;
    /** How many of the top genes have their time courses in the page. */
    private final int drawn;

    /** Takes the rows of the input, best first, and how many numbers the page may draw. */
    GenePage(Experiment experiment, int[] order, long mostNumbers) {
        this.order = order;
        long numbersOfAGene = experiment.series().stream()
                .map(Series::course)
                .mapToLong(course -> course.sampleCount() + 2L * course.timeCount())
                .sum();
        drawn = (int) Math.min(order.length, mostNumbers / numbersOfAGene);
    }

    Figures figures() {
        return new Figures(order);
    }

    /** A figure for a row of the input and the index of a time or sample. */
    interface OverTime {
        double at(int row, int t);
    }

    /** Each gene's curve and its standard errors. */
    Json curves(int timeCount, OverTime fitted, OverTime se) {
        return new Json().put("fitted", rows(timeCount, fitted)).put("se", rows(timeCount, se));
    }

    /** A series with its observations, beside the curves that it may have. */
    Json series(Series series, Json curves) {
        TimeCourse course = series.course();
        return RunData.design(series).put("rows", curves.put("observed", rows(course.sampleCount(), course::value)));
    }

    private Json rows(int width, OverTime figure) {
        return Packed.rows(drawn, width, place -> {
            double[] row = new double[width];
            for (int at = 0; at < width; at++) {
                row[at] = figure.at(order[place], at);
            }
            return row;
        });
    }

    /** Takes what, beside noise, tells the curves from the observations; each may be empty. */
    Page of(Json data, Quality quality, Clusters clusters, String... leftOut) {
        List<String> parts = Stream.of(leftOut).filter(text -> !text.isEmpty()).toList();
        return new Page(
                SECTIONS,
                SCRIPTS,
                data.put("drawn", drawn)
                        .put("quality", quality(quality))
                        .put(
                                "clusters",
                                clusters.all().stream().map(GenePage::cluster).toList())
                        .put(
                                "clusterOf",
                                Packed.column(
                                        order.length,
                                        place -> clusters.numbers()[order[place]] == 0
                                                ? Double.NaN
                                                : clusters.numbers()[order[place]]))
                        .put("curvesLeaveOut", parts.isEmpty() ? "" : Prose.and(parts)));
    }

    private static Json cluster(Cluster cluster) {
        return new Json()
                .put(
                        "courses",
                        cluster.courses().stream()
                                .map(course -> new Json()
                                        .put("series", course.series())
                                        .put("times", course.times())
                                        .put("mean", course.mean())
                                        .put("sd", course.sd()))
                                .toList());
    }

    private static Json quality(Quality quality) {
        Json json = new Json()
                .put(
                        "samples",
                        quality.samples().stream()
                                .map(check -> new Json()
                                        .put("name", check.sample().label())
                                        .put("series", check.sample().series())
                                        .put("time", check.sample().time())
                                        .put("depth", check.depth())
                                        .put("weight", check.weight())
                                        .put("correlation", check.correlation())
                                        .put("flag", check.isOk() ? "" : check.flag()))
                                .toList())
                .put(
                        "components",
                        quality.components().stream()
                                .map(component -> new Json()
                                        .put("share", component.share())
                                        .put("scores", component.scores()))
                                .toList());
        int S = quality.correlations().length;
        return S == 0 || S > MOST_CORRELATED
                ? json
                : json.put("correlations", Packed.rows(S, S, s -> quality.correlations()[s]));
    }
}
