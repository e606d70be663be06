package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.stats.Eigensystem;

/** Scores the genes of each fold of a split with kernels that were learned from the other folds. */
final class CrossScoring {
    /**
     * What one split gives.
     *
     * @param logFactors each gene's log Bayes factor with flat weights, from kernels on which it had no influence
     * @param nullLogFactors the same for the shuffled genes
     */
    record Result(double[] scores, double[] logFactors, double[] nullLogFactors) {}

    private static final int LEARNED_KINDS = 3;
    private static final int FEWEST_NULLS = 2000;
    private static final int ENOUGH_NULLS = 10_000;
    private static final int GENES_OF_A_TASK = 8 * GeneColumns.WIDTH;

    private final Sampling sampling;
    private final Workers workers;
    private final boolean learnsKernels;
    private final int dimensions;
    private final DMatrixRMaj whitening;
    private final DMatrixRMaj brief;
    /** Projects on the courses over time, so leaves out whatever tells replicates apart, such as a batch. */
    private final @Nullable DMatrixRMaj overTime;

    private final VariancePrior prior;
    private final Panel genes;
    private final Panel nulls;
    /** The gene of which each null is a shuffle. */
    private final int[] sources;

    private final Amplitude amplitude;
    // The evidence of the fixed shapes, which no split changes.
    private final List<Evidence> ofShapes;
    private final List<Evidence> ofShapesWithPrior;
    private final List<Evidence> ofShapesForNulls;
    private final double[] smoothness;

    CrossScoring(
            TimeCourse centred,
            TimeCourse tamed,
            ArrayNoise noise,
            Split first,
            RankSettings settings,
            Workers workers) {
        this.workers = workers;
        int n = centred.geneCount();
        sampling = centred.sampling();
        learnsKernels = settings.period() == null && n > 1;
        Eigensystem free = Shapes.freeDirections(sampling, settings.period());
        dimensions = free.rank();
        int removed = sampling.sampleCount() - dimensions;
        whitening = noise.whitening(free.toMatrix());
        brief = whiten(Shapes.brief(sampling)).normalised().toMatrix();
        overTime = sampling.isReplicated()
                ? whiten(CommonOps_DDRM.identity(sampling.timeCount()))
                        .map(_ -> 1)
                        .toMatrix()
                : null;
        prior = VariancePrior.of(tamed);
        genes = Panel.of(tamed, whitening, removed, workers);

        // Shuffling leaves noise that is white already. It comes before taming, which smooths a little.
        sources = IntStream.range(0, Math.max(n / 4, Math.clamp(10L * n, FEWEST_NULLS, ENOUGH_NULLS)))
                .map(i -> first.order()[i % n])
                .toArray();
        TimeCourse shuffled = Shuffles.inTime(centred, sources, RandomUse.NULL_GENES.random(settings.seed()));
        nulls = Panel.of(Taming.apply(shuffled, workers), free.toMatrix(), removed, workers);

        List<Kernel> shapes =
                workers.map(Shapes.of(sampling, settings.period()), K -> new Kernel(whiten(K), dimensions));
        amplitude = new Amplitude(genes, dimensions, prior.freedom() > 0, settings.period() != null, workers);
        ofShapes = weighAll(genes, shapes, VariancePrior.NONE);
        ofShapesWithPrior = prior.freedom() == 0 ? ofShapes : weighAll(genes, shapes, prior);
        ofShapesForNulls = weighAll(nulls, shapes, VariancePrior.NONE);
        smoothness = Mixture.of(ofShapesWithPrior, first.order(), workers).shares(workers);
    }

    int nullCount() {
        return sources.length;
    }

    /** Takes what the fits of each fold found. */
    Result score(Split split, List<FittedSignal> signals) {
        if (!learnsKernels) {
            Mixture byShape = Mixture.of(ofShapes, split.order(), workers);
            Mixture moderated = prior.freedom() == 0 ? byShape : Mixture.of(ofShapesWithPrior, split.order(), workers);
            double e = amplitude.exponent(byShape, byShape.shares(workers));
            return new Result(
                    amplitude.scores(moderated, e, split.order(), workers),
                    overall(ofShapes),
                    overall(ofShapesForNulls));
        }
        int[] foldOf = new int[genes.size()];
        for (int p = 0; p < split.partitions().size(); p++) {
            for (int row : split.partitions().get(p).rows()) {
                foldOf[row] = p % DefaultScoring.FOLDS;
            }
        }
        List<int[]> folds = workers.mapIndices(signals.size(), fold -> where(genes.size(), row -> foldOf[row] == fold));
        List<int[]> nullFolds =
                workers.mapIndices(signals.size(), fold -> where(nulls.size(), i -> foldOf[sources[i]] == fold));
        List<Kernel> fitted = workers.mapIndices(
                signals.size(),
                fold -> new Kernel(
                        whiten(FittedSignal.sum(without(signals, fold), sampling.timeCount())
                                .regulated()),
                        dimensions));

        List<List<Kernel>> kernels = learn(fitted, folds, smoothness);
        List<Evidence> learned = blank(genes, LEARNED_KINDS);
        weigh(genes, folds, kernels, VariancePrior.NONE, learned);
        List<Evidence> learnedForNulls = blank(nulls, LEARNED_KINDS);
        weigh(nulls, nullFolds, kernels, VariancePrior.NONE, learnedForNulls);
        double[] logFactors = overall(join(ofShapes, learned));
        double[] nullLogFactors = overall(join(ofShapesForNulls, learnedForNulls));
        Mixture byShape = Mixture.of(join(ofShapes, learned), split.order(), workers);
        double[] shares = byShape.shares(workers);
        double e = amplitude.exponent(byShape, shares);

        // Knowing better which genes are regulated gives better kernels. A gene has a faint say in these, through the
        // weights of the others, so they serve the score and never the p-value. The fitted one changes only with a
        // prior.
        int kept = prior.freedom() == 0 ? 1 : 0;
        List<List<Kernel>> better = learn(fitted, folds, shares).stream()
                .map(ofFold -> ofFold.subList(kept, LEARNED_KINDS))
                .toList();
        weigh(genes, folds, better, prior, learned.subList(kept, LEARNED_KINDS));
        Mixture forScore = Mixture.of(join(ofShapesWithPrior, learned), split.order(), workers);
        return new Result(amplitude.scores(forScore, e, split.order(), workers), logFactors, nullLogFactors);
    }

