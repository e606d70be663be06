package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneScales;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Partition;
import org.kmrank.engine.Workers;
import org.kmrank.model.Fit;
import org.kmrank.model.Method;
import org.kmrank.model.Stop;
import org.kmrank.rank.Orchestrator.FitOrder;
import org.kmrank.rank.Scoring.Scores;
import org.kmrank.stats.FalseDiscovery;
import org.kmrank.stats.Ranks;
import org.kmrank.text.Words;

/** Ranks genes on a back end. */
public final class Ranker {
    /** The regulators are fitted to the genes with q below this, but to at least and at most so many of the top. */
    private static final double CALLED = 0.05;

    private static final int FEWEST_TOP_GENES = 30;
    private static final int MOST_TOP_GENES = 630;
    /** Room for a rhythm, its first harmonic and two trends. */
    private static final int TOP_DIMENSION = 6;

    private static final int TOP_RESTARTS = 8;

    /** A time course without genes to set aside, and how to score it. */
    public record Request(TimeCourse course, RankSettings settings) {}

    /** The score and p of each gene of a request, and the mean dimension of its fits. */
    public record Answer(double[] scores, double[] p, double dimension) {}

    private final Orchestrator orchestrator;

    public Ranker(Backend backend, Workers workers, Monitor monitor) {
        orchestrator = new Orchestrator(backend, workers, monitor);
    }

    /** Ranks each series by itself, and combines them. */
    public Ranking rank(Experiment experiment, RankSettings settings) {
        Capacity.check(experiment, settings);
        return Ranking.of(
                settings,
                orchestrator.backend().description(),
                experiment.series().stream()
                        .map(series -> rank(series, settings))
                        .toList());
    }

    /**
     * The scores alone of many time courses, fitted in one batch. They share their sampling and the settings of a fit,
     * and also their method unless the times are even.
     */
    public List<Answer> scoreAll(List<Request> requests) {
        requests.forEach(request -> request.settings.check(request.course.sampling()));
        List<Scoring> scorings = fitAll(requests);
        orchestrator.report("scoring", 0, 1);
        return orchestrator.workers().map(scorings, scoring -> {
            Scores scores = scoring.finish(new Workers(1), () -> {});
            return new Answer(
                    scores.score(),
                    scores.p(),
                    scoring.fits().records().stream()
                            .mapToInt(FitRecord::dimension)
                            .average()
                            .orElseThrow());
        });
    }

    private List<Scoring> fitAll(List<Request> requests) {
        // Requests that differ only in their settings share one copy of the data.
        IdentityHashMap<TimeCourse, TimeCourse> centred = onceForEach(
                requests.stream().map(Request::course),
                course -> GeneScales.of(course).centre(course));
        IdentityHashMap<TimeCourse, TimeCourse> standardised = onceForEach(
                requests.stream()
                        .filter(request -> request.settings.method() == Method.PAPER)
                        .map(request -> centred.get(request.course)),
                course -> GeneScales.of(course).standardise(course));
        List<Scoring> scorings = orchestrator.workers().map(requests, request -> {
            TimeCourse genes = Objects.requireNonNull(centred.get(request.course));
            return request.settings.method() == Method.PAPER
                    ? PaperScoring.of(genes, Objects.requireNonNull(standardised.get(genes)), request.settings)
                    : new DefaultScoring(genes, request.settings, orchestrator.workers());
        });
        List<double[]> hankelValues = orchestrator.hankelValues(scorings.stream()
                .flatMap(scoring -> scoring.fits().queries().stream())
                .toList());
        List<FitOrder> orders = new ArrayList<>();
        int answered = 0;
        for (Scoring scoring : scorings) {
            int asked = scoring.fits().queries().size();
            orders.addAll(scoring.fits().orders(hankelValues.subList(answered, answered + asked), scoring::digest));
            answered += asked;
        }
        orchestrator.fit("fitting", orders, requests.getFirst().settings.fit());
        return scorings;
    }

    private IdentityHashMap<TimeCourse, TimeCourse> onceForEach(
            Stream<TimeCourse> courses, UnaryOperator<TimeCourse> work) {
        IdentityHashMap<TimeCourse, TimeCourse> results = new IdentityHashMap<>();
        courses.forEach(course -> results.put(course, course));
        List<TimeCourse> distinct = List.copyOf(results.keySet());
        List<TimeCourse> done = orchestrator.workers().map(distinct, work);
        for (int i = 0; i < distinct.size(); i++) {
            results.put(distinct.get(i), done.get(i));
        }
        return results;
    }

