package org.kmrank.engine.cpu.simd;

import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;

/** The sum of weight x x' over genes x, which come a block at a time. */
public final class Gram {
    private final LaneSums sums;
    private final GeneColumns weighted;
    private final Row weights = new GeneColumns(1, GeneColumns.WIDTH).row(0);

    /** For genes of so many values. */
    public Gram(int rows) {
        sums = LaneSums.symmetric(rows);
        weighted = new GeneColumns(rows, GeneColumns.WIDTH);
    }

    /** Adds genes of weight 1. */
    public void add(GeneColumns genes) {
        GeneKernels.ACTIVE.addDots(genes, genes, sums);
    }

    /** Takes a finite weight for each gene of the block. */
    public void add(GeneColumns genes, double[] weightOfGene) {
        System.arraycopy(weightOfGene, 0, weights.data(), weights.at(), genes.genes);
        GeneKernels.ACTIVE.addDots(genes.weighted(weights, weighted), genes, sums);
    }

    /** The sum so far, after which it starts again from zero. */
    public DMatrixRMaj drain() {
        Matrix total = Matrix.square(weighted.rows);
        sums.drainTo(total);
        return total.toEjml();
    }
}
