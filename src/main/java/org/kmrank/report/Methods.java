package org.kmrank.report;

import static org.kmrank.report.Prose.SIGNIFICANT;
import static org.kmrank.report.Prose.count;
import static org.kmrank.report.Prose.name;
import static org.kmrank.report.Prose.paragraph;
import static org.kmrank.report.Prose.percent;
import static org.kmrank.report.Prose.range;
import static org.kmrank.report.Prose.times;
import static org.kmrank.report.Prose.when;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.kmrank.cluster.Clusters;
import org.kmrank.compare.Comparison;
import org.kmrank.compare.GeneDifference;
import org.kmrank.connect.ConnectSettings;
import org.kmrank.connect.Network;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeGrid;
import org.kmrank.data.Transform;
import org.kmrank.model.Method;
import org.kmrank.quality.Quality;
import org.kmrank.rank.FitRecord;
import org.kmrank.rank.GeneScore;
import org.kmrank.rank.PeriodBand;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.Ranking;
import org.kmrank.rank.Regulator;
import org.kmrank.rank.SeriesRanking;
import org.kmrank.score.Design;
import org.kmrank.simulate.PowerStudy;
import org.kmrank.simulate.Simulation;
import org.kmrank.simulate.Treatment;
import org.kmrank.text.Words;

/** The paragraph that a user pastes into a paper. It says only what this run did. */
final class Methods {
    private static final String ADJUSTED =
            "P-values were adjusted for the false discovery rate " + Citation.FALSE_DISCOVERY;
    private static final String CALLED = ", and genes with " + SIGNIFICANT + " were called significant.";
    private static final String OTHER_COURSES =
            "A rhythm also had to stand out from the other courses that the times could tell from it, such as trends, and kept the larger p-value of the two tests.";
    private static final String WAVES =
            "Periods, phases and amplitudes are those of a cosine that was fitted to each gene by weighted least squares, at the period that the genes share unless its own values refuted that.";
    private static final String CURVES =
            "Fitted curves are posterior means of a mixture of Gaussian processes, with pointwise bands of 1.96 standard errors.";

    private Methods() {}

    static String of(Experiment experiment, Ranking ranking, String version) {
        RankSettings settings = ranking.settings();
        List<SeriesRanking> series = ranking.series();
        boolean isPaper = settings.method() == Method.PAPER;
        PeriodBand band = settings.period();
        List<Design> designs = experiment.series().stream()
                .map(one -> new Design(one.course().sampling()))
                .toList();
        return paragraph(
                InputMethods.of(experiment, ranking.remarks()),
                InputMethods.setAside(
                        experiment, s -> series.get(s).genes().stream().map(GeneScore::status)),
                "We ranked "
                        + count(
                                ranking.genes().stream()
                                        .filter(gene -> gene.status() == GeneStatus.OK)
                                        .count(),
                                "gene")
                        + " with kmrank " + version + " (" + name(settings.method()) + " method, seed "
                        + settings.seed() + ")"
                        + when(series.size() > 1, ", in each series by itself") + ".",
                isPaper
                        ? ""
                        : paragraph(
                                noise(experiment, ranking.quality(), designs),
                                test(
                                        designs,
                                        band == null
                                                ? "courses over time (autoregressions, smooth curves and damped rhythms) against none"
                                                : "rhythms with a period of "
                                                        + Prose.span(band.low(), band.high(), experiment)
                                                        + " against noise"),
                                when(band != null, OTHER_COURSES)),
                threshold(settings.minChange(), "the first time", experiment),
                regulators(
                        settings,
                        series.stream().flatMap(one -> one.fits().stream()).toList()),
                isPaper ? criterion() : score(ranking),
                when(series.size() > 1, combination(ranking)),
                when(!isPaper, ADJUSTED + CALLED),
                when(band != null, WAVES),
                CURVES,
                "A gene's change is its curve's largest departure from the first time.",
                clusters(ranking.clusters(), settings.clusters()));
    }

    static String of(Experiment experiment, Comparison comparison, String version) {
        List<Design> designs = List.of(
                new Design(experiment.joined(experiment.series()).course().sampling()));
        PeriodBand band = comparison.settings().period();
        List<GeneStatus> statuses =
                comparison.genes().stream().map(GeneDifference::status).toList();
        return paragraph(
                InputMethods.of(experiment, comparison.remarks()),
                InputMethods.setAside(experiment, statuses.stream(), ""),
                "We compared " + count(Collections.frequency(statuses, GeneStatus.OK), "gene")
                        + " between the series with kmrank " + version
                        + ", with " + comparison.reference()
                        + " as the reference"
                        + when(comparison.contrasts().size() > 1, ", over all series and for each against it") + ".",
                noise(experiment, comparison.quality(), designs),
                test(designs, "differences between the series against a course that they share"),
                threshold(comparison.settings().minChange(), "the reference", experiment),
                "A second test, of shape, allowed each series a constant offset"
                        + when(comparison.settings().minChange() > 0, " and had no threshold") + ".",
                ADJUSTED + " in each test" + CALLED,
                band == null
                        ? ""
                        : paragraph(
                                "Rhythms with a period of " + Prose.span(band.low(), band.high(), experiment)
                                        + " were tested for in each series and in their difference.",
                                OTHER_COURSES,
                                WAVES,
                                "A rhythm was called changed only if the difference was significant, and lost or gained if one series also had p above 0.05 and an amplitude significantly lower and less than half the other's."),
                "The score is a weighted geometric mean of the signal-to-noise ratio and the size of a gene's difference.",
                "For scores and curves, single outlying values were winsorised.",
                CURVES,
                "A gene's difference is the largest fitted one, less the reference.",
                clusters(comparison.clusters(), comparison.settings().clusters()));
    }

