package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.kmrank.data.GeneScales;
import org.kmrank.data.Heap;
import org.kmrank.data.Remark;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.model.Fit;
import org.kmrank.stats.EmpiricalNull;

/**
 * kmrank's own method. The fits say what regulation and artefacts look like in this experiment, and each gene is then
 * weighed against regulators that were fitted without it. docs/methods.md has the equations.
 */
final class DefaultScoring implements Scoring {
    /** The partitions of a split are dealt into so many folds, and each fold is scored by the others. */
    static final int FOLDS = 5;

    private static final long BYTES_OF_A_GENE_IN_A_SPLIT = 400;
    private static final int MOST_AT_ONCE = 8;

    private final TimeCourse centred;
    private final boolean hadOffsets;
    private final TimeCourse tamed;
    private final TimeCourse standardised;
    private final RankSettings settings;
    private final FitTimes clock;
    private final List<Split> splits;
    private final PartitionedFits fits;
    /** For each split, what each fold's fits found. */
    private final List<List<FittedSignal>> signals;

    DefaultScoring(TimeCourse genes, RankSettings settings, Workers workers) {
        Optional<TimeCourse> levelled = ArrayOffsets.remove(genes, workers);
        hadOffsets = levelled.isPresent();
        centred = levelled.orElse(genes);
        this.settings = settings;
        clock = FitTimes.of(centred.sampling());
        tamed = Taming.apply(centred, workers);
        standardised = clock.retime(GeneScales.of(tamed).standardise(tamed));
        splits = Split.draw(centred.geneCount(), FOLDS, settings);
        fits = new PartitionedFits(standardised, standardised, splits, settings);
        signals = splits.stream()
                .map(split -> IntStream.range(
                                0, Math.min(FOLDS, split.partitions().size()))
                        .mapToObj(_ -> new FittedSignal(centred.timeCount()))
                        .toList())
                .toList();
    }

    @Override
    public PartitionedFits fits() {
        return fits;
    }

    @Override
    public Runnable digest(Split split, int partition, List<Fit> usable) {
        FittedSignal signal = FittedSignal.of(usable, centred.timeCount(), seeksArtefacts() ? clock.medianGap() : 0);
        return () -> signals.get(split.index()).get(partition % FOLDS).add(signal);
    }

    /** Not where the user asks for the very rhythm that flips from one time to the next. */
    private boolean seeksArtefacts() {
        PeriodBand band = settings.period();
        boolean isAskedFor = band != null
                && clock.isRealTime()
                && band.low() < 3 * clock.medianGap() * clock.grid().step();
        return centred.timeCount() >= ArrayNoise.ENOUGH_TIMES && !isAskedFor;
    }

    @Override
    public Scores finish(Workers workers, Runnable afterEachSplit) {
        int n = centred.geneCount();
        FittedSignal all =
                FittedSignal.sum(signals.stream().flatMap(List::stream).toList(), centred.timeCount());
        ArrayNoise noise = ArrayNoise.of(standardised, all, splits.getFirst());
        CrossScoring scoring = new CrossScoring(centred, tamed, noise, splits.getFirst(), settings, workers);

        double[] score = new double[n];
        double[] logFactors = new double[n];
        double[] nullLogFactors = new double[scoring.nullCount()];
        int atOnce = Math.clamp(
                Heap.SCRATCH.bytes() / (n * BYTES_OF_A_GENE_IN_A_SPLIT), 1, workers.threads() == 1 ? 1 : MOST_AT_ONCE);
        for (int from = 0; from < splits.size(); from += atOnce) {
            for (CrossScoring.Result result : workers.map(
                    splits.subList(from, Math.min(splits.size(), from + atOnce)),
                    split -> scoring.score(split, signals.get(split.index())))) {
                addShare(result.scores(), score);
                addShare(result.logFactors(), logFactors);
                addShare(result.nullLogFactors(), nullLogFactors);
                afterEachSplit.run();
            }
        }
        List<Regulator> artefacts = Regulators.ofArtefacts(noise, clock);
        return new Scores(
                score,
                new EmpiricalNull(logFactors).add(nullLogFactors).p(1),
                clock.retime(noise.withoutArtefacts(tamed, workers)),
                artefacts,
                notes(noise, artefacts));
    }

    private void addShare(double[] ofSplit, double[] mean) {
        Arrays.setAll(mean, i -> mean[i] + ofSplit[i] / splits.size());
    }

    private List<Remark> notes(ArrayNoise noise, List<Regulator> artefacts) {
        List<Remark> notes = new ArrayList<>();
        if (!clock.isRealTime()) {
            notes.add(
                    Remark.info(
                            "The times are widely uneven, so regulators were fitted in sample order and have no periods or half-lives."));
        }
        if (hadOffsets) {
            notes.add(
                    Remark.warning(
                            "nearly all genes rise and fall together from sample to sample, as in arrays that were not normalised, so each sample's median was taken off."));
        }
        if (!artefacts.isEmpty()) {
            notes.add(Remark.info(String.format(
                    Locale.ROOT,
                    "Removed an artefact that flips sign from one time to the next and holds %.0f%% of a typical gene's variance.",
                    100 * artefacts.stream().mapToDouble(Regulator::share).sum())));
        }
        List<String> noisy = IntStream.range(0, centred.sampleCount())
                .filter(sample -> noise.variances()[sample] > 2)
                .mapToObj(sample -> String.valueOf((float)
                                centred.sampling().time(centred.sampling().timeIndex(sample)))
                        .replaceAll("\\.0$", ""))
                .distinct()
                .toList();
        if (!noisy.isEmpty()) {
            notes.add(Remark.info("Samples with over twice the usual noise count for less, at time "
                    + String.join(", ", noisy) + "."));
        }
        return notes;
    }
}
