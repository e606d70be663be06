package org.kmrank.score;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.GeneSet;
import org.kmrank.fit.FittedSignal;
import org.kmrank.score.Geometry.Kernels;
import org.kmrank.stats.Eigensystem;
import org.kmrank.stats.Subsample;

/**
 * Weighs each gene against the regulators that the state space fits found in the other genes. A faint course that many
 * genes share is then seen, where no gene could show it alone. Noise that they share may pass for one, so this serves
 * the score and never p.
 */
public final class SharedCourses {
    private final Measurements genes;
    private final Geometry geometry;
    private final GeneScorer scorer;
    private final List<int[]> folds;
    private final List<FittedSignal> signals;
    private final TimeKernels time;

    /** Takes the scorer of the winsorised genes, the rows of each fold, and what the fits to each found. */
    public SharedCourses(
            Measurements genes, Geometry geometry, GeneScorer scorer, List<int[]> folds, List<FittedSignal> signals) {
        this.genes = genes;
        this.geometry = geometry;
        this.scorer = scorer;
        this.folds = folds;
        this.signals = signals;
        time = new TimeKernels(genes.design().sampling());
    }

    public Evidence evidence() {
        Design design = genes.design();
        List<DMatrixRMaj> ownCourses =
                Design.join(time.autoregressions(), design.hasReplicates() ? List.of(time.any()) : List.of());
        List<Kernels> own = geometry.kernels(
                Design.join(ownCourses.stream().map(Shape::signal).toList(), genes.shortResponses()));
        List<DMatrixRMaj> ofFolds =
                signals.stream().map(FittedSignal::regulated).toList();
        List<List<Kernels>> kernels = withEach(folds.stream().map(_ -> own).toList(), ofOthers(ofFolds));
        if (!design.isReplicated()) {
            List<DMatrixRMaj> excess =
                    ofOthers(grams(kernels)).stream().map(this::excess).toList();
            kernels = withEach(
                    withEach(kernels, excess),
                    excess.stream().map(this::loosened).toList());
        }
        double[] weights = MixtureWeights.learn(scorer, sets(kernels, MixtureWeights.ENOUGH_GENES));
        return inTableOrder(scorer.evidence(sets(kernels, Integer.MAX_VALUE), weights));
    }

    /** Each fold's covariance, in which a gene counts by its share of signal: the fits are diluted by the null genes. */
    private List<DMatrixRMaj> grams(List<List<Kernels>> kernels) {
        double[] weights = MixtureWeights.learn(scorer, sets(kernels, MixtureWeights.ENOUGH_GENES));
        List<GeneSet> sets = sets(kernels, 2 * MixtureWeights.ENOUGH_GENES);
        return scorer.grams(
                sets,
                scorer.evidence(sets, weights).stream()
                        .map(evidence -> IntStream.range(0, evidence.signal().length)
                                .mapToDouble(gene -> Score.share(evidence, gene))
                                .toArray())
                        .toList());
    }

    /** Noise adds the same to every eigenvalue, and most directions hold nothing else. */
    private DMatrixRMaj excess(DMatrixRMaj gram) {
        Eigensystem all = Eigensystem.of(gram);
        return geometry.toGroups(
                all.above(Math.max(0, all.values()[all.rank() / 2])).toMatrix());
    }

    /** For a gene that has as much again of a brief regulator of its own. */
    private DMatrixRMaj loosened(DMatrixRMaj K) {
        DMatrixRMaj brief = time.brief();
        double ratio =
                CommonOps_DDRM.trace(geometry.toCoordinates(K)) / CommonOps_DDRM.trace(geometry.toCoordinates(brief));
        return CommonOps_DDRM.add(K, ratio, brief, null);
    }

    /** For each fold, the sum over the others. */
    private static List<DMatrixRMaj> ofOthers(List<DMatrixRMaj> ofFolds) {
        return IntStream.range(0, ofFolds.size())
                .mapToObj(fold -> {
                    DMatrixRMaj sum = ofFolds.get(fold).createLike();
                    for (int other = 0; other < ofFolds.size(); other++) {
                        CommonOps_DDRM.addEquals(sum, other == fold ? 0 : 1, ofFolds.get(other));
                    }
                    return sum;
                })
                .toList();
    }

    /** Gives each fold one more kernel. */
    private List<List<Kernels>> withEach(List<List<Kernels>> kernels, List<DMatrixRMaj> more) {
        List<Kernels> added = geometry.kernels(more.stream().map(Shape::signal).toList());
        return IntStream.range(0, folds.size())
                .mapToObj(fold -> Design.join(kernels.get(fold), List.of(added.get(fold))))
                .toList();
    }

    /** Each fold under its own kernels, with at most about so many genes in all. */
    private List<GeneSet> sets(List<List<Kernels>> kernels, int most) {
        return IntStream.range(0, folds.size())
                .mapToObj(fold -> {
                    int[] rows = folds.get(fold);
                    return new GeneSet(
                            geometry.model(kernels.get(fold), genes.priorFreedom()),
                            Arrays.stream(Subsample.spread(rows.length, most / folds.size()))
                                    .map(i -> rows[i])
                                    .toArray());
                })
                .toList();
    }

    private Evidence inTableOrder(List<Evidence> ofFolds) {
        Evidence all = Evidence.blank(genes.geneCount());
        for (int fold = 0; fold < folds.size(); fold++) {
            ofFolds.get(fold).copyTo(all, folds.get(fold));
        }
        return all;
    }
}
