package org.kmrank.compare;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.cluster.Clusters;
import org.kmrank.cluster.Panel;
import org.kmrank.curves.Departures;
import org.kmrank.curves.Effect;
import org.kmrank.curves.GeneCurves;
import org.kmrank.curves.MinChange;
import org.kmrank.curves.Unsmoothed;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workers.Both;
import org.kmrank.quality.Quality;
import org.kmrank.rank.Capacity;
import org.kmrank.rank.PeriodBand;
import org.kmrank.rhythm.RhythmChange;
import org.kmrank.rhythm.RhythmComparison;
import org.kmrank.score.Design;
import org.kmrank.score.Measurements;
import org.kmrank.score.SampleWeights;
import org.kmrank.score.Score;
import org.kmrank.stats.CombinedP;
import org.kmrank.stats.FalseDiscovery;
import org.kmrank.stats.Ranks;
import org.kmrank.text.Words;

/** Compares the series of an experiment on a back end. */
public record Comparer(Backend backend, Workers workers, Monitor monitor) {
    /** What some series give, with the curves of one of them against the reference. */
    private record Part(
            Contrast contrast, Panel panel, SampleWeights weights, List<Remark> remarks, List<Remark> ofRhythms) {}

    /** Refuses, before any work, what can't be compared. */
    public static void check(Experiment experiment, CompareSettings settings) {
        Reference.among(names(experiment.series()), settings.reference());
        Capacity.checkComparison(experiment);
        PeriodBand band = settings.period();
        if (band != null) {
            experiment.series().forEach(series -> band.check(series.course().sampling()));
        }
    }

    public Comparison compare(Experiment experiment, CompareSettings settings) {
        check(experiment, settings);
        return workers.attend(monitor, heard -> compare(experiment, settings, heard));
    }

    private Comparison compare(Experiment experiment, CompareSettings settings, Monitor heard) {
        List<Series> all = experiment.series();
        String reference = Reference.among(names(all), settings.reference());
        List<String> others =
                names(all).stream().filter(name -> !name.equals(reference)).toList();

        List<Part> pairs = workers.mapIndices("comparing", heard, others.size(), i -> {
            List<Series> two = all.stream()
                    .filter(series -> List.of(reference, others.get(i)).contains(series.name()))
                    .toList();
            return compare(experiment, two, reference, others.get(i), settings, List.of());
        });
        Part whole = others.size() == 1
                ? pairs.getFirst()
                : workers.mapIndices(
                                "comparing all",
                                heard,
                                1,
                                _ -> compare(experiment, all, reference, others.getFirst(), settings, pairs))
                        .getFirst();

        List<Contrast> contrasts = pairs.stream().map(Part::contrast).toList();
        List<GeneDifference> genes = contrasts.size() == 1
                ? whole.contrast.genes()
                : rows(
                        experiment.genes().size(),
                        row -> withLargestDifference(whole.contrast.genes().get(row), contrasts, row));
        Both<Clusters, Quality> both = workers.both(
                () -> Clusters.of(
                        pairs.stream().map(Part::panel).toList(),
                        genes.size(),
                        row -> genes.get(row).q() < FalseDiscovery.CALLED,
                        settings.clusters(),
                        workers),
                () -> Quality.of(experiment, List.of(whole.weights)));
        Clusters clusters = both.first();
        Quality quality = both.second();
        Remark signs = Remark.info("Differences are " + Words.list(others) + " less " + Words.excerpt(reference)
                + (settings.reference() == null ? "; --reference chooses another." : "."));
        List<Remark> remarks = Stream.of(List.of(signs), remarks(whole, pairs), quality.remarks(), clusters.remarks())
                .flatMap(List::stream)
                .toList();
        int[] order = Ranks.descending(
                genes.stream().mapToDouble(GeneDifference::score).toArray());
        return new Comparison(
                settings, backend.description(), reference, contrasts, genes, order, clusters, quality, remarks);
    }

    /** Those on all series, and what only a pair has to be warned of. */
    private static List<Remark> remarks(Part whole, List<Part> pairs) {
        List<Remark> remarks = new ArrayList<>(whole.remarks);
        for (Part pair : pairs) {
            pair.remarks.stream()
                    .filter(remark -> remark.level() == Remark.Level.WARNING && !whole.remarks.contains(remark))
                    .forEach(remark -> remarks.add(remark.about(pair.contrast.series())));
        }
        pairs.stream().flatMap(pair -> pair.ofRhythms.stream()).distinct().forEach(remarks::add);
        return remarks;
    }

