package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.data.Experiment;
import org.kmrank.data.Heap;
import org.kmrank.data.Sample;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workers.Both;
import org.kmrank.fit.BatchFitter;
import org.kmrank.model.Method;
import org.kmrank.quality.Quality;
import org.kmrank.rank.PartitionedFits.Plan;
import org.kmrank.rank.ScoredSeries.Ranked;
import org.kmrank.rank.Scoring.Scores;
import org.kmrank.score.AcrossSeries;
import org.kmrank.score.SampleWeights;

/** Ranks genes on a back end. */
public final class Ranker {
    /** A time course without genes to set aside, and how to score it. */
    public record Request(TimeCourse course, RankSettings settings) {}

    /** The score and p of each gene of a request, and the mean dimension of its fits. */
    public record Answer(double[] scores, double[] p, double dimension) {}

    /** A series that is to be ranked, its place in the experiment, and the samples that are misplaced in it. */
    private record Member(int index, Series series, SampleWeights misplaced) {}

    private final Backend backend;
    private final Workers workers;
    private final Monitor monitor;

    public Ranker(Backend backend, Workers workers, Monitor monitor) {
        this.backend = backend;
        this.workers = workers;
        this.monitor = monitor;
    }

    /** Ranks each series by itself, and combines them. */
    public Ranking rank(Experiment experiment, RankSettings settings) {
        Capacity.check(experiment, settings);
        return workers.attend(monitor, heard -> rank(experiment, settings, new BatchFitter(backend, workers, heard)));
    }

    private Ranking rank(Experiment experiment, RankSettings settings, BatchFitter fitter) {
        List<SampleWeights> misplaced = AcrossSeries.misplaced(experiment);
        List<Member> members = IntStream.range(0, misplaced.size())
                .mapToObj(i -> new Member(i, experiment.series().get(i), misplaced.get(i)))
                .toList();
        Ranked[] all = new Ranked[members.size()];
        for (List<Member> wave : waves(members, (long) backend.fullBatch() * settings.partitionSize())) {
            List<Ranked> ranked = rank(wave, all.length > 1, settings, fitter);
            for (int i = 0; i < wave.size(); i++) {
                all[wave.get(i).index] = ranked.get(i);
            }
        }
        List<SeriesRanking> rankings = Stream.of(all).map(Ranked::ranking).toList();
        return Ranking.of(
                settings,
                backend.description(),
                rankings,
                Stream.of(all).flatMap(one -> one.panel().stream()).toList(),
                () -> Quality.of(
                        experiment,
                        rankings.stream().map(SeriesRanking::weights).toList()),
                workers);
    }

    /**
     * Series go together until they have the genes to keep the back end busy, or fill their share of the heap. Those with the
     * same samples are next to each other.
     */
    private static List<List<Member>> waves(List<Member> members, long enoughGenes) {
        List<List<Member>> waves = new ArrayList<>();
        long room = 0;
        long genes = 0;
        for (Member member : members.stream()
                .sorted(Comparator.comparing(Ranker::sampleTimes, Arrays::compare))
                .toList()) {
            long bytes = Capacity.bytesAtWork(member.series.course());
            if (bytes > room || genes >= enoughGenes) {
                waves.add(new ArrayList<>());
                room = Heap.BATCH.bytes();
                genes = 0;
            }
            waves.getLast().add(member);
            room -= bytes;
            genes += member.series.course().geneCount();
        }
        return waves;
    }

    private static double[] sampleTimes(Member member) {
        return member.series.course().sampling().samples().stream()
                .mapToDouble(Sample::time)
                .toArray();
    }

    /** The series take each step side by side. */
    private List<Ranked> rank(List<Member> wave, boolean areMany, RankSettings settings, BatchFitter fitter) {
        List<ScoredSeries> scored = score(wave, settings, fitter);
        List<List<Regulator>> regulators = inBatches(
                wave,
                workers.map(scored, ScoredSeries::search),
                fitter,
                (some, by) -> Regulators.find(some, settings, by));
        return workers.mapIndices(
                wave.size(), i -> scored.get(i).ranking(regulators.get(i), wave.get(i).misplaced, areMany));
    }

