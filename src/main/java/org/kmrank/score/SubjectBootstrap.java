package org.kmrank.score;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.kmrank.data.Sample;
import org.kmrank.engine.Backend;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.Seeds;
import org.kmrank.engine.Workers;
import org.kmrank.score.Design.Factor;
import org.kmrank.stats.Orthonormal;
import org.kmrank.stats.Subsample;

/**
 * The null of a comparison whose subjects take courses of their own. The model gives all genes the same kinds of such
 * courses, but a gene's may have one shape, as when subjects respond more or less strongly, and it then has fewer degrees
 * of freedom than it seems. So null genes are made from the real ones: each subject's residual course times a random
 * sign (the wild cluster bootstrap of Cameron, Gelbach and Miller 2008).
 */
final class SubjectBootstrap {
    private static final int DRAWS = 9600;

    private SubjectBootstrap() {}

    /** Takes what is left of each gene beside the question's nuisance and any course of each series. */
    static NullTail tail(
            Measurements genes,
            Orthonormal nuisance,
            CourseModel model,
            double[] weights,
            Backend backend,
            Workers workers,
            long seed) {
        Design design = genes.design();
        int S = design.size();
        Orthonormal fitted = Orthonormal.of(
                S,
                nuisance.disjoint(),
                Design.join(
                        nuisance.vectors(),
                        Geometry.weighted(design.groupOfSample().columns(), genes.weights())));
        Factor subjects = Factor.of(design.sampling().samples(), Sample::subject);
        // The groups' means took this share of the residuals.
        double scale = Math.sqrt((double) S / (S - design.groups().size()));
        int[] rows = Subsample.spread(genes.geneCount(), DRAWS / 4);
        List<double[]> residuals = workers.mapIndices(
                rows.length, i -> Residuals.of(genes.observed().row(rows[i]), fitted, genes.weights()));
        SplittableRandom random = Seeds.stream(seed);
        boolean[][] isKept = new boolean[DRAWS][subjects.count()];
        for (boolean[] signs : isKept) {
            IntStream.range(0, signs.length).forEach(subject -> signs[subject] = random.nextBoolean());
        }
        IntFunction<double[]> made = draw -> {
            int i = draw % rows.length;
            double size = scale / genes.unit(rows[i]);
            double[] x = residuals.get(i).clone();
            for (int s = 0; s < S; s++) {
                x[s] *= isKept[draw][subjects.classes()[s]] ? size : -size;
            }
            return x;
        };
        try (GeneScorer scorer = design.isCohort()
                ? new HostScorer(made, workers)
                : backend.load(new ScoreTable(
                        S,
                        IntStream.range(0, DRAWS)
                                .mapToObj(made)
                                .flatMapToDouble(Arrays::stream)
                                .toArray()))) {
            double[] logOdds = scorer.evidence(
                            List.of(new GeneSet(model, IntStream.range(0, DRAWS).toArray())), weights)
                    .getFirst()
                    .logOdds();
            double logPriorOdds = BayesFactor.logPriorOdds(model.signalComponents(), weights);
            return new NullTail(
                    Arrays.stream(logOdds).map(odds -> odds - logPriorOdds).toArray(),
                    DoubleStream.generate(() -> 1).limit(DRAWS).toArray());
        }
    }
}
