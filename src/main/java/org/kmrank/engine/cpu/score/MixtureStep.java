package org.kmrank.engine.cpu.score;

import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.GeneKernels;
import org.kmrank.engine.cpu.simd.LaneSums;
import org.kmrank.engine.cpu.simd.Matrix;

/** The E step for the weights of a mixture, given blocks with each gene's likelihood under each component, a row each. */
public final class MixtureStep {
    private final List<GeneColumns> likelihoods;
    private final Matrix weights;
    private final Matrix totals;
    private final LaneSums sums;
    private final GeneColumns room = new GeneColumns(1, GeneColumns.WIDTH);
    private final Row ones = new GeneColumns(1, GeneColumns.WIDTH).row(0);
    /** Keeps the padding, whose likelihoods are zero, finite. */
    private final Row least = new GeneColumns(1, GeneColumns.WIDTH).row(0);

    public MixtureStep(List<GeneColumns> likelihoods, int components) {
        this.likelihoods = likelihoods;
        weights = new Matrix(components, 1);
        totals = new Matrix(1, components);
        sums = LaneSums.of(1, components);
        ones.fill(1);
        least.fill(1e-300);
    }

    /** The expected number of genes of each component: w_c sum_i L_ci / sum_k w_k L_ki. */
    public double[] expectedCounts(double[] w) {
        weights.setTo(DMatrixRMaj.wrap(w.length, 1, w));
        for (GeneColumns block : likelihoods) {
            GeneColumns mixed = block.project(weights, room);
            GeneKernels.ACTIVE.divide(block.genes, ones, mixed.row(0), least, mixed.row(0));
            GeneKernels.ACTIVE.addDots(mixed, block, sums);
        }
        sums.drainTo(totals);
        double[] counts = new double[w.length];
        Arrays.setAll(counts, c -> w[c] * totals.data[c]);
        return counts;
    }
}
