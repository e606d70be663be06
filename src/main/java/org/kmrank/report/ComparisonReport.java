package org.kmrank.report;

import java.util.List;
import org.kmrank.compare.Comparison;
import org.kmrank.compare.Contrast;
import org.kmrank.compare.GeneDifference;
import org.kmrank.data.Experiment;
import org.kmrank.data.Series;
import org.kmrank.io.Content;
import org.kmrank.io.Json;
import org.kmrank.rhythm.RhythmChange;

/** The report of a comparison. */
public final class ComparisonReport {
    private ComparisonReport() {}

    /** Takes the product's version for the methods paragraph. */
    public static Content of(Experiment experiment, Comparison comparison, String version) {
        GenePage page = new GenePage(experiment, comparison.order(), Page.MOST_NUMBERS);
        List<Series> series = RunData.startingWith(experiment, comparison.reference())
                .mapToObj(experiment.series()::get)
                .toList();
        Json data = RunData.of(
                        Summaries.of(experiment, comparison),
                        Methods.of(experiment, comparison, version),
                        experiment,
                        comparison.remarks(),
                        comparison.order())
                .put(
                        "series",
                        series.stream().map(one -> page.series(one, new Json())).toList())
                .put(
                        "differences",
                        comparison.contrasts().stream()
                                .map(contrast -> difference(page, contrast, comparison.reference()))
                                .toList());
        if (comparison.contrasts().size() > 1) {
            data.put(
                    "overall",
                    new Json().put("figures", figures(page, comparison.genes()).json()));
        }
        return page.of(data, comparison.quality(), comparison.clusters());
    }

    private static Json difference(GenePage page, Contrast contrast, String reference) {
        int T = contrast.times().length;
        Figures figures = figures(page, contrast.genes());
        if (!contrast.rhythms().isEmpty()) {
            figures.word("rhythm", contrast.rhythms(), change -> change.kind().label())
                    .number("q_rhythm", contrast.rhythms(), RhythmChange::q)
                    .number("amplitude_ratio", contrast.rhythms(), RhythmChange::amplitudeRatio)
                    .number("phase_shift", contrast.rhythms(), RhythmChange::phaseShift);
        }
        return new Json()
                .put("name", contrast.series() + " less " + reference)
                .put("series", contrast.series())
                .put("times", contrast.times())
                .put("figures", figures.json())
                .put("rows", page.curves(T, contrast::fitted, contrast::se));
    }

    private static Figures figures(GenePage page, List<GeneDifference> genes) {
        return page.figures()
                .number("score", genes, GeneDifference::score)
                .number("p", genes, GeneDifference::p)
                .number("q", genes, GeneDifference::q)
                .word("status", genes, gene -> gene.status().reason())
                .number("p_shape", genes, GeneDifference::pShape)
                .number("q_shape", genes, GeneDifference::qShape)
                .number("difference", genes, GeneDifference::difference)
                .number("difference_se", genes, GeneDifference::differenceSe)
                .number("difference_time", genes, GeneDifference::differenceTime);
    }
}
