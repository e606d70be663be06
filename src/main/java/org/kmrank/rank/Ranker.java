package org.kmrank.rank;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.curves.Departures;
import org.kmrank.curves.Effect;
import org.kmrank.curves.MinChange;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneScales;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.fit.BatchFitter;
import org.kmrank.model.Method;
import org.kmrank.quality.Quality;
import org.kmrank.rank.Scoring.Scores;
import org.kmrank.rhythm.Rhythm;
import org.kmrank.score.AcrossSeries;
import org.kmrank.score.SampleWeights;
import org.kmrank.stats.FalseDiscovery;

/** Ranks genes on a back end. */
public final class Ranker {
    /** A time course without genes to set aside, and how to score it. */
    public record Request(TimeCourse course, RankSettings settings) {}

    /** The score and p of each gene of a request, and the mean dimension of its fits. */
    public record Answer(double[] scores, double[] p, double dimension) {}

    private final Backend backend;
    private final Workers workers;
    private final BatchFitter fitter;

    public Ranker(Backend backend, Workers workers, Monitor monitor) {
        this.backend = backend;
        this.workers = workers;
        fitter = new BatchFitter(backend, workers, monitor);
    }

    /** Ranks each series by itself, and combines them. */
    public Ranking rank(Experiment experiment, RankSettings settings) {
        Capacity.check(experiment, settings);
        List<SampleWeights> misplaced = AcrossSeries.misplaced(experiment);
        List<SeriesRanking> rankings = IntStream.range(0, misplaced.size())
                .mapToObj(i -> rank(experiment.series().get(i), misplaced.get(i), settings))
                .toList();
        Quality quality = Quality.of(
                experiment, rankings.stream().map(SeriesRanking::weights).toList());
        return Ranking.of(settings, backend.description(), rankings, quality, workers);
    }

    private SeriesRanking rank(Series series, SampleWeights misplaced, RankSettings settings) {
        boolean weighs = settings.method() == Method.DEFAULT;
        Series kept = weighs ? series.withCourse(misplaced.leftOutOf(series.course())) : series;
        Scoring scoring = Scoring.of(kept, settings, backend, workers);
        PartitionedFits fits =
                PartitionedFits.of(List.of(scoring.plan()), fitter).getFirst();
        fitter.monitor().report("scoring", 0, 1);
        Scores scores = scoring.scores(fits, true);
        fitter.monitor().report("scoring", 1, 1);
        double[] q = FalseDiscovery.q(scores.p());
        TimeCourse cleaned = scores.artefacts().removedFrom(scoring.centred());
        List<Regulator> regulators = Regulators.find(cleaned, scores, q, scoring.times(), settings, fitter);

        List<String> ids = series.course().genes();
        int[] places = series.usablePlaces();
        GeneScales scales = GeneScales.of(series.course());
        GeneMode.Matcher matcher = new GeneMode.Matcher(regulators, cleaned.sampling());
        GeneScore[] genes = new GeneScore[ids.size()];
        FittedCurves curves = new FittedCurves(series, scores.curves());
        Departures departures = curves.departures();
        double[] p =
                departures == null ? scores.p() : MinChange.p(scores.p(), departures, settings.minChange(), workers);
        double[] qOfChange = settings.minChange() == 0 ? q : FalseDiscovery.q(p);
        Effect[] effects = new Effect[ids.size()];
        GeneMode[] modes = new GeneMode[ids.size()];
        Rhythm[] rhythms = new Rhythm[ids.size()];
        String[] restsOn = new String[ids.size()];
        workers.forEachIndex(ids.size(), row -> {
            int i = places[row];
            boolean isScored = i >= 0 && !Double.isNaN(scores.score()[i]);
            genes[row] = isScored
                    ? new GeneScore(
                            ids.get(row),
                            scores.score()[i],
                            fits.regulation()[i],
                            scales.variance(row),
                            p[i],
                            qOfChange[i],
                            GeneStatus.OK)
                    : GeneScore.setAside(ids.get(row), i < 0 ? series.statuses().get(row) : GeneStatus.FIT_FAILED);
            effects[row] = isScored && departures != null
                    ? Effect.of(departures, i, q[i] < FalseDiscovery.CALLED)
                    : Effect.NONE;
            boolean hasRhythm = isScored && !scores.rhythms().isEmpty();
            rhythms[row] = hasRhythm ? scores.rhythms().get(i) : Rhythm.UNKNOWN;
            effects[row] = hasRhythm ? effects[row].withAmplitude(rhythms[row].amplitude()) : effects[row];
            modes[row] = isScored
                    ? matcher.match(cleaned.row(i), effects[row], !(q[i] >= FalseDiscovery.CALLED))
                    : GeneMode.NONE;
            restsOn[row] = isScored ? scores.restsOn().apply(i) : "";
        });
        SampleWeights weights = misplaced.and(scores.weights());
        return new SeriesRanking(
                series,
                List.of(genes),
                List.of(effects),
                List.of(modes),
                List.of(rhythms),
                List.of(restsOn),
                weighs ? weights : weights.unused(),
                curves,
                regulators,
                fits.spectra(),
                fits.records(),
                Stream.of(List.of(fits.describe()), scoring.times().remarks(), scores.remarks())
                        .flatMap(List::stream)
                        .toList());
    }

    /**
     * The scores and p alone of many time courses, fitted in one batch. They share their sampling and the settings of a
     * fit, and also their method unless the times are even.
     */
    public List<Answer> scoreAll(List<Request> requests) {
        requests.forEach(request -> request.settings.check(request.course.sampling()));
        List<Scoring> scorings = workers.map(
                requests, request -> Scoring.of(Series.screen("", request.course), request.settings, backend, workers));
        List<PartitionedFits> fits = PartitionedFits.of(workers.map(scorings, Scoring::plan), fitter);
        fitter.monitor().report("scoring", 0, 1);
        return workers.mapIndices(requests.size(), i -> {
            Scores scores = scorings.get(i).scores(fits.get(i), false);
            return new Answer(
                    scores.score(),
                    scores.p(),
                    fits.get(i).records().stream()
                            .mapToInt(FitRecord::dimension)
                            .average()
                            .orElseThrow());
        });
    }
}
