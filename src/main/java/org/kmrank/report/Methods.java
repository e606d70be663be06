package org.kmrank.report;

import java.math.BigDecimal;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.kmrank.connect.ConnectSettings;
import org.kmrank.connect.Network;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Series;
import org.kmrank.model.Method;
import org.kmrank.rank.FitRecord;
import org.kmrank.rank.PeriodBand;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.Ranking;
import org.kmrank.rank.Regulator;
import org.kmrank.rank.SeriesRanking;
import org.kmrank.simulate.PowerStudy;
import org.kmrank.simulate.Simulation;
import org.kmrank.text.Words;

/** The paragraph that a user pastes into a paper. foot.html has the works that it cites. */
final class Methods {
    private Methods() {}

    static String of(Ranking ranking, String version) {
        RankSettings settings = ranking.settings();
        long ranked = ranking.genes().stream()
                .filter(gene -> gene.status() == GeneStatus.OK)
                .count();
        IntSummaryStatistics dimensions = ranking.series().stream()
                .flatMap(series -> series.fits().stream())
                .mapToInt(FitRecord::dimension)
                .summaryStatistics();
        boolean removedArtefacts = ranking.series().stream()
                .flatMap(series -> series.regulators().stream())
                .anyMatch(Regulator::isRemoved);
        return paragraph(
                "We ranked " + Words.count(ranked, "gene") + " with kmrank " + version + " (" + name(settings.method())
                        + " method, seed " + settings.seed()
                        + "), which builds on the KM-algorithm (Bremer and Doerge 2009):"
                        + " a linear state space model with hidden regulators, fitted by Kalman smoothing and maximum likelihood.",
                transforms(ranking.series().stream().map(SeriesRanking::series).toList()),
                fitting(settings),
                settings.dimension() == null
                        ? "The fits had "
                                + (dimensions.getMin() < dimensions.getMax() ? dimensions.getMin() + " to " : "")
                                + Words.count(dimensions.getMax(), "regulator") + "."
                        : "",
                settings.method() == Method.PAPER ? criterion() : additions(settings, removedArtefacts),
                ranking.series().size() > 1 ? combination(ranking) : "",
                "Fitted curves are posterior means of a mixture of Gaussian processes, with pointwise bands of 1.96 standard errors.");
    }

    private static String transforms(List<Series> all) {
        boolean differ = all.stream().map(Series::transform).distinct().count() > 1;
        return all.stream()
                .map(series -> (differ ? "In series " + series.name() + ", values" : "Values")
                        + switch (series.transform()) {
                            case AUTO, NONE -> " were not transformed.";
                            case LOG2 -> " were log2-transformed.";
                            case COUNTS -> " were normalised for library size and log2-transformed.";
                        })
                .distinct()
                .collect(Collectors.joining(" "));
    }

    private static String fitting(RankSettings settings) {
        Integer dimension = settings.dimension();
        String rule = settings.method() == Method.PAPER
                ? "reach 0.8 of the largest."
                : "exceed those of genes shuffled in time, within limits set by the number of times.";
        return paragraph(
                "Genes were partitioned at random " + times(settings.partitionings()) + " (partition size "
                        + settings.partitionSize()
                        + "), and each partition was fitted "
                        + times(settings.restarts()) + " from random starting values, "
                        + (settings.fit().tolerance() == 0
                                ? "for "
                                : "until the log-likelihood gained less than "
                                        + percent(settings.fit().tolerance()) + " or for at most ")
                        + Words.count(settings.fit().maxIterations(), "iteration") + ".",
                dimension == null
                        ? "The number of regulators was that of the block Hankel matrix's singular values (lag "
                                + settings.lag() + ") that " + rule
                        : "The number of regulators was set to " + dimension + ".");
    }

    private static String criterion() {
        return "The score is the paper's regulation criterion, averaged over fits. Unlike in the paper, genes were standardised"
                + " for fitting and the criterion was taken for uncorrelated regulators of unit size, which makes it the share"
                + " of a gene's variance that they explain.";
    }

