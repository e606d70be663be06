package org.kmrank.report;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.kmrank.curves.Effect;
import org.kmrank.data.Experiment;
import org.kmrank.io.Content;
import org.kmrank.io.Json;
import org.kmrank.rank.FittedCurves;
import org.kmrank.rank.GeneScore;
import org.kmrank.rank.Ranking;
import org.kmrank.rank.Regulator;
import org.kmrank.rank.SeriesRanking;
import org.kmrank.rhythm.Rhythm;

/** The report of a ranking. */
public final class RankingReport {
    private RankingReport() {}

    /** Takes the ranking's curves, and the product's version for the methods paragraph. */
    public static Content of(Experiment experiment, Ranking ranking, List<FittedCurves> curves, String version) {
        return of(experiment, ranking, curves, version, Page.MOST_NUMBERS);
    }

    static Page of(
            Experiment experiment, Ranking ranking, List<FittedCurves> curves, String version, long mostNumbers) {
        GenePage page = new GenePage(experiment, ranking.order(), mostNumbers);
        Json data = RunData.of(
                        Summaries.of(experiment, ranking),
                        Methods.of(experiment, ranking, version),
                        experiment,
                        ranking.remarks(),
                        ranking.order())
                .put("tolerance", ranking.settings().fit().tolerance())
                .put(
                        "series",
                        RunData.controlFirst(experiment)
                                .mapToObj(s ->
                                        series(page, ranking, ranking.series().get(s), curves.get(s)))
                                .toList());
        if (ranking.series().size() > 1) {
            List<SeriesRanking> leading = IntStream.range(0, ranking.genes().size())
                    .mapToObj(ranking::leadingSeries)
                    .toList();
            List<String> names = IntStream.range(0, leading.size())
                    .mapToObj(row -> Double.isNaN(ranking.effect(row).change())
                            ? ""
                            : leading.get(row).series().name())
                    .toList();
            Figures figures =
                    figures(page, ranking, ranking.genes(), leading::get).word("changes_most_in", names, name -> name);
            data.put("overall", new Json().put("figures", figures.json()));
        }
        return page.of(
                data,
                ranking.quality(),
                ranking.clusters(),
                InputMethods.levels(experiment),
                Prose.when(Methods.removedArtefacts(ranking), "an artefact"));
    }

    private static Json series(GenePage page, Ranking ranking, SeriesRanking series, FittedCurves curves) {
        Figures figures = figures(page, ranking, series.genes(), _ -> series)
                .word("rests_on", series.restsOn(), sample -> sample)
                .number("largest", row -> largest(series.series().course().row(row)));
        return page.series(
                        series.series(), page.curves(series.series().course().timeCount(), curves::fitted, curves::se))
                .put("figures", figures.json())
                .put(
                        "regulators",
                        series.regulators().stream()
                                .map(RankingReport::regulator)
                                .toList())
                .put("hankel", FitData.hankel(series.spectra()))
                .put("fits", FitData.convergence(series.fits()));
    }

    /** Takes, for each row of the input, the series whose effect and rhythm stand for it. */
    private static Figures figures(
            GenePage page, Ranking ranking, List<GeneScore> genes, IntFunction<SeriesRanking> seriesOf) {
        List<Effect> effects = IntStream.range(0, genes.size())
                .mapToObj(row -> seriesOf.apply(row).effects().get(row))
                .toList();
        Figures figures = page.figures()
                .number("score", genes, GeneScore::score)
                .number("variance", genes, GeneScore::variance)
                .number("p", genes, GeneScore::p)
                .number("q", genes, GeneScore::q)
                .word("status", genes, gene -> gene.status().reason())
                .number("change", effects, Effect::change)
                .number("change_se", effects, Effect::changeSe)
                .number("change_time", effects, Effect::changeTime)
                .word("shape", effects, effect -> effect.shape().label());
        if (ranking.settings().period() == null) {
            return figures;
        }
        List<Rhythm> rhythms = IntStream.range(0, genes.size())
                .mapToObj(row -> seriesOf.apply(row).rhythms().get(row))
                .toList();
        return figures.number("period", rhythms, Rhythm::period)
                .number("phase", rhythms, Rhythm::phase)
                .number("phase_se", rhythms, Rhythm::phaseSe)
                .number("amplitude", rhythms, Rhythm::amplitude)
                .number("amplitude_se", rhythms, Rhythm::amplitudeSe);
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
                .put("periodLow", regulator.periodLow())
                .put("periodHigh", regulator.periodHigh())
                .put("halfLife", regulator.halfLife())
                .put("share", regulator.share())
                .put("support", regulator.support())
                .put("trajectory", regulator.trajectory())
                .put("quadrature", regulator.quadrature());
    }
}