    /** For each fold: the others' fitted regulators, the covariance of their regulated genes, and that with some latitude. */
    private List<List<Kernel>> learn(List<Kernel> fitted, List<int[]> folds, double[] weights) {
        List<DMatrixRMaj> grams = workers.map(folds, fold -> genes.weightedGram(fold, weights));
        return workers.mapIndices(folds.size(), fold -> {
            DMatrixRMaj others = grams.getFirst().createLike();
            without(grams, fold).forEach(gram -> CommonOps_DDRM.addEquals(others, gram));
            Eigensystem spectrum = Eigensystem.of(others);
            // Noise adds the same to every eigenvalue, and most directions hold nothing else.
            Eigensystem shared = overTime != null
                    ? Eigensystem.of(CommonOps_DDRM.mult(CommonOps_DDRM.mult(overTime, others, null), overTime, null))
                    : spectrum;
            Eigensystem excess = shared.above(Math.max(0, spectrum.values()[dimensions / 2]));
            excess = excess.first(Math.min(excess.rank(), sampling.timeCount() - 1))
                    .normalised();
            Eigensystem blend = Eigensystem.of(CommonOps_DDRM.add(excess.toMatrix(), brief, null))
                    .above(0);
            return List.of(fitted.get(fold), new Kernel(excess, dimensions), new Kernel(blend, dimensions));
        });
    }

    private List<Evidence> weighAll(Panel panel, List<Kernel> kernels, VariancePrior noisePrior) {
        List<Evidence> kinds = blank(panel, kernels.size());
        weigh(panel, List.of(where(panel.size(), _ -> true)), List.of(kernels), noisePrior, kinds);
        return kinds;
    }

    /** Each fold under its own kernels, of which all folds have the same kinds. */
    private void weigh(
            Panel panel, List<int[]> folds, List<List<Kernel>> kernels, VariancePrior noisePrior, List<Evidence> out) {
        List<Runnable> tasks = new ArrayList<>();
        for (int fold = 0; fold < folds.size(); fold++) {
            List<Kernel> ofFold = kernels.get(fold);
            int[] rows = folds.get(fold);
            for (int from = 0; from < rows.length; from += GENES_OF_A_TASK) {
                int[] some = Arrays.copyOfRange(rows, from, Math.min(rows.length, from + GENES_OF_A_TASK));
                tasks.add(() -> Kernel.weigh(ofFold, panel, some, noisePrior, out));
            }
        }
        workers.forEach(tasks, Runnable::run);
    }

    private double[] overall(List<Evidence> kinds) {
        double[] logFactors = new double[kinds.getFirst().size()];
        workers.forEachIndex(logFactors.length, gene -> logFactors[gene] = Evidence.overall(kinds, gene));
        return logFactors;
    }

    private static List<Evidence> blank(Panel panel, int kinds) {
        return Stream.generate(() -> new Evidence(panel.size())).limit(kinds).toList();
    }

    private static int[] where(int count, IntPredicate holds) {
        return IntStream.range(0, count).filter(holds).toArray();
    }

    /** W K W, for a covariance K between times. */
    private Eigensystem whiten(DMatrixRMaj K) {
        DMatrixRMaj half = CommonOps_DDRM.mult(whitening, Kernel.overSamples(K, sampling), null);
        return Eigensystem.of(CommonOps_DDRM.mult(half, whitening, null)).above(0);
    }

    private static <T> List<T> without(List<T> all, int index) {
        return IntStream.range(0, all.size())
                .filter(i -> i != index)
                .mapToObj(all::get)
                .toList();
    }

    private static List<Evidence> join(List<Evidence> a, List<Evidence> b) {
        return Stream.concat(a.stream(), b.stream()).toList();
    }
}