    private SeriesRanking rank(Series series, RankSettings settings) {
        TimeCourse usable = series.usable();
        Scoring scoring = fitAll(List.of(new Request(usable, settings))).getFirst();
        AtomicInteger splitsDone = new AtomicInteger();
        orchestrator.report("scoring", 0, settings.partitionings());
        Scores scores = scoring.finish(
                orchestrator.workers(),
                () -> orchestrator.report("scoring", splitsDone.incrementAndGet(), settings.partitionings()));
        double[] q = FalseDiscovery.q(scores.p());
        FitTimes clock =
                settings.method() == Method.PAPER ? FitTimes.real(usable.sampling()) : FitTimes.of(usable.sampling());
        List<Regulator> regulators = Stream.concat(
                        // What is left of a removed artefact is no second one.
                        regulatorsOfTop(scores, q, clock, settings).stream()
                                .filter(mode -> mode.kind() != Regulator.Kind.ARTEFACT
                                        || scores.artefacts().isEmpty()),
                        scores.artefacts().stream())
                .toList();

        List<String> ids = series.course().genes();
        GeneScore[] genes = new GeneScore[ids.size()];
        Arrays.setAll(
                genes, row -> GeneScore.setAside(ids.get(row), series.statuses().get(row)));
        GeneMode[] modes = Collections.nCopies(ids.size(), GeneMode.NONE).toArray(GeneMode[]::new);
        int[] rows = series.usableRows();
        double[] regulation = scoring.fits().regulation();
        GeneScales scales = GeneScales.of(usable);
        GeneMode.Matcher matcher = new GeneMode.Matcher(regulators, usable.sampling());
        orchestrator.workers().forEachIndex(rows.length, i -> {
            String id = ids.get(rows[i]);
            if (Double.isNaN(scores.score()[i])) {
                genes[rows[i]] = GeneScore.setAside(id, GeneStatus.FIT_FAILED);
            } else {
                genes[rows[i]] = new GeneScore(
                        id, scores.score()[i], regulation[i], scales.variance(i), scores.p()[i], q[i], GeneStatus.OK);
                modes[rows[i]] = matcher.match(scores.cleaned().row(i));
            }
        });
        List<FitRecord> fits = scoring.fits().records();
        return new SeriesRanking(
                series,
                List.of(genes),
                List.of(modes),
                regulators,
                scoring.fits().spectra(),
                fits,
                Stream.concat(Stream.of(Remark.info(describe(fits))), scores.notes().stream())
                        .toList());
    }

    /** The partitions' own fits are diluted by unregulated genes, so the modes come from fits to the top of the list. */
    private List<Regulator> regulatorsOfTop(Scores scores, double[] q, FitTimes clock, RankSettings settings) {
        TimeCourse cleaned = scores.cleaned();
        long called = Arrays.stream(q)
                .filter(value -> value < CALLED || Double.isNaN(value))
                .count();
        int count = Math.min(cleaned.geneCount(), Math.clamp(called, FEWEST_TOP_GENES, MOST_TOP_GENES));
        int[] rows = Arrays.stream(Ranks.descending(scores.score()))
                .limit(count)
                .sorted()
                .toArray();
        TimeCourse top = cleaned.select(rows);
        Integer given = settings.dimension();
        int dimension = given != null ? given : Math.clamp(Math.min(top.timeCount() / 2, count / 2), 1, TOP_DIMENSION);
        List<Fit> fits = new ArrayList<>();
        FitOrder order = new FitOrder(
                GeneScales.of(top).standardise(top),
                Partition.first(count),
                dimension,
                TOP_RESTARTS,
                RandomUse.WHOLE_FIT.seed(settings.seed()),
                done -> () -> fits.addAll(done));
        orchestrator.fit("finding regulators", List.of(order), settings.fit());
        return Regulators.merge(fits, clock);
    }

    private static String describe(List<FitRecord> fits) {
        int fewest = fits.stream().mapToInt(FitRecord::dimension).min().orElseThrow();
        int most = fits.stream().mapToInt(FitRecord::dimension).max().orElseThrow();
        long unfinished =
                fits.stream().filter(fit -> fit.stop() == Stop.MAX_ITERATIONS).count();
        long failed = fits.stream().filter(fit -> fit.stop() == Stop.NON_FINITE).count();
        return "Fitted " + Words.count(fits.size(), "model") + " of dimension " + fewest
                + (most > fewest ? " to " + most : "")
                + (unfinished > 0 ? "; " + unfinished + " stopped at the limit of iterations" : "")
                + (failed > 0 ? "; " + failed + " turned non-finite and were left out" : "")
                + ".";
    }
}
