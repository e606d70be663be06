package org.kmrank.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.kmrank.curves.Departures;
import org.kmrank.curves.Effect;
import org.kmrank.curves.GeneCurves;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.quality.Quality;
import org.kmrank.rank.PeriodBand;
import org.kmrank.rhythm.RhythmChange;
import org.kmrank.rhythm.RhythmComparison;
import org.kmrank.score.Design;
import org.kmrank.score.Measurements;
import org.kmrank.score.SampleWeights;
import org.kmrank.score.Score;
import org.kmrank.score.Significance;
import org.kmrank.stats.FalseDiscovery;
import org.kmrank.stats.Ranks;
import org.kmrank.text.Words;

/** Compares the series of an experiment on a back end. */
public record Comparer(Backend backend, Workers workers, Monitor monitor) {
    private static final String PHASE = "comparing";

    /** What some series give, with the curves of one of them against the reference. */
    private record Part(Contrast contrast, SampleWeights weights, List<Remark> remarks, List<Remark> ofRhythms) {}

    /** Refuses, before any work, what can't be compared. */
    public static void check(Experiment experiment, CompareSettings settings) {
        Reference.among(names(experiment.series()), settings.reference());
        PeriodBand band = settings.period();
        if (band != null) {
            experiment.series().forEach(series -> band.check(series.course().sampling()));
        }
    }

    /** Roughly the floating-point operations of a comparison, for choosing a back end. */
    public static double flops(Experiment experiment) {
        double samples = experiment.series().stream()
                .mapToInt(series -> series.course().sampleCount())
                .sum();
        return 2 * Significance.flops(experiment.genes().size(), samples, samples / 2);
    }

    public Comparison compare(Experiment experiment, CompareSettings settings) {
        check(experiment, settings);
        List<Series> all = experiment.series();
        String reference = Reference.among(names(all), settings.reference());
        List<String> others =
                names(all).stream().filter(name -> !name.equals(reference)).toList();
        int steps = others.size() == 1 ? 1 : others.size() + 1;

        List<Part> pairs = new ArrayList<>();
        for (String other : others) {
            monitor.report(PHASE, pairs.size(), steps);
            List<Series> two = all.stream()
                    .filter(series -> List.of(reference, other).contains(series.name()))
                    .toList();
            pairs.add(compare(experiment, two, reference, other, settings.period()));
        }
        Part whole =
                others.size() == 1 ? pairs.getFirst() : compare(experiment, all, reference, others.getFirst(), null);
        monitor.report(PHASE, steps, steps);

        List<Contrast> contrasts = pairs.stream().map(Part::contrast).toList();
        List<GeneDifference> genes = IntStream.range(0, experiment.genes().size())
                .mapToObj(row -> withLargestDifference(whole.contrast.genes().get(row), contrasts, row))
                .toList();
        List<Remark> remarks = new ArrayList<>(List.of(Remark.info("Differences are " + Words.list(others) + " less "
                + Words.excerpt(reference) + (settings.reference() == null ? "; --reference chooses another." : "."))));
        remarks.addAll(whole.remarks);
        for (Part pair : pairs) {
            pair.remarks.stream()
                    .filter(remark -> remark.level() == Remark.Level.WARNING && !whole.remarks.contains(remark))
                    .forEach(remark -> remarks.add(remark.about(pair.contrast.series())));
        }
        pairs.stream().flatMap(pair -> pair.ofRhythms.stream()).distinct().forEach(remarks::add);
        Quality quality = Quality.of(experiment, List.of(whole.weights));
        remarks.addAll(quality.remarks());
        int[] order = Ranks.descending(
                genes.stream().mapToDouble(GeneDifference::score).toArray());
        return new Comparison(
                settings, backend.description(), reference, contrasts, genes, order, quality, List.copyOf(remarks));
    }

    private Part compare(
            Experiment experiment, List<Series> chosen, String reference, String other, @Nullable PeriodBand band) {
        Series joined = seenInTwo(experiment.joined(chosen), chosen);
        Measurements genes = new Measurements(joined.usable(), joined.transform(), backend, workers);
        Differences differences = new Differences(genes, names(chosen), reference, other, backend, workers);
        double[] p = differences.p();
        double[] pShape = differences.pOfShape(p);
        double[] q = FalseDiscovery.q(p);
        double[] qShape = FalseDiscovery.q(pShape);
        GeneCurves curves = differences.curves();
        Departures departures = Departures.fromZero(curves, differences.times());
        double[] scores = Score.of(genes, curves.evidence());

        int[] places = joined.usablePlaces();
        List<String> ids = experiment.genes();
        List<GeneDifference> rows = IntStream.range(0, places.length)
                .mapToObj(row -> {
                    int i = places[row];
                    if (i < 0) {
                        return GeneDifference.setAside(
                                ids.get(row), joined.statuses().get(row));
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
                })
                .toList();
        RhythmComparison rhythms = band == null
                ? new RhythmComparison(List.of(), List.of())
                : differences.rhythms(reference, other, band.frequencies());
        List<RhythmChange> changes = IntStream.of(band == null ? new int[0] : places)
                .mapToObj(i -> i < 0 ? RhythmChange.UNKNOWN : rhythms.genes().get(i))
                .toList();
        return new Part(
                new Contrast(other, differences.times(), rows, changes, curves, places),
                genes.sampleWeights(),
                Design.join(genes.remarks(), differences.remarks()),
                rhythms.remarks());
    }

    /** Sets aside the genes of which fewer than two series have values enough. One may well be silent or constant. */
    private static Series seenInTwo(Series joined, List<Series> parts) {
        Set<GeneStatus> unseen = Set.of(GeneStatus.NO_VALUES, GeneStatus.TOO_FEW_VALUES);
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