    private List<ScoredSeries> score(List<Member> wave, RankSettings settings, BatchFitter fitter) {
        List<Scoring> scorings = workers.map(wave, member -> {
            Series series = member.series;
            Series kept = settings.method() == Method.DEFAULT
                    ? series.withCourse(member.misplaced.leftOutOf(series.course()))
                    : series;
            return Scoring.of(kept, settings, backend, workers);
        });
        List<Outcome> outcomes =
                score(scorings, plans -> inBatches(wave, plans, fitter, PartitionedFits::of), true, fitter.monitor());
        return workers.mapIndices(wave.size(), i -> {
            Outcome own = outcomes.get(i);
            return new ScoredSeries(
                    wave.get(i).series, settings, scorings.get(i), own.fits, own.scores, own.p, workers);
        });
    }

    private record Outcome(PartitionedFits fits, Scores scores, double[] p) {}

    /** The tests need no fits, and take the threads that those leave idle. */
    private List<Outcome> score(
            List<Scoring> scorings,
            Function<List<Plan>, List<PartitionedFits>> fitAll,
            boolean wantsCurves,
            Monitor heard) {
        Both<Both<List<PartitionedFits>, List<Scores>>, List<double[]>> both = workers.both(
                () -> {
                    List<PartitionedFits> fits = fitAll.apply(workers.map(scorings, Scoring::plan));
                    return new Both<>(
                            fits,
                            workers.mapIndices(
                                    "scoring",
                                    heard,
                                    fits.size(),
                                    i -> scorings.get(i).scores(fits.get(i), wantsCurves)));
                },
                () -> workers.map(scorings, Scoring::p));
        return IntStream.range(0, scorings.size())
                .mapToObj(i -> new Outcome(
                        both.first().first().get(i),
                        both.first().second().get(i),
                        both.second().get(i)))
                .toList();
    }

    /**
     * Takes an order for each series of a wave. Those of series with the same samples make one batch. Several batches go
     * side by side, and then tell only when they end.
     */
    private <T, R> List<R> inBatches(
            List<Member> wave, List<T> orders, BatchFitter fitter, BiFunction<List<T>, BatchFitter, List<R>> fit) {
        List<List<T>> batches = new ArrayList<>();
        for (int i = 0; i < wave.size(); i++) {
            if (i == 0 || !Arrays.equals(sampleTimes(wave.get(i)), sampleTimes(wave.get(i - 1)))) {
                batches.add(new ArrayList<>());
            }
            batches.getLast().add(orders.get(i));
        }
        if (batches.size() == 1) {
            return fit.apply(orders, fitter);
        }
        BatchFitter silent = new BatchFitter(backend, workers, Monitor.NONE);
        return workers
                .mapIndices("fitting", fitter.monitor(), batches.size(), b -> fit.apply(batches.get(b), silent))
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    /**
     * The scores and p alone of many time courses, fitted in one batch. They share their sampling and the settings of a
     * fit, and also their method unless the times are even.
     */
    public List<Answer> scoreAll(List<Request> requests) {
        requests.forEach(request -> request.settings.check(request.course.sampling()));
        return workers.attend(monitor, heard -> scoreAll(requests, new BatchFitter(backend, workers, heard)));
    }

    private List<Answer> scoreAll(List<Request> requests, BatchFitter fitter) {
        List<Scoring> scorings = workers.map(
                requests, request -> Scoring.of(Series.screen("", request.course), request.settings, backend, workers));
        return score(scorings, plans -> PartitionedFits.of(plans, fitter), false, fitter.monitor()).stream()
                .map(own -> new Answer(
                        own.scores.score(),
                        own.p,
                        own.fits.records().stream()
                                .mapToInt(FitRecord::dimension)
                                .average()
                                .orElseThrow()))
                .toList();
    }
}