    private static String additions(RankSettings settings, boolean removedArtefacts) {
        PeriodBand band = settings.period();
        return paragraph(
                "Beyond the published algorithm, kmrank pulled in outlying values, weighted samples by their noise"
                        + (removedArtefacts
                                ? ", removed artefacts that alternate in sign between neighbouring times"
                                : "")
                        + ", and scored each gene by empirical Bayes against "
                        + (band == null
                                ? "regulators learned from other genes and against smooth courses of its own."
                                : "rhythms with a period from " + number(band.low()) + " to " + number(band.high())
                                        + "."),
                "P-values compare a gene's Bayes factor with those of genes shuffled in time, and were adjusted by the"
                        + " Benjamini-Hochberg procedure.");
    }

    private static String combination(Ranking ranking) {
        return "Each of the " + ranking.series().size()
                + " series was ranked by itself, and genes were ordered by their mean"
                + " percentile"
                + (ranking.settings().method() == Method.PAPER ? "." : ", with p-values combined by Fisher's method.");
    }

    static String of(Experiment experiment, ConnectSettings settings, Network network, String version) {
        return paragraph(
                "We estimated the links of " + Words.count(network.pairsTried(), "ordered pair")
                        + " of genes with kmrank "
                        + version
                        + " (seed " + settings.seed()
                        + ") by variable parameter regression (Cui et al. 2005): the target is"
                        + " regressed on the source with a coefficient that follows a random walk, estimated by Kalman"
                        + " smoothing from a diffuse start.",
                transforms(experiment.series()),
                switch (settings.scaling()) {
                    case TAME_AND_STANDARDISE ->
                        "Beyond the published method, outlying values were winsorised before each gene"
                                + " was standardised.";
                    case STANDARDISE -> "Each gene was standardised.";
                    case NONE -> "Genes were neither centred nor scaled.";
                },
                "The drift, which is the variance of the coefficient's step over a median gap relative to the residual variance, was "
                        + (settings.drift().isPresent()
                                ? "set to " + number(settings.drift().getAsDouble()) + "."
                                : "estimated for each pair by maximum likelihood."),
                "Each link was tested against a constant one by the likelihood ratio, with the larger of two p-values, from permuted samples and from simulated constant links"
                        + " that keep the residuals' autocorrelation and each sample's variance, adjusted by the Benjamini-Hochberg procedure over all"
                        + " pairs tried. Bands are pointwise, of 1.96 standard errors given the drift.");
    }

    static String of(PowerStudy study, String version) {
        List<RankSettings> settings =
                study.arms().stream().map(PowerStudy.Arm::settings).distinct().toList();
        String designs = study.arms().stream()
                .map(arm -> design(arm.simulation()))
                .distinct()
                .collect(Collectors.joining("; "));
        return paragraph(
                "We simulated " + Words.count(study.sets(), "data set") + " of each design (" + designs
                        + ") with kmrank "
                        + version
                        + " (seed " + study.seed() + "), and ranked their genes by "
                        + (settings.size() == 1
                                ? "its " + name(settings.getFirst().method()) + " method, which builds on"
                                : "the methods and settings in the table of results, which build on")
                        + " the KM-algorithm (Bremer and Doerge 2009).",
                settings.size() == 1 ? fitting(settings.getFirst()) : "",
                "For r regulated genes among n, the goodness of ranking is ((n + 1) / 2 - their mean rank) / ((n - r) / 2),"
                        + " which is 1 for a perfect ranking and 0 on average for a random one.");
    }

    private static String design(Simulation simulation) {
        return "scenario " + name(simulation.scenario()) + ", " + number(simulation.regulated()) + " of "
                + Words.count(simulation.genes(), "gene") + " regulated"
                + (simulation.sharedNoise() > 0
                        ? ", " + percent(simulation.sharedNoise()) + " of the noise shared between genes"
                        : "")
                + (simulation.subjects() != null ? ", the same subjects sampled at every time" : "")
                + (simulation.missing() > 0 ? ", " + percent(simulation.missing()) + " of values missing" : "");
    }

    private static String paragraph(String... sentences) {
        return List.of(sentences).stream().filter(text -> !text.isEmpty()).collect(Collectors.joining(" "));
    }

    private static String name(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }

    private static String times(int count) {
        return count == 1 ? "once" : count + " times";
    }

    private static String percent(double share) {
        return plain(BigDecimal.valueOf(share).movePointRight(2)) + "%";
    }

    private static String number(double value) {
        return plain(BigDecimal.valueOf(value));
    }

    private static String plain(BigDecimal value) {
        return value.stripTrailingZeros().toPlainString();
    }
}
