package org.kmrank.report;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.compare.Reference;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneNames;
import org.kmrank.data.Remark;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.Transform;
import org.kmrank.io.Json;
import org.kmrank.stats.FalseDiscovery;

/** What every report says of its run and its input. run.js, samples.js and search.js show it. */
final class RunData {
    private RunData() {}

    static Json of(Summary summary, String methods) {
        return new Json()
                .put("called", FalseDiscovery.CALLED)
                .put("title", summary.title())
                .put("question", summary.question())
                .put("answer", summary.answer())
                .put("basis", summary.basis())
                .put("cautions", summary.cautions())
                .put("methods", methods)
                .put("references", Citation.in(methods));
    }

    /** Takes the remarks of the analysis, and the rows of the input in the page's order. */
    static Json of(Summary summary, String methods, Experiment experiment, List<Remark> remarks, int[] order) {
        List<String> ids =
                Arrays.stream(order).mapToObj(experiment.genes()::get).toList();
        GeneNames names = experiment.names();
        return of(summary, methods)
                .put("notes", Prose.sentences(experiment, remarks, level -> level == Remark.Level.INFO))
                .put("timeUnit", experiment.origin().timeUnit())
                .put("isOnOneScale", experiment.isOnOneScale())
                .put("ids", ids)
                .put(
                        "names",
                        IntStream.range(0, names.labels().size())
                                .mapToObj(column -> new Json()
                                        .put("label", names.labels().get(column))
                                        .put(
                                                "texts",
                                                ids.stream()
                                                        .map(id -> names.get(id, column))
                                                        .toList()))
                                .toList());
    }

    /** The places of the series, with the one that looks like a control first. */
    static IntStream controlFirst(Experiment experiment) {
        return startingWith(
                experiment,
                Reference.usual(experiment.series().stream().map(Series::name).toList()));
    }

    static IntStream startingWith(Experiment experiment, String reference) {
        List<Series> all = experiment.series();
        return IntStream.range(0, all.size())
                .boxed()
                .sorted(Comparator.comparing(s -> !all.get(s).name().equals(reference)))
                .mapToInt(s -> s);
    }

    static Json design(Series series) {
        Sampling sampling = series.course().sampling();
        return new Json()
                .put("name", series.name())
                .put(
                        "unit",
                        switch (series.transform()) {
                            case AUTO, NONE -> "Expression, as given";
                            case LOG2 -> "Log2 expression";
                            case COUNTS -> "Log2 normalised counts";
                        })
                .put("isLog2", series.transform() != Transform.NONE)
                .put("times", sampling.times())
                .put("samples", sampling.samples().stream().map(Sample::name).toList())
                .put(
                        "timeOfSample",
                        IntStream.range(0, sampling.sampleCount())
                                .map(sampling::timeIndex)
                                .toArray());
    }
}
