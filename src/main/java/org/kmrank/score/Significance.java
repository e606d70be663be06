package org.kmrank.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kmrank.engine.Backend;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workers.Both;
import org.kmrank.score.Geometry.Kernels;
import org.kmrank.stats.Orthonormal;

/**
 * Each gene's p. The statistic is its Bayes factor for the signal kernels, which the genome weights. It is calibrated
 * twice, and the larger p holds: against independent null genes under those weights, and against the real genes with
 * time rotated out of them and the weights learned again. Where subjects take courses of their own, it is
 * also held against those, unless they are so many that each gene is held against its own ({@link SubjectSpread}).
 */
public record Significance(Backend backend, Workers workers) {
    /** The draws only integrate the null. They follow no seed of the user's, so that the same data give the same p. */
    private static final long DRAWS = 1;

    private static final long ROUNDS = 2;
    private static final long SIGNS = 3;

    /** Takes kernels that no gene had a say in. */
    public double[] p(Measurements genes, Geometry geometry, List<Kernels> kernels) {
        return p(genes, geometry, kernels, List.of());
    }

    /**
     * The same where rival kernels are null too. A rotated gene is white, and so would reach Bayes factors that the rivals
     * deny to any real one. So the signal is tested against noise as ever, then against all, and the larger p holds.
     */
    public double[] p(Measurements genes, Geometry geometry, List<Kernels> signals, List<Kernels> rivals) {
        return p(
                genes,
                geometry.nuisance(),
                geometry.model(signals, priorFreedom(genes)),
                geometry.model(Design.join(signals, rivals), priorFreedom(genes)));
    }

    /** Whether each gene of a long series depends on time. */
    public double[] p(Measurements genes, LongSeries series) {
        CourseModel model = series.ofTime(priorFreedom(genes));
        return p(genes, series.nuisance(), model, model);
    }

    /** Without replicates the prior is a guess. Each gene's p then holds whatever its variance. */
    private static double priorFreedom(Measurements genes) {
        return genes.design().isReplicated() ? genes.priorFreedom() : 0;
    }

    /** Takes the model of the signals, and that of all kernels. */
    private double[] p(Measurements genes, Orthonormal nuisance, CourseModel model, CourseModel all) {
        int n = genes.geneCount();
        try (GeneScorer scorer = genes.scorer(genes.observed(), model, backend)) {
            Both<Calibration, RotationRounds> both = workers.both(
                    () -> calibrate(genes, nuisance, model, MixtureWeights.learn(scorer, all, n), scorer),
                    () -> RotationRounds.of(model, nuisance, scorer, n, workers, ROUNDS));
            Calibration own = both.first();
            NullTail together = both.second().tail(own.ofFixed);
            double[] p =
                    p(own.evidence, model, withoutRivals(own.ofAll, model), Design.join(own.tails, List.of(together)));
            if (own.ofAll.length > model.signalComponents().length) {
                List<NullTail> tails = NullDraws.tails(all, List.of(own.ofAll), backend, workers, DRAWS);
                double[] ofRivals = p(evidence(genes, scorer, all, own.ofAll), all, own.ofAll, tails);
                Arrays.setAll(p, gene -> Math.max(p[gene], ofRivals[gene]));
            }
            return p;
        }
    }

    /** All that rests on the weights which the real genes teach, and the null of the rounds' fixed weights. */
    private record Calibration(double[] ofAll, Evidence evidence, List<NullTail> tails, NullTail ofFixed) {}

    private Calibration calibrate(
            Measurements genes, Orthonormal nuisance, CourseModel model, double[] ofAll, GeneScorer scorer) {
        double[] weights = withoutRivals(ofAll, model);
        Both<List<NullTail>, Evidence> both = workers.both(
                () -> NullDraws.tails(
                        model, List.of(weights, RotationRounds.fixedWeights(model)), backend, workers, DRAWS),
                () -> evidence(genes, scorer, model, weights));
        List<NullTail> tails = new ArrayList<>(List.of(both.first().getFirst()));
        if (model.noises().size() > 1
                && genes.design().canResampleSubjects()
                && !genes.design().hasManySubjects()) {
            tails.add(SubjectBootstrap.tail(genes, nuisance, model, weights, backend, workers, SIGNS));
        }
        return new Calibration(ofAll, both.second(), tails, both.first().getLast());
    }

    private static Evidence evidence(Measurements genes, GeneScorer scorer, CourseModel model, double[] weights) {
        return scorer.evidence(List.of(new GeneSet(model, genes.rows())), weights)
                .getFirst();
    }

    /** The rivals are the last components of each noise. */
    private static double[] withoutRivals(double[] weights, CourseModel without) {
        int noises = without.noises().size();
        double[] kept = new double[without.signalComponents().length];
        for (int j = 0; j < noises; j++) {
            System.arraycopy(
                    weights, j * weights.length / noises, kept, j * kept.length / noises, kept.length / noises);
        }
        return kept;
    }

    /** Each gene's largest under these nulls. */
    private double[] p(Evidence evidence, CourseModel model, double[] weights, List<NullTail> tails) {
        double logPriorOdds = BayesFactor.logPriorOdds(model.signalComponents(), weights);
        NullTail[] nulls = tails.toArray(NullTail[]::new);
        return workers.figures(evidence.logOdds().length, gene -> {
            double logFactor = evidence.logOdds()[gene] - logPriorOdds;
            // With one free direction and no prior, a gene looks the same under every kernel.
            boolean canTell = evidence.freedom()[gene] > (model.priorFreedom() > 0 ? 0 : 1);
            double logP = canTell ? Double.NEGATIVE_INFINITY : 0;
            for (NullTail tail : nulls) {
                logP = Math.max(logP, tail.logP(logFactor));
            }
            return Math.max(Double.MIN_NORMAL, Math.exp(logP));
        });
    }
}
