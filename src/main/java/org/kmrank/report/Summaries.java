package org.kmrank.report;

import static org.kmrank.report.Prose.SIGNIFICANT;
import static org.kmrank.report.Prose.count;
import static org.kmrank.report.Prose.paragraph;
import static org.kmrank.report.Prose.samples;
import static org.kmrank.report.Prose.when;
import static org.kmrank.report.Prose.whole;

import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.compare.Comparison;
import org.kmrank.compare.Contrast;
import org.kmrank.compare.GeneDifference;
import org.kmrank.connect.Edge;
import org.kmrank.connect.Network;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Remark;
import org.kmrank.model.Method;
import org.kmrank.rank.GeneScore;
import org.kmrank.rank.PeriodBand;
import org.kmrank.rank.Ranking;
import org.kmrank.rank.SeriesRanking;
import org.kmrank.rhythm.RhythmChange;
import org.kmrank.simulate.PowerStudy;
import org.kmrank.stats.FalseDiscovery;

/** Says in plain words what each kind of run asked and found. */
final class Summaries {
    private static final String NOTHING_FOUND = "As nothing is significant, the order of the list is at most a hint.";

    private Summaries() {}

    static Summary of(Experiment experiment, Ranking ranking) {
        PeriodBand band = ranking.settings().period();
        String period = band == null ? "" : Prose.span(band.low(), band.high(), experiment);
        double least = ranking.settings().minChange();
        boolean hasP = ranking.settings().method() != Method.PAPER;
        List<GeneScore> genes = ranking.genes();
        long ranked =
                genes.stream().filter(gene -> gene.status() == GeneStatus.OK).count();
        long called = called(genes, GeneScore::q);
        List<SeriesRanking> series =
                RunData.controlFirst(experiment).mapToObj(ranking.series()::get).toList();
        boolean areSeveral = series.size() > 1;
        long resting = IntStream.range(0, genes.size())
                .filter(row -> isCalled(genes.get(row).q())
                        && series.stream()
                                .anyMatch(one -> isCalled(one.genes().get(row).q())
                                        && !one.restsOn().get(row).isEmpty()))
                .count();
        return new Summary(
                titled(band == null ? "Regulated genes" : "Genes with a period of " + period, experiment),
                "Which genes " + (band == null ? "change over time" : "have a rhythm with a period of " + period)
                        + when(
                                least > 0,
                                (band == null ? "" : ", and change") + " by more than " + Prose.size(least, experiment))
                        + when(areSeveral, ", in any series") + "?",
                hasP ? found(called, "gene") : "The published method gives an order, and no significance.",
                paragraph(
                        when(
                                hasP && areSeveral,
                                "Tested one by one, "
                                        + Prose.and(series.stream()
                                                .map(one -> one.series().name() + " has "
                                                        + whole(called(one.genes(), GeneScore::q)))
                                                .toList())
                                        + "."),
                        tested(experiment, ranked, hasP ? "tested" : "ranked")),
                cautions(
                        experiment,
                        ranking.remarks(),
                        when(hasP && called == 0, NOTHING_FOUND),
                        when(
                                2 * called > ranked && least == 0,
                                "Most genes are significant, so choose among them by the size of their change, which --min-change can test."),
                        when(
                                resting > 0,
                                "For " + whole(resting)
                                        + " of the significant genes, one sample holds most of the change. Each gene's panel names it."),
                        when(
                                band == null
                                        && called > 0
                                        && series.stream()
                                                .anyMatch(one -> !one.series()
                                                        .course()
                                                        .sampling()
                                                        .isReplicated()),
                                "Without replicates, a slow drift of the culture or the measurements can't be told from regulation."),
                        when(
                                areSeveral,
                                "A gene that is significant in one series alone need not differ between them: kmrank compare tests that.")));
    }

    static Summary of(Experiment experiment, Comparison comparison) {
        List<GeneDifference> genes = comparison.genes();
        List<Contrast> contrasts = comparison.contrasts();
        String others = Prose.and(contrasts.stream().map(Contrast::series).toList());
        long called = called(genes, GeneDifference::q);
        double least = comparison.settings().minChange();
        return new Summary(
                titled("Differences from " + comparison.reference(), experiment),
                "Which genes differ between " + comparison.reference() + (contrasts.size() > 1 ? ", " : " and ")
                        + others + when(least > 0, " by more than " + Prose.size(least, experiment)) + " at any time?",
                found(called, "gene"),
                paragraph(
                        when(
                                contrasts.size() > 1,
                                "Against " + comparison.reference() + " one by one, "
                                        + Prose.and(contrasts.stream()
                                                .map(one -> one.series() + " has "
                                                        + whole(called(one.genes(), GeneDifference::q)))
                                                .toList())
                                        + "."),
                        "A second test, of a difference in shape beyond a constant offset, finds "
                                + whole(called(genes, GeneDifference::qShape)) + ".",
                        rhythms(experiment, comparison),
                        tested(
                                experiment,
                                genes.stream()
                                        .filter(gene -> gene.status() == GeneStatus.OK)
                                        .count(),
                                "tested")),
                cautions(
                        experiment,
                        comparison.remarks(),
                        when(called == 0, NOTHING_FOUND + " Nor does that show the series to be the same.")));
    }

