package org.kmrank.report;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.TimeCourse;
import org.kmrank.io.Content;
import org.kmrank.io.Json;
import org.kmrank.rank.FittedCurves;
import org.kmrank.rank.GeneMode;
import org.kmrank.rank.GeneScore;
import org.kmrank.rank.Ranking;
import org.kmrank.rank.Regulator;
import org.kmrank.rank.SeriesRanking;

/** The report of a ranking. Every list of genes in it is in the ranking's order. */
public final class RankingReport {
    private static final List<String> SCRIPTS =
            List.of("genes.js", "gene.js", "heatmap.js", "regulators.js", "checks.js", "ranking.js");

    private static final List<GeneStatus> STATUSES = List.of(GeneStatus.values());

    private final Ranking ranking;
    private final int[] order;
    /** How many of the top genes have their time courses in the page. */
    private final int drawn;

    RankingReport(Ranking ranking, long mostNumbers) {
        this.ranking = ranking;
        order = ranking.order();
        long numbersOfAGene = ranking.series().stream()
                .map(series -> series.series().course())
                .mapToLong(course -> course.sampleCount() + 2L * course.timeCount())
                .sum();
        drawn = (int) Math.min(order.length, mostNumbers / numbersOfAGene);
    }

    /** Takes the ranking's curves, and the product's version for the methods paragraph. */
    public static Content of(Experiment experiment, Ranking ranking, List<FittedCurves> curves, String version) {
        return new RankingReport(ranking, Page.MOST_NUMBERS).page(experiment, curves, version);
    }

    Page page(Experiment experiment, List<FittedCurves> curves, String version) {
        List<SeriesRanking> series = ranking.series();
        Json data = RunData.of(version, experiment.remarks(), ranking.remarks(), Methods.of(ranking, version))
                .put("tolerance", ranking.settings().fit().tolerance())
                .put("drawn", drawn)
                .put(
                        "ids",
                        Arrays.stream(order).mapToObj(experiment.genes()::get).toList())
                .put("statuses", STATUSES.stream().map(GeneStatus::label).toList())
                .put(
                        "series",
                        IntStream.range(0, series.size())
                                .mapToObj(s -> series(series.get(s), curves.get(s)))
                                .toList());
        if (series.size() > 1) {
            data.put("combined", scores(ranking.genes()));
        }
        return new Page("ranking.html", SCRIPTS, data);
    }

    private Json series(SeriesRanking series, FittedCurves curves) {
        TimeCourse course = series.series().course();
        int T = course.timeCount();
        IntFunction<double[]> observed = place -> course.row(order[place]);
        return RunData.design(series.series())
                .put(
                        "figures",
                        scores(series.genes())
                                .put("mode", column(series.modes(), GeneMode::mode))
                                .put("amplitude", column(series.modes(), GeneMode::amplitude))
                                .put("peakTime", column(series.modes(), GeneMode::peakTime))
                                .put("largest", Packed.column(order.length, place -> largest(observed.apply(place)))))
                .put("observed", Packed.rows(drawn, course.sampleCount(), observed))
                .put("fitted", Packed.rows(drawn, T, place -> curves.fitted(order[place])))
                .put("se", Packed.rows(drawn, T, place -> curves.se(order[place])))
                .put(
                        "regulators",
                        series.regulators().stream()
                                .map(RankingReport::regulator)
                                .toList())
                .put("hankel", FitData.hankel(series.spectra()))
                .put("fits", FitData.convergence(series.fits()));
    }

    private Json scores(List<GeneScore> genes) {
        return new Json()
                .put("score", column(genes, GeneScore::score))
                .put("regulation", column(genes, GeneScore::regulation))
                .put("variance", column(genes, GeneScore::variance))
                .put("p", column(genes, GeneScore::p))
                .put("q", column(genes, GeneScore::q))
                .put("status", column(genes, gene -> STATUSES.indexOf(gene.status())));
    }

    private <G> byte[] column(List<G> genes, ToDoubleFunction<G> figure) {
        return Packed.column(order.length, place -> figure.applyAsDouble(genes.get(order[place])));
    }

    private static double largest(double[] values) {
        double largest = 0;
        for (double value : values) {
            largest = Math.abs(value) > largest ? Math.abs(value) : largest;
        }
        return largest;
    }

    private static Json regulator(Regulator regulator) {
        return new Json()
                .put("kind", regulator.kind().label())
                .put("isRemoved", regulator.isRemoved())
                .put("period", regulator.period())
                .put("halfLife", regulator.halfLife())
                .put("share", regulator.share())
                .put("support", regulator.support())
                .put("trajectory", regulator.trajectory())
                .put("quadrature", regulator.quadrature());
    }
}
