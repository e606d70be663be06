package org.kmrank.report;

import java.util.List;
import org.kmrank.io.Content;
import org.kmrank.io.Json;
import org.kmrank.model.Method;
import org.kmrank.simulate.Evaluation;
import org.kmrank.simulate.PowerStudy;

/** The report of a power study. */
public final class PowerReport {
    private PowerReport() {}

    /** Takes the product's version for the methods paragraph. */
    public static Content of(PowerStudy study, List<PowerStudy.Outcome> outcomes, String version) {
        Json data = RunData.of(Summaries.of(study, outcomes), Methods.of(study, version))
                .put("timeUnit", "")
                .put("sets", study.sets())
                .put("topPercents", Evaluation.TOP_PERCENTS)
                .put("outcomes", outcomes.stream().map(PowerReport::outcome).toList());
        return new Page(List.of("power.html"), List.of("power.js"), data);
    }

    private static Json outcome(PowerStudy.Outcome outcome) {
        PowerStudy.Arm arm = outcome.arm();
        return new Json()
                .put("study", arm.study())
                .put("method", arm.settings().method() == Method.PAPER ? "paper" : "default")
                .put("genes", arm.simulation().genes())
                .put("times", arm.simulation().sampling().timeCount())
                .put("replicates", arm.simulation().sampling().replicates(0))
                .put("restarts", arm.settings().restarts())
                .put("lag", arm.settings().lag())
                .put("fitted", arm.isWhole() ? "whole" : "partitioned")
                .put("goodness", outcome.goodness().mean())
                .put("se", outcome.goodness().error())
                .put("byVariance", outcome.byVariance().mean())
                .put("varianceSe", outcome.byVariance().error())
                .put("hits", outcome.hits())
                .put("foundSe", outcome.found().error())
                .put("falseShareSe", outcome.falseShare().error())
                .put("dimension", outcome.dimension())
                .put("found", outcome.found().mean())
                .put("falseShare", outcome.falseShare().mean());
    }
}