    private static String rhythms(Experiment experiment, Comparison comparison) {
        PeriodBand band = comparison.settings().period();
        return band == null
                ? ""
                : paragraph(comparison.contrasts().stream()
                        .map(contrast -> {
                            List<RhythmChange.Kind> kinds = contrast.rhythms().stream()
                                    .map(RhythmChange::kind)
                                    .toList();
                            return "Of the rhythms with a period of %s, %s has lost %s, gained %s and changed %s, and %s do not differ significantly."
                                    .formatted(
                                            Prose.span(band.low(), band.high(), experiment), contrast.series(),
                                            whole(Collections.frequency(kinds, RhythmChange.Kind.LOST)),
                                                    whole(Collections.frequency(kinds, RhythmChange.Kind.GAINED)),
                                            whole(Collections.frequency(kinds, RhythmChange.Kind.CHANGED)),
                                                    whole(Collections.frequency(kinds, RhythmChange.Kind.SAME)));
                        })
                        .toArray(String[]::new));
    }

    static Summary of(Experiment experiment, Network network, long shown) {
        long called = called(network.edges(), Edge::q);
        Network.Scan scan = network.scan();
        boolean mayBeMore = scan != null
                && network.edges().size() < network.pairsTried()
                && experiment.series().stream().anyMatch(series -> {
                    List<Edge> own = network.edges().stream()
                            .filter(edge -> edge.link().series().equals(series.name()))
                            .toList();
                    return !own.isEmpty() && called(own, Edge::q) == own.size();
                });
        return new Summary(
                titled("Links between genes", experiment),
                "Does the link between two genes, which is the slope of one against the other, change over time?",
                found(called, "pair"),
                paragraph(
                        when(mayBeMore, "Only the top pairs were kept, so there may be more."),
                        "The data are " + samples(experiment) + ".",
                        pairsTried(experiment, network),
                        when(
                                shown < network.edges().size(),
                                "This page shows the first " + whole(shown) + " of the "
                                        + count(network.edges().size(), "pair") + " in edges.tsv."),
                        when(
                                scan != null && shown == network.edges().size(),
                                "This page shows the " + count(shown, "pair") + " that change most.")),
                cautions(
                        experiment,
                        network.remarks(),
                        when(
                                called == 0,
                                "As nothing is significant, the changes that the plots show may all be chance."),
                        "A link does not show that one gene acts on the other."));
    }

    /** Which genes and pairs a network covers. */
    static String pairsTried(Experiment experiment, Network network) {
        Network.Scan scan = network.scan();
        String over = when(experiment.series().size() > 1, ", counting each series");
        if (scan == null) {
            return "Only named pairs were tested: " + whole(network.pairsTried()) + over + ".";
        }
        int all = experiment.genes().size();
        return paragraph(
                when(scan.asked() < all, "A list chose " + whole(scan.asked()) + " of the " + count(all, "gene") + "."),
                "All ordered pairs of "
                        + Prose.range(scan.genes().values().stream().mapToInt(Set::size), "gene") + " were scanned: "
                        + whole(network.pairsTried()) + over + ".");
    }

    static Summary of(PowerStudy study, List<PowerStudy.Outcome> outcomes) {
        DoubleSummaryStatistics goodness = outcomes.stream()
                .mapToDouble(outcome -> outcome.goodness().mean())
                .summaryStatistics();
        return new Summary(
                "Power of a design with "
                        + Prose.range(
                                study.arms().stream()
                                        .mapToInt(arm ->
                                                arm.simulation().sampling().timeCount()),
                                "time"),
                "How well would an experiment find its genes?",
                "The goodness of ranking is "
                        + when(outcomes.size() > 1, String.format(Locale.ROOT, "from %.2f to ", goodness.getMin()))
                        + String.format(Locale.ROOT, "%.2f.", goodness.getMax()),
                "A perfect ranking has 1, and a random one 0. Each design was simulated " + Prose.times(study.sets())
                        + ": " + Methods.designs(study) + ".",
                List.of(
                        "Real genes and real noise differ from simulated ones, so use these figures to compare designs, not to predict a count."));
    }

    private static String titled(String subject, Experiment experiment) {
        String file = experiment.origin().file().replaceFirst(".*[/\\\\]", "");
        return subject + when(!file.isEmpty(), " in " + file);
    }

    private static String tested(Experiment experiment, long tested, String verb) {
        long all = experiment.genes().size();
        return "The data are " + samples(experiment) + ". "
                + (tested == all
                        ? "All " + count(all, "gene") + " were " + verb + "."
                        : "Of " + count(all, "gene") + ", " + whole(tested) + " were " + verb + " and "
                                + whole(all - tested) + " set aside.");
    }

    private static String found(long called, String noun) {
        return (called == 0 ? "No " + noun : count(called, noun)) + (called > 1 ? " are" : " is") + " significant ("
                + SIGNIFICANT + ").";
    }

    /** The run's own warnings and omissions come first. */
    private static List<String> cautions(Experiment experiment, List<Remark> remarks, String... others) {
        return Stream.concat(
                        Prose.sentences(experiment, remarks, level -> level != Remark.Level.INFO).stream(),
                        Stream.of(others).filter(text -> !text.isEmpty()))
                .toList();
    }

    private static boolean isCalled(double q) {
        return q < FalseDiscovery.CALLED;
    }

    private static <T> long called(List<T> all, ToDoubleFunction<T> q) {
        return all.stream().filter(one -> isCalled(q.applyAsDouble(one))).count();
    }
}
