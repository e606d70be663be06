package org.kmrank.rank;

import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.data.Sampling;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.stats.Eigensystem;

/**
 * One idea of what regulation looks like: a whitened gene x is N(0, s^2 (I + c K)), for each signal-to-noise ratio c of a
 * grid. K has a mean eigenvalue of 1. With w_j the square of x along K's j-th eigenvector and f_j = c k_j / (1 + c k_j),
 * and s^2 integrated out over d degrees of freedom:
 *
 * <pre>
 * q = |x|^2 - sum_j f_j w_j
 * log Bayes factor against noise = (sum_j log(1 - f_j) - d log(q / |x|^2)) / 2
 * signal = E[|signal|^2 | x] = sum_j f_j^2 w_j + (q / d) sum_j f_j,   share = signal / (signal + q)
 * </pre>
 */
final class Kernel {
    static final double[] SIGNAL_TO_NOISE = {0.25, 1, 4, 16};
    static final int LEVELS = SIGNAL_TO_NOISE.length;

    private final GeneColumns.Basis eigenvectors;
    /** For each level f, and then for each level f^2. */
    private final GeneColumns.Basis filters;

    private final double[] logDeterminants = new double[LEVELS];
    private final double[] filterSums = new double[LEVELS];

    /** Takes K up to its scale, in a space of so many dimensions. A K of zero is one more way to be noise. */
    Kernel(Eigensystem K, int dimensions) {
        double[] shares = K.normalised().values();
        DMatrixRMaj f = new DMatrixRMaj(K.rank(), 2 * LEVELS);
        for (int level = 0; level < LEVELS; level++) {
            for (int j = 0; j < K.rank(); j++) {
                double signal = SIGNAL_TO_NOISE[level] * shares[j] * dimensions;
                double filter = signal / (1 + signal);
                f.set(j, level, filter);
                f.set(j, LEVELS + level, filter * filter);
                logDeterminants[level] += Math.log1p(signal);
                filterSums[level] += filter;
            }
        }
        eigenvectors = new GeneColumns.Basis(K.vectors());
        filters = new GeneColumns.Basis(f);
    }

    /** A covariance between times as one between samples: replicates share their signal. */
    static DMatrixRMaj overSamples(DMatrixRMaj overTimes, Sampling sampling) {
        int S = sampling.sampleCount();
        DMatrixRMaj expanded = new DMatrixRMaj(S, S);
        for (int a = 0; a < S; a++) {
            for (int b = 0; b < S; b++) {
                expanded.unsafe_set(a, b, overTimes.unsafe_get(sampling.timeIndex(a), sampling.timeIndex(b)));
            }
        }
        return expanded;
    }

    /**
     * Weighs some genes of a panel under each kernel, for the evidence at the same place. The prior adds its own degrees of
     * freedom and squares to each gene's.
     */
    static void weigh(List<Kernel> kernels, Panel panel, int[] genes, VariancePrior prior, List<Evidence> out) {
        GeneColumns forValues = panel.room();
        GeneColumns forSquares = panel.room();
        GeneColumns forFiltered = new GeneColumns(2 * LEVELS, GeneColumns.WIDTH);
        for (int[] rows : GeneColumns.chunks(genes)) {
            GeneColumns x = forValues.load(panel.values(), rows);
            for (int k = 0; k < kernels.size(); k++) {
                Kernel kernel = kernels.get(k);
                GeneColumns w = x.project(kernel.eigenvectors, forSquares).square();
                kernel.weighBlock(w.project(kernel.filters, forFiltered), panel, rows, prior, out.get(k));
            }
        }
    }

    private void weighBlock(GeneColumns filtered, Panel panel, int[] rows, VariancePrior prior, Evidence out) {
        double priorSquares = prior.freedom() * prior.variance();
        double[] logFactors = new double[LEVELS];
        double[] shares = new double[LEVELS];
        for (int gene = 0; gene < rows.length; gene++) {
            double freedom = panel.freedom()[rows[gene]];
            double squares = panel.squares()[rows[gene]] + priorSquares;
            weighGene(filtered, gene, squares, freedom, freedom + prior.freedom(), logFactors, shares);
            out.set(rows[gene], logFactors, shares);
        }
    }

    private void weighGene(
            GeneColumns filtered,
            int gene,
            double squares,
            double freedom,
            double d,
            double[] logFactors,
            double[] shares) {
        double perSquares = 1 / squares;
        double perFreedom = 1 / d;
        for (int level = 0; level < LEVELS; level++) {
            double q = squares - filtered.get(level, gene);
            logFactors[level] = -(logDeterminants[level] + d * Math.log(q * perSquares)) / 2;
            double noise = q * perFreedom;
            double signal = filtered.get(LEVELS + level, gene) + noise * filterSums[level];
            shares[level] = signal / (signal + noise * freedom);
        }
    }
}