    /** Takes the pairs among the chosen series if those are more than two, and otherwise none. */
    private Part compare(
            Experiment experiment,
            List<Series> chosen,
            String reference,
            String other,
            CompareSettings settings,
            List<Part> pairs) {
        Series joined = seenInTwo(experiment.joined(chosen, workers), chosen);
        Measurements genes = new Measurements(joined.usable(), joined.transform(), backend, workers);
        Differences differences = new Differences(genes, names(chosen), reference, other, backend, workers);
        Both<Both<double[], double[]>, Differences.Fitted> both = workers.both(differences::p, differences::fitted);
        GeneCurves curves = both.second().curves();
        Unsmoothed unsmoothed = both.second().unsmoothed();
        Departures departures = Departures.fromZero(curves, differences.times());
        double[] pOfAny = both.first().first();
        double[] pShape = both.first().second();
        double[] p = pairs.isEmpty() || settings.minChange() == 0
                ? MinChange.p(pOfAny, departures, unsmoothed, settings.minChange(), workers)
                : pInSomePair(pOfAny, joined.usableRows(), pairs);
        List<double[]> qs = workers.map(List.of(p, pShape), FalseDiscovery::q);
        double[] q = qs.getFirst();
        double[] qShape = qs.getLast();
        double[] scores = Score.of(genes, curves.evidence());

        int[] places = joined.usablePlaces();
        List<String> ids = experiment.genes();
        List<GeneDifference> rows = rows(places.length, row -> {
            int i = places[row];
            if (i < 0) {
                return GeneDifference.setAside(ids.get(row), joined.statuses().get(row));
            }
            Effect effect = Effect.of(departures, i, q[i] < FalseDiscovery.CALLED);
            return new GeneDifference(
                    ids.get(row),
                    scores[i],
                    p[i],
                    q[i],
                    GeneStatus.OK,
                    pShape[i],
                    qShape[i],
                    effect.change(),
                    effect.changeSe(),
                    effect.changeTime());
        });
        PeriodBand band = pairs.isEmpty() ? settings.period() : null;
        RhythmComparison rhythms = band == null
                ? new RhythmComparison(List.of(), List.of())
                : differences.rhythms(reference, other, band.frequencies());
        List<RhythmChange> changes = IntStream.of(band == null ? new int[0] : places)
                .mapToObj(i -> i < 0 ? RhythmChange.UNKNOWN : rhythms.genes().get(i))
                .toList();
        return new Part(
                new Contrast(other, differences.times(), rows, changes, curves, places),
                new Panel(
                        other,
                        departures,
                        unsmoothed,
                        places,
                        chosen.size() < experiment.series().size(),
                        workers),
                genes.sampleWeights(),
                Design.join(genes.remarks(), differences.remarks()),
                rhythms.remarks());
    }

    private List<GeneDifference> rows(int count, IntFunction<GeneDifference> ofRow) {
        GeneDifference[] rows = new GeneDifference[count];
        workers.forEachIndex(count, row -> rows[row] = ofRow.apply(row));
        return List.of(rows);
    }

    /** Over several series, a gene passes a least change if it does so in one of them. */
    private double[] pInSomePair(double[] pOfAny, int[] rows, List<Part> pairs) {
        return workers.figures(rows.length, i -> {
            double ofPairs = CombinedP.simes(pairs.stream()
                    .mapToDouble(pair -> pair.contrast.genes().get(rows[i]).p())
                    .toArray());
            return Double.isNaN(ofPairs) ? 1 : Math.max(pOfAny[i], ofPairs);
        });
    }

    /** Sets aside the genes of which fewer than two series have values enough. One may well be silent or constant. */
    private static Series seenInTwo(Series joined, List<Series> parts) {
        Set<GeneStatus> unseen = EnumSet.of(GeneStatus.NO_VALUES, GeneStatus.TOO_FEW_VALUES);
        List<GeneStatus> statuses = new ArrayList<>(joined.statuses());
        for (int row : joined.usableRows()) {
            int seen = 0;
            for (Series part : parts) {
                seen += unseen.contains(part.statuses().get(row)) ? 0 : 1;
            }
            statuses.set(row, seen < 2 ? GeneStatus.TOO_FEW_VALUES : GeneStatus.OK);
        }
        return new Series(joined.name(), joined.course(), statuses, joined.transform(), joined.libraries());
    }

    private static GeneDifference withLargestDifference(GeneDifference overall, List<Contrast> contrasts, int row) {
        GeneDifference largest = contrasts.getFirst().genes().get(row);
        for (Contrast contrast : contrasts) {
            GeneDifference own = contrast.genes().get(row);
            boolean isLarger =
                    Double.isNaN(largest.difference()) || Math.abs(own.difference()) > Math.abs(largest.difference());
            largest = isLarger ? own : largest;
        }
        return overall.status() == GeneStatus.OK ? overall.withSizeOf(largest) : overall;
    }

    private static List<String> names(List<Series> series) {
        return series.stream().map(Series::name).toList();
    }
}
