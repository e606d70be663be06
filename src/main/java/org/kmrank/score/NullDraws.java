package org.kmrank.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.Backend;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.CourseModel.Kernel;
import org.kmrank.engine.CourseModel.Noise;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.Likelihoods;
import org.kmrank.engine.Likelihoods.Mixture;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.Seeds;
import org.kmrank.engine.Solver;
import org.kmrank.engine.Workers;
import org.kmrank.stats.ChiSquare;
import org.kmrank.stats.Eigensystem;
import org.kmrank.stats.Orthonormal;

/**
 * Made-up genes that tell the null of a Bayes factor by importance sampling. Most are drawn from the signal components,
 * and each counts by how much likelier the null makes it than the draws did. So they reach far into the tail, where
 * plain null genes would have to number billions.
 */
final class NullDraws {
    private static final int DRAWS = 6000;
    private static final double NULL_SHARE = 0.25;
    private static final double MOST_EMPHASIS = 3;

    private NullDraws() {}

    /** For each of these weights, the tail of its Bayes factor among independent genes of the null components it mixes. */
    static List<NullTail> tails(
            CourseModel model, List<double[]> weights, Backend backend, Workers workers, long seed) {
        boolean[] isSignal = model.signalComponents();
        List<Source> sources = sources(model);
        double[] shares = MixtureWeights.even(isSignal, NULL_SHARE, 1 - NULL_SHARE);
        // The faint levels serve the p at which calls are made, and the strong ones only their exponents.
        Arrays.setAll(shares, c -> shares[c] * sources.get(c).emphasis);
        double total = Arrays.stream(shares).sum();
        int[] starts = new int[shares.length + 1];
        double sum = 0;
        for (int c = 0; c < shares.length; c++) {
            sum += shares[c] / total;
            starts[c + 1] = (int) Math.round(DRAWS * sum);
            shares[c] = starts[c + 1] - starts[c];
        }
        try (GeneScorer scorer = scorer(model, sources, starts, backend, workers, seed);
                Likelihoods likelihoods = scorer.weigh(
                        List.of(new GeneSet(model, IntStream.range(0, DRAWS).toArray())))) {
            double[] ofDraws = likelihoods.mix(List.of(new Mixture(0, shares))).getFirst();
            return weights.stream()
                    .map(mixed -> likelihoods.mix(BayesFactor.sides(0, isSignal, mixed)))
                    .map(sides -> {
                        double[] counts = new double[DRAWS];
                        Arrays.setAll(counts, draw -> sides.get(1)[draw] / ofDraws[draw]);
                        return new NullTail(BayesFactor.logs(sides.get(0), sides.get(1)), counts);
                    })
                    .toList();
        }
    }

    /** Takes the first draw of each source. A solver's genes are long, so each is made when it is asked for. */
    private static GeneScorer scorer(
            CourseModel model, List<Source> sources, int[] starts, Backend backend, Workers workers, long seed) {
        Solver solver = model.solver();
        if (solver == null) {
            double[] values = new double[DRAWS * model.basis().numRows];
            workers.run(
                    sources.size(),
                    c -> draw(model, sources.get(c), starts[c], starts[c + 1], Seeds.stream(seed, c), values));
            return backend.load(new ScoreTable(model.basis().numRows, values));
        }
        List<Source> ofDraws = IntStream.range(0, sources.size())
                .boxed()
                .flatMap(c -> Collections.nCopies(starts[c + 1] - starts[c], sources.get(c)).stream())
                .toList();
        return new HostScorer(draw -> draw(model, solver, ofDraws.get(draw), Seeds.stream(seed, draw)), workers);
    }

    private static double[] draw(CourseModel model, Solver solver, Source source, SplittableRandom random) {
        double[] x = solver.draw(source.noise, random);
        if (source.kernel != null) {
            solver.addCourse(x, source.noise, source.kernel, source.level, random);
        }
        double deviation = Math.sqrt(source.priorVariance * noiseVariance(model.priorFreedom(), random));
        CommonOps_DDRM.scale(deviation, DMatrixRMaj.wrap(1, x.length, x));
        return x;
    }

    /** A component as its noise, plus the columns of a factor of its kernel in the samples' space times a level. */
    private record Source(
            int noise,
            @Nullable Kernel kernel,
            double[][] ofNoise,
            double priorVariance,
            double[][] ofKernel,
            double level,
            double emphasis) {}

    private static List<Source> sources(CourseModel model) {
        List<Source> sources = new ArrayList<>();
        for (int j = 0; j < model.noises().size(); j++) {
            Noise noise = model.noises().get(j);
            DMatrixRMaj factor = rooted(noise.vectors(), noise.strengths());
            double[][] ofNoise = overSamples(model, factor);
            sources.add(new Source(j, null, ofNoise, noise.priorVariance(), new double[0][], 0, 1));
            for (Kernel kernel : noise.kernels()) {
                DMatrixRMaj V = rooted(kernel.vectors(), kernel.strengths());
                if (factor.numCols > 0 && V.numCols > 0) {
                    CommonOps_DDRM.multAdd(factor, CommonOps_DDRM.multTransA(factor, V, null), V);
                }
                double[][] ofKernel = overSamples(model, V);
                for (double level : kernel.levels()) {
                    sources.add(new Source(
                            j,
                            kernel,
                            ofNoise,
                            noise.priorVariance(),
                            ofKernel,
                            level,
                            MOST_EMPHASIS * Math.sqrt(kernel.levels()[0] / level)));
                }
            }
        }
        return sources;
    }

    private static double[][] overSamples(CourseModel model, DMatrixRMaj columns) {
        return CommonOps_DDRM.multTransAB(columns, model.basis(), null).get2DData();
    }

    private static DMatrixRMaj rooted(DMatrixRMaj vectors, double[] strengths) {
        return new Eigensystem(strengths, vectors).map(Math::sqrt).scaledVectors();
    }

    private static void draw(
            CourseModel model, Source source, int from, int to, SplittableRandom random, double[] values) {
        double[] x = new double[model.basis().numRows];
        for (int gene = from; gene < to; gene++) {
            double deviation = Math.sqrt(source.priorVariance * noiseVariance(model.priorFreedom(), random));
            for (int s = 0; s < x.length; s++) {
                x[s] = deviation * random.nextGaussian();
            }
            addRandomMix(source.ofNoise, deviation, random, x);
            addRandomMix(source.ofKernel, deviation * Math.sqrt(source.level), random, x);
            System.arraycopy(x, 0, values, gene * x.length, x.length);
        }
    }

    /** A draw from the prior, whose scale is 1. Without a prior, no result depends on a gene's scale. */
    static double noiseVariance(double priorFreedom, SplittableRandom random) {
        return priorFreedom > 0 ? priorFreedom / ChiSquare.draw(priorFreedom, random) : 1;
    }

    private static void addRandomMix(double[][] columns, double deviation, SplittableRandom random, double[] x) {
        for (double[] column : columns) {
            Orthonormal.addScaled(deviation * random.nextGaussian(), column, x);
        }
    }
}
