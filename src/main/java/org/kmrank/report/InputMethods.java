package org.kmrank.report;

import static org.kmrank.report.Prose.count;
import static org.kmrank.report.Prose.paragraph;
import static org.kmrank.report.Prose.when;
import static org.kmrank.report.Prose.whole;

import java.util.List;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.score.Design;

/** The part of a methods paragraph on the data: the samples, their transform, and all that was dropped or merged. */
final class InputMethods {
    private InputMethods() {}

    /** Takes the remarks of the analysis, whose warnings and omissions belong here too. */
    static String of(Experiment experiment, List<Remark> remarks) {
        int unused = experiment.origin().unusedSamples();
        return paragraph(
                "The data were " + count(experiment.genes().size(), "gene") + " in " + Prose.samples(experiment) + ".",
                when(
                        unused > 0,
                        "Of the table's samples, " + whole(unused) + (unused == 1 ? " was" : " were") + " not used."),
                transforms(experiment.series()),
                String.join(" ", Prose.sentences(experiment, remarks, level -> level != Remark.Level.INFO)));
    }

    private static String transforms(List<Series> all) {
        boolean differ = all.stream().map(Series::transform).distinct().count() > 1;
        return all.stream()
                .map(series -> (differ ? "In series " + series.name() + ", values" : "Values")
                        + switch (series.transform()) {
                            case AUTO, NONE -> " were not transformed.";
                            case LOG2 ->
                                " were log2-transformed, after raising any at or below zero to the lowest positive one.";
                            case COUNTS ->
                                " were divided by library sizes from median ratios " + Citation.SIZE_FACTORS
                                        + " and transformed as log2(x + 1).";
                        })
                .distinct()
                .collect(Collectors.joining(" "));
    }

    /** The genes that were set aside, by the rule that they failed. The place is empty, or starts with a space. */
    static String setAside(Experiment experiment, Stream<GeneStatus> statuses, String place) {
        List<String> groups = statuses
                .filter(status -> status != GeneStatus.OK)
                .collect(Collectors.groupingBy(status -> status, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(group -> count(group.getValue(), "gene") + " " + rule(group.getKey(), experiment))
                .toList();
        return groups.isEmpty() ? "" : "We set aside" + place + " " + Prose.and(groups) + ".";
    }

    /** The same for each series by itself. */
    static String setAside(Experiment experiment, IntFunction<Stream<GeneStatus>> statusesOfSeries) {
        List<Series> all = experiment.series();
        return paragraph(RunData.controlFirst(experiment)
                .mapToObj(s -> setAside(
                        experiment,
                        statusesOfSeries.apply(s),
                        when(all.size() > 1, ", in " + all.get(s).name() + ",")))
                .toArray(String[]::new));
    }

    private static String rule(GeneStatus status, Experiment experiment) {
        boolean arePerMillion = experiment.series().stream()
                .anyMatch(series -> series.libraries().arePerMillion());
        return switch (status) {
            case TOO_FEW_VALUES -> "with values at fewer than three times or under a third of them";
            case TOO_FEW_READS ->
                "with too few samples reaching "
                        + (arePerMillion ? "1 per million or under 1.5" : "10 reads or under 15") + " in all "
                        + Citation.READ_FILTER;
            case CONSTANT -> "without variation";
            default -> "with " + status.reason();
        };
    }

    /** Such as "each subject's and batch's own level"; empty without either. */
    static String levels(Experiment experiment) {
        List<Design> designs = experiment.series().stream()
                .map(series -> new Design(series.course().sampling()))
                .toList();
        boolean hasSubjects = designs.stream().anyMatch(Design::hasSubjects);
        boolean hasBatches =
                designs.stream().anyMatch(design -> design.batchLevels().size() > 1);
        return when(
                hasSubjects || hasBatches,
                "each " + when(hasSubjects, "subject's") + when(hasSubjects && hasBatches, " and ")
                        + when(hasBatches, "batch's") + " own level");
    }
}
