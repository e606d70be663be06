package org.kmrank.score;

import static org.kmrank.engine.Components.FAINT;
import static org.kmrank.engine.Components.LEAST_LOG;
import static org.kmrank.engine.Components.NEGLIGIBLE;
import static org.kmrank.stats.Orthonormal.dot;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.CourseModel.Kernel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.Likelihoods;
import org.kmrank.engine.Solver;
import org.kmrank.engine.Solver.Curve;
import org.kmrank.engine.Solver.Fit;
import org.kmrank.engine.Solver.Gene;
import org.kmrank.engine.Workers;
import org.kmrank.stats.Orthonormal;

/**
 * Weighs genes under models that have a {@link Solver}, whatever the back end.
 *
 * @param table gives a row, as in a score table
 */
record HostScorer(IntFunction<double[]> table, Workers workers) implements GeneScorer {
    private static final int GENES_OF_A_TASK = 32;

    /** Kernels whose log likelihood must be so far below another's are not worked out. */
    private static final double HOPELESS = 40;

    /** The least that a gene's q may be. */
    static double faint(double[] x) {
        return FAINT * dot(x, x) + Double.MIN_NORMAL;
    }

    /** With 0 in each missing cell. */
    static double[] filled(double[] values) {
        double[] x = new double[values.length];
        for (int s = 0; s < x.length; s++) {
            x[s] = Double.isNaN(values[s]) ? 0 : values[s];
        }
        return x;
    }

    @Override
    public Likelihoods weigh(List<GeneSet> sets) {
        return new Rows(
                workers.map(sets, set -> {
                    double[][] L = new double[set.rows().length][];
                    forEachGene(set, (gene, i) -> L[i] = gene.L);
                    return L;
                }),
                workers);
    }

    @Override
    public List<Evidence> evidence(List<GeneSet> sets, double[] weights) {
        return workers.map(sets, set -> {
            Evidence out = Evidence.blank(set.rows().length);
            forEachGene(set, (gene, i) -> {
                gene.posterior(weights, out, i);
                out.logOdds()[i] = gene.agreed().logOdds(weights);
            });
            return out;
        });
    }

    @Override
    public Curves curves(GeneSet set, double[] weights) {
        int points =
                set.model().noises().getFirst().kernels().getFirst().readout().variances().numCols;
        DMatrixRMaj means = new DMatrixRMaj(set.rows().length, points);
        Curves out = new Curves(Evidence.blank(means.numRows), means, means.createLike(), means.createLike());
        forEachGene(set, (gene, i) -> gene.mixCurves(weights, out, i));
        return out;
    }

    @Override
    public List<DMatrixRMaj> grams(List<GeneSet> sets, List<double[]> weights) {
        throw new UnsupportedOperationException("A solver's noises share no coordinates.");
    }

    @Override
    public void close() {}

    private void forEachGene(GeneSet set, ObjIntConsumer<Weighed> work) {
        boolean[] isSignal = set.model().signalComponents();
        int genes = set.rows().length;
        workers.run(
                Math.ceilDiv(genes, GENES_OF_A_TASK),
                task -> IntStream.range(task * GENES_OF_A_TASK, Math.min(genes, (task + 1) * GENES_OF_A_TASK))
                        .forEach(i -> work.accept(weigh(set, isSignal, i), i)));
    }

    private Weighed weigh(GeneSet set, boolean[] isSignal, int i) {
        Solver solver = Objects.requireNonNull(set.model().solver());
        double[] x = table.apply(set.rows()[i]);
        GeneSet.Rotation rotation = set.rotation();
        Gene[] noises = rotation == null
                ? solver.solve(x, set.model().noises().size())
                : new Gene[] {solver.turn(x, rotation.basis(), rotation.squares()[i])};
        return new Weighed(set.model(), isSignal, x, noises);
    }

    /** One gene under every component. */
    private static final class Weighed {
        /** Relative to the largest. */
        final double[] L;

        private final CourseModel model;
        private final boolean[] isSignal;
        private final double[] x;
        private final Gene[] noises;
        private final int d;

        /** The number of components of each noise. */
        private final int each;

        private final @Nullable Fit[] fits;

        Weighed(CourseModel model, boolean[] isSignal, double[] x, Gene[] noises) {
            this.model = model;
            this.isSignal = isSignal;
            this.x = x;
            this.noises = noises;
            d = noises[0].freedom();
            each = 1
                    + kernels(0).stream()
                            .mapToInt(kernel -> kernel.levels().length)
                            .sum();
            fits = new Fit[each * noises.length];
            L = new double[fits.length];
            Arrays.fill(L, Double.NEGATIVE_INFINITY);
            double[] bounds = new double[noises.length];
            for (int j = 0; j < noises.length; j++) {
                Fit flat = noises[j].flat();
                set(j * each, flat);
                bounds[j] = logLikelihood(j, noises[j].leastSquares(), flat.logDeterminant());
            }
            // Many subjects leave little doubt about the noise, so most noises are spared their kernels.
            List<Integer> likeliestFirst = IntStream.range(0, bounds.length)
                    .boxed()
                    .sorted(Comparator.comparingDouble(j -> -bounds[j]))
                    .toList();
            double best = Double.NEGATIVE_INFINITY;
            for (int j : likeliestFirst) {
                int first = j * each + 1;
                for (Kernel kernel : bounds[j] > best - HOPELESS ? kernels(j) : List.<Kernel>of()) {
                    best = climb(noises[j].fits(kernel), first, kernel.levels().length, best);
                    first += kernel.levels().length;
                }
            }
            double peak = Arrays.stream(L).max().orElseThrow();
            double least = Math.exp(LEAST_LOG);
            for (int c = 0; c < L.length; c++) {
                L[c] = L[c] - peak > LEAST_LOG ? Math.exp(L[c] - peak) : least;
            }
        }

