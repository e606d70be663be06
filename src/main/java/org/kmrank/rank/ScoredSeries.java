package org.kmrank.rank;

import java.util.List;
import java.util.stream.Stream;
import org.kmrank.curves.Departures;
import org.kmrank.curves.Effect;
import org.kmrank.curves.MinChange;
import org.kmrank.data.GeneScales;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.fit.FitTimes;
import org.kmrank.model.Method;
import org.kmrank.rank.Scoring.Scores;
import org.kmrank.rhythm.Rhythm;
import org.kmrank.score.SampleWeights;
import org.kmrank.stats.FalseDiscovery;

/** One series whose genes have their scores, and which lacks only its regulators to be a ranking. */
final class ScoredSeries {
    private final Series series;
    private final RankSettings settings;
    private final FitTimes times;
    private final PartitionedFits fits;
    private final Scores scores;
    private final double[] q;
    private final TimeCourse cleaned;

    ScoredSeries(Series series, RankSettings settings, Scoring scoring, PartitionedFits fits) {
        this.series = series;
        this.settings = settings;
        this.fits = fits;
        times = scoring.times();
        scores = scoring.scores(fits, true);
        q = FalseDiscovery.q(scores.p());
        cleaned = scores.artefacts().removedFrom(scoring.centred());
    }

    Regulators.Search search() {
        return Regulators.search(cleaned, scores, q, times, settings);
    }

    /** Takes the samples that were left out beforehand. */
    SeriesRanking ranking(List<Regulator> regulators, SampleWeights misplaced, Workers workers) {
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
                settings.method() == Method.DEFAULT ? weights : weights.unused(),
                curves,
                regulators,
                fits.spectra(),
                fits.records(),
                Stream.of(List.of(fits.describe()), times.remarks(), scores.remarks())
                        .flatMap(List::stream)
                        .toList());
    }
}