    private static String noise(Experiment experiment, Quality quality, List<Design> designs) {
        String levels = InputMethods.levels(experiment);
        List<String> lighter = quality.samples().stream()
                .filter(check -> check.weight() < 1)
                .map(check -> check.sample().label() + String.format(Locale.ROOT, " (%.2g)", check.weight()))
                .distinct()
                .toList();
        boolean areCounts = experiment.series().stream().anyMatch(series -> series.transform() == Transform.COUNTS);
        return paragraph(
                when(!levels.isEmpty(), "The model allowed for " + levels + "."),
                lighter.isEmpty() ? "" : "Noisy or suspect samples had a weight below 1: " + Prose.and(lighter) + ".",
                when(
                        areCounts || designs.stream().anyMatch(Design::isReplicated),
                        "The genes' noise variances were moderated by empirical Bayes " + Citation.VARIANCE_PRIOR
                                + "."));
    }

    private static String test(List<Design> designs, String hypotheses) {
        boolean resamples = designs.stream().anyMatch(Design::canResampleSubjects);
        return "Each gene was tested by its Bayes factor for a mixture of Gaussian processes, of " + hypotheses
                + ", with weights learned from all genes. Its p-value is the " + (resamples ? "largest" : "larger")
                + " of those against simulated independent null genes" + (resamples ? ", " : " and ")
                + "against random rotations of the real genes " + Citation.ROTATIONS
                + ", which keep the noise that they share"
                + when(
                        resamples,
                        ", and, where subjects took courses of their own, against a wild cluster bootstrap of the subjects")
                + ".";
    }

    private static String threshold(double least, String baseline, Experiment experiment) {
        return when(
                least > 0,
                "Each time was also tested for a departure from " + baseline + " of more than "
                        + Prose.size(least, experiment) + " " + Citation.THRESHOLD
                        + ", the times were joined by Simes's rule, and the gene kept the larger of the two p-values.");
    }

    private static String clusters(Clusters clusters, @Nullable Integer asked) {
        return when(
                !clusters.all().isEmpty(),
                "The significant genes were grouped by the shape and direction of their curves, weighted by their certainty, into "
                        + count(clusters.all().size(), "cluster") + " by k-means and Ward's joining; "
                        + (asked == null ? "the data chose that number" : "we asked for " + asked)
                        + ", and genes that fitted none were left out.");
    }

    private static String regulators(RankSettings settings, List<FitRecord> fits) {
        String rule = settings.method() == Method.PAPER
                ? "reach 0.8 of the largest"
                : "exceed those of genes shuffled in time, within limits set by the number of times";
        int splits = 1 + fits.stream().mapToInt(FitRecord::partitioning).max().orElseThrow();
        int restarts = 1 + fits.stream().mapToInt(FitRecord::restart).max().orElseThrow();
        return "Hidden regulators were fitted by the KM-algorithm " + Citation.KM
                + ", a linear state space model: genes were split at random "
                + times(splits) + " into partitions of "
                + range(fits.stream().mapToInt(FitRecord::genes), "gene")
                + ", and each was fitted " + times(restarts) + " from random starting values"
                + (settings.stopsIfFitsAgree() && restarts > 1
                        ? " (one split and one fit for a series whose first fits agreed), "
                        : ", ")
                + (settings.fit().tolerance() == 0
                        ? "for "
                        : "until the log-likelihood gained less than "
                                + percent(settings.fit().tolerance()) + " or for at most ")
                + count(settings.fit().maxIterations(), "iteration") + ". The fits had "
                + range(fits.stream().mapToInt(FitRecord::dimension), "regulator")
                + (settings.dimension() == null
                        ? ", which is the number of the block Hankel matrix's singular values (lag " + settings.lag()
                                + ") that " + rule + "."
                        : ", as we had set.");
    }

    private static String criterion() {
        return "The score is the paper's regulation criterion, averaged over fits. Unlike in the paper, genes were standardised"
                + " for fitting and the criterion was taken for uncorrelated regulators of unit size, which makes it the share"
                + " of a gene's variance that they explain.";
    }

    private static String score(Ranking ranking) {
        return "The score is a weighted geometric mean of a gene's signal-to-noise ratio and the size of its signal, "
                + (ranking.settings().period() == null
                        ? "where the signal may follow the regulators of the other genes, which play no part in p."
                        : "where the signal is its rhythm.")
                + " For scores and curves, single outlying values were winsorised"
                + when(
                        removedArtefacts(ranking),
                        ", and artefacts that alternate in sign between neighbouring times were removed")
                + ".";
    }