        /** Up a kernel's levels, until the likelihood is falling and hopeless. Takes and returns the best kernel's so far. */
        private double climb(IntFunction<Fit> ofLevels, int first, int levels, double best) {
            for (int c = first; c < first + levels; c++) {
                set(c, ofLevels.apply(c - first));
                best = Math.max(best, L[c]);
                if (c > first && L[c] < L[c - 1] && L[c] < best - HOPELESS) {
                    break;
                }
            }
            return best;
        }

        private List<Kernel> kernels(int noise) {
            return model.noises().get(noise).kernels();
        }

        private void set(int c, Fit fit) {
            fits[c] = fit;
            L[c] = logLikelihood(c / each, fit.squares(), fit.logDeterminant());
        }

        private double logLikelihood(int noise, double q, double logDeterminant) {
            double nu = model.priorFreedom();
            double prior = model.noises().get(noise).priorVariance();
            return -(logDeterminant + (d + nu) * Math.log(nu * prior + q) - nu * Math.log(prior)) / 2;
        }

        /** nu s0^2 + q. */
        private double squares(int c, Fit fit) {
            return model.priorFreedom() * model.noises().get(c / each).priorVariance() + fit.squares();
        }

        /** The same with no more of a course than the subjects agree on. */
        Weighed agreed() {
            int best = 1;
            for (int c = 0; c < L.length; c++) {
                best = isSignal[c] && L[c] > L[best] ? c : best;
            }
            Fit fit = fits[best];
            Gene[] agreed = fit == null
                    ? noises
                    : Objects.requireNonNull(model.solver())
                            .agreed(x, noises, best / each, fit, squares(best, fit) / (d + model.priorFreedom()));
            return Arrays.equals(agreed, noises) ? this : new Weighed(model, isSignal, x, agreed);
        }

        double logOdds(double[] weights) {
            double[] ofSides = new double[2];
            for (int c = 0; c < L.length; c++) {
                ofSides[isSignal[c] ? 1 : 0] += weights[c] * L[c];
            }
            return Math.log(ofSides[1]) - Math.log(ofSides[0]);
        }

        /** Of each component. Writes what it says of the gene at its place in the evidence. */
        double[] posterior(double[] weights, Evidence out, int place) {
            double[] posterior = new double[L.length];
            double total = dot(weights, L);
            double explained = 0;
            double left = 0;
            for (int c = 0; c < L.length; c++) {
                Fit fit = fits[c];
                if (fit != null) {
                    double ofNoise =
                            Objects.requireNonNull(fits[c / each * each]).squares();
                    posterior[c] = weights[c] * L[c] / total;
                    explained += isSignal[c] ? posterior[c] * (ofNoise - fit.squares()) : 0;
                    left += posterior[c] * squares(c, fit);
                }
            }
            out.logOdds()[place] = logOdds(weights);
            out.signal()[place] = Math.max(0, explained) / Math.max(1, d);
            out.noise()[place] = left / Math.max(1, d + model.priorFreedom());
            out.freedom()[place] = d;
            return posterior;
        }

        /** Writes the moments of the mixture of the components' curves. */
        void mixCurves(double[] weights, Curves out, int place) {
            double[] posterior = posterior(weights, out.evidence(), place);
            int T = out.means().numCols;
            double[] means = out.means().data;
            double[] variances = out.variances().data;
            double[] covariances = out.covariances().data;
            double total =
                    Arrays.stream(posterior).filter(mass -> mass > NEGLIGIBLE).sum();
            for (int c = 0; c < posterior.length; c++) {
                if (posterior[c] > NEGLIGIBLE) {
                    Fit fit = Objects.requireNonNull(fits[c]);
                    Curve curve = fit.curve(T);
                    double[] m = curve.means();
                    double mass = posterior[c] / total;
                    double variance = squares(c, fit) / Math.max(1, d + model.priorFreedom() - 2);
                    for (int t = 0, at = place * T; t < T; t++, at++) {
                        means[at] += mass * m[t];
                        variances[at] += mass * (variance * curve.variances()[t] + m[t] * m[t]);
                        covariances[at] += mass * (variance * curve.covariances()[t] + m[t] * m[0]);
                    }
                }
            }
            for (int at = place * T; at < (place + 1) * T; at++) {
                variances[at] = Math.max(0, variances[at] - means[at] * means[at]);
                covariances[at] -= means[at] * means[place * T];
            }
        }
    }

    /** For each set, a row for each gene. */
    private record Rows(List<double[][]> sets, Workers workers) implements Likelihoods {
        @Override
        public List<double[]> learn(List<int[]> pools, double[] imagined, int steps) {
            return workers.map(pools, pool -> {
                List<double[]> genes = Arrays.stream(pool)
                        .mapToObj(sets::get)
                        .flatMap(Arrays::stream)
                        .toList();
                double total = genes.size() + Arrays.stream(imagined).sum();
                double[] weights = imagined.clone();
                for (int step = 0; step < steps; step++) {
                    double[] sums = new double[weights.length];
                    for (double[] L : genes) {
                        Orthonormal.addScaled(1 / dot(weights, L), L, sums);
                    }
                    Arrays.setAll(weights, c -> (imagined[c] + weights[c] * sums[c]) / total);
                }
                return weights;
            });
        }

        @Override
        public List<double[]> mix(List<Mixture> mixtures) {
            return workers.map(
                    mixtures,
                    mixture -> Arrays.stream(sets.get(mixture.set()))
                            .mapToDouble(L -> dot(mixture.weights(), L))
                            .toArray());
        }

        @Override
        public void close() {}
    }
}
