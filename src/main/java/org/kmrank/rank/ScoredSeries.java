package org.kmrank.rank;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.cluster.Panel;
import org.kmrank.curves.Departures;
import org.kmrank.curves.Effect;
import org.kmrank.curves.MinChange;
import org.kmrank.data.GeneScales;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.ListView;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.model.Method;
import org.kmrank.rank.Scoring.Scores;
import org.kmrank.rhythm.Rhythm;
import org.kmrank.score.SampleWeights;
import org.kmrank.stats.FalseDiscovery;

/** One series whose genes have their scores, and which lacks only its regulators to be a ranking. */
final class ScoredSeries {
    /** A ranking, and its curves for clustering, which only last as long as the back end. */
    record Ranked(SeriesRanking ranking, Optional<Panel> panel) {}

    private final Series series;
    private final RankSettings settings;
    private final Scoring scoring;
    private final PartitionedFits fits;
    private final Scores scores;
    private final Workers workers;
    private final double[] ofNoChange;
    private final double[] q;
    /** For each row of the input, its place among the usable genes, or -1. */
    private final int[] places;

    ScoredSeries(
            Series series,
            RankSettings settings,
            Scoring scoring,
            PartitionedFits fits,
            Scores scores,
            double[] p,
            Workers workers) {
        this.series = series;
        this.settings = settings;
        this.scoring = scoring;
        this.fits = fits;
        this.workers = workers;
        this.scores = scores;
        ofNoChange = p;
        q = FalseDiscovery.q(p);
        places = series.usablePlaces();
    }

    Regulators.Search search() {
        return Regulators.search(this::cleaned, scores, q, scoring.times(), settings);
    }

    /** Some of the usable genes, centred and without artefacts. */
    private TimeCourse cleaned(int[] genes) {
        TimeCourse some = scoring.course().select(genes);
        return scores.artefacts().removedFrom(GeneScales.of(some).centre(some));
    }

    /** Takes the samples that were left out beforehand. */
    Ranked ranking(List<Regulator> regulators, SampleWeights misplaced, boolean isOneOfMany) {
        Scoring.Fitted fitted = scores.fitted();
        double[] p = ofNoChange;
        Optional<Panel> panel = Optional.empty();
        Effect[] effects = new Effect[q.length];
        Arrays.fill(effects, Effect.NONE);
        if (fitted != null) {
            Departures departures = Departures.fromFirst(
                    fitted.curves(), series.course().sampling().times());
            p = MinChange.p(p, departures, fitted.unsmoothed(), settings.minChange(), workers);
            panel = Optional.of(new Panel(series.name(), departures, fitted.outlines(), places, isOneOfMany, workers));
            workers.forEachIndex(q.length, gene -> effects[gene] = effect(departures, gene));
        }
        int[] modes = modes(regulators);
        SampleWeights weights = misplaced.and(scores.weights());
        Rows rows = new Rows(places, scores.score());
        List<Rhythm> rhythms = scores.rhythms();
        SeriesRanking ranking = new SeriesRanking(
                series,
                genes(
                        rows,
                        series,
                        fits.regulation(),
                        GeneScales.of(series.course(), workers),
                        p,
                        settings.minChange() == 0 ? q : FalseDiscovery.q(p)),
                rows.of(gene -> effects[gene], Effect.NONE),
                rows.of(
                        gene -> new GeneMode(modes[gene], effects[gene].amplitude(), effects[gene].peakTime()),
                        GeneMode.NONE),
                rows.of(gene -> rhythms.isEmpty() ? Rhythm.UNKNOWN : rhythms.get(gene), Rhythm.UNKNOWN),
                rows.of(scores.restsOn()::get, ""),
                settings.method() == Method.DEFAULT ? weights : weights.unused(),
                new FittedCurves(series, fitted == null ? null : fitted.curves()),
                regulators,
                fits.spectra(),
                fits.records(),
                Stream.of(List.of(fits.describe()), scoring.times().remarks(), scores.remarks())
                        .flatMap(List::stream)
                        .toList());
        return new Ranked(ranking, panel);
    }

    private Effect effect(Departures departures, int gene) {
        Effect effect = Effect.of(departures, gene, q[gene] < FalseDiscovery.CALLED);
        return scores.rhythms().isEmpty()
                ? effect
                : effect.withAmplitude(scores.rhythms().get(gene).amplitude());
    }

    /** A gene that is not called has nothing to explain. */
    private int[] modes(List<Regulator> regulators) {
        GeneMode.Matcher matcher =
                new GeneMode.Matcher(regulators, series.course().sampling());
        int[] modes = new int[q.length];
        workers.forEachStretch(q.length, (from, to) -> {
            int[] called = IntStream.range(from, to)
                    .filter(gene -> !(q[gene] >= FalseDiscovery.CALLED))
                    .toArray();
            TimeCourse genes = cleaned(called);
            for (int i = 0; i < called.length; i++) {
                modes[called[i]] = matcher.match(genes.row(i));
            }
        });
        return modes;
    }

    /** Lays what is known of the usable genes over the rows of the input. */
    private record Rows(int[] places, double[] scores) {
        boolean isScored(int row) {
            return places[row] >= 0 && !Double.isNaN(scores[places[row]]);
        }

        <T> List<T> of(IntFunction<T> ofGene, T otherwise) {
            return new ListView<>(places.length, row -> isScored(row) ? ofGene.apply(places[row]) : otherwise);
        }
    }

    /** Static, so that the list does not keep the work's tables alive. */
    private static List<GeneScore> genes(
            Rows rows, Series series, double[] regulation, GeneScales scales, double[] p, double[] q) {
        List<String> ids = series.course().genes();
        return new ListView<>(ids.size(), row -> {
            int i = rows.places[row];
            return rows.isScored(row)
                    ? new GeneScore(
                            ids.get(row),
                            rows.scores[i],
                            regulation[i],
                            scales.variance(row),
                            p[i],
                            q[i],
                            GeneStatus.OK)
                    : GeneScore.setAside(ids.get(row), i < 0 ? series.statuses().get(row) : GeneStatus.FIT_FAILED);
        });
    }
}