    static boolean removedArtefacts(Ranking ranking) {
        return ranking.series().stream()
                .flatMap(series -> series.regulators().stream())
                .anyMatch(Regulator::isRemoved);
    }

    private static String combination(Ranking ranking) {
        return "Over the " + ranking.series().size()
                + " series, genes were ordered by the mean of 1 / sqrt(u), where u is a gene's rank in a series as a share of its genes"
                + (ranking.settings().method() == Method.PAPER
                        ? "."
                        : ", and p-values were combined by " + (ranking.areSeriesIndependent() ? "Fisher's" : "Simes's")
                                + " method.");
    }

    static String of(Experiment experiment, ConnectSettings settings, Network network, String version) {
        String levels = InputMethods.levels(experiment);
        return paragraph(
                InputMethods.of(experiment, network.remarks()),
                Summaries.pairsTried(experiment, network),
                "We estimated each link with kmrank " + version + " (seed " + settings.seed()
                        + ") by variable parameter regression " + Citation.LINKS
                        + ": the target is regressed on the source with a coefficient that follows a random walk, estimated by Kalman"
                        + " smoothing from a diffuse start.",
                when(!levels.isEmpty(), "We first took out " + levels + "."),
                switch (settings.scaling()) {
                    case TAME_AND_STANDARDISE ->
                        "Beyond the published method, outlying values were winsorised before each gene was standardised.";
                    case STANDARDISE -> "Each gene was standardised.";
                    case NONE -> "Genes were neither centred nor scaled.";
                },
                "The drift, which is the variance of the coefficient's step over a median gap relative to the residual variance, was "
                        + (settings.drift().isPresent()
                                ? "set to " + Words.number(settings.drift().getAsDouble()) + "."
                                : "estimated for each pair by maximum likelihood."),
                "Each link was tested against a constant one by the likelihood ratio, with "
                        + (network.scan() == null
                                ? "its p-value from surrogate targets that keep the constant link,"
                                : "the larger of two p-values, from permuted samples and from surrogate targets that keep")
                        + " the autocorrelation and each sample's variance.",
                ADJUSTED + " over all pairs tried"
                        + when(
                                network.edges().size() < network.pairsTried(),
                                ", of which the " + Prose.whole(network.edges().size())
                                        + " with the largest ratios were kept")
                        + ".",
                "Bands are pointwise, of 1.96 standard errors given the drift.");
    }

    static String of(PowerStudy study, String version) {
        List<Method> methods = study.arms().stream()
                .map(arm -> arm.settings().method())
                .distinct()
                .toList();
        boolean compares = study.arms().getFirst().simulation().treatment() != null;
        return paragraph(
                "We simulated " + count(study.sets(), "data set") + " of each design (" + designs(study)
                        + ") with kmrank " + version + " (seed " + study.seed() + "), and "
                        + (compares
                                ? "ranked their genes by its comparison of conditions."
                                : "ranked their genes by its "
                                        + Prose.and(methods.stream()
                                                .map(Prose::name)
                                                .toList()) + " method, which builds on the KM-algorithm " + Citation.KM
                                        + "."),
                when(methods.contains(Method.DEFAULT), ADJUSTED + "."),
                "For r true genes among n, the goodness of ranking is ((n + 1) / 2 - their mean rank) / ((n - r) / 2),"
                        + " which is 1 for a perfect ranking and 0 on average for a random one.");
    }

    /** What the study's data sets are made of, and when they are sampled. */
    static String designs(PowerStudy study) {
        List<Simulation> all =
                study.arms().stream().map(PowerStudy.Arm::simulation).toList();
        return all.stream().map(Methods::genes).distinct().collect(Collectors.joining("; ")) + "; "
                + all.stream()
                        .map(simulation -> schedule(simulation.sampling()))
                        .distinct()
                        .collect(Collectors.joining(" or "))
                + ", with "
                + range(
                        all.stream()
                                .mapToInt(simulation -> simulation.sampling().replicates(0)),
                        "replicate");
    }

    private static String schedule(Sampling sampling) {
        double[] times = sampling.times();
        return Arrays.stream(TimeGrid.of(sampling).gaps()).skip(1).distinct().count() == 1
                ? times.length + " even times"
                : "the times " + Arrays.stream(times).mapToObj(Words::number).collect(Collectors.joining(", "));
    }

    private static String genes(Simulation simulation) {
        Treatment treatment = simulation.treatment();
        return "scenario " + name(simulation.scenario()) + ", " + Prose.whole(simulation.regulated()) + " of "
                + count(simulation.genes(), "gene") + " regulated"
                + (treatment == null
                        ? ""
                        : ", " + Prose.whole(treatment.differing()) + " differing in " + name(treatment.difference())
                                + " between two conditions by " + Words.number(treatment.size()) + " noise deviations")
                + when(
                        simulation.sharedNoise() > 0,
                        ", " + percent(simulation.sharedNoise()) + " of the noise shared between genes")
                + when(simulation.subjects() != null, ", the same subjects sampled at every time")
                + when(simulation.missing() > 0, ", " + percent(simulation.missing()) + " of values missing");
    }
}
