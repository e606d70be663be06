package org.kmrank.engine.cpu.score;

import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;

import java.util.Arrays;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.cpu.score.PackedModel.Run;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.Matrix;
import org.kmrank.engine.cpu.simd.ScoreKernels;

/** A block of genes under every component, by the equations of {@link org.kmrank.engine.CourseModel}. It serves block after block. */
final class BlockLikelihoods {
    /** The rows of {@link ScoreKernels#addPosteriors}. */
    private static final int MASS = 0;

    private static final int LEFT = 1;
    private static final int EXPLAINED = 2;

    final Projections block;
    final MissingSamples missing;
    /** Relative to the gene's largest. */
    GeneColumns L;
    /** nu s0^2 + q. */
    GeneColumns r;
    /** d. */
    final int[] freedom = new int[WIDTH];

    private final PackedModel packed;
    private final Filtering filtering;
    private final Row halfPowers = Projections.row();
    private final GeneColumns ofSignal = Projections.buffer(3);
    private final GeneColumns ofNull = Projections.buffer(3);

    BlockLikelihoods(ScoreTable table, PackedModel packed) {
        this.packed = packed;
        block = new Projections(table, packed);
        missing = new MissingSamples(packed, block);
        filtering = new Filtering(packed);
        L = Projections.buffer(packed.components());
        r = filtering.left;
    }

    /** As {@link Projections#load}. */
    int load(GeneSet set, Matrix basis, int from, int to) {
        int genes = block.load(set, basis, from, to);
        for (int f = 0; f < block.y.length; f++) {
            block.project(f).squared(filtering.terms);
            filtering.subtract(packed.families.get(f), block.squares, genes);
        }
        r = r.resized(r.rows, genes);
        L = L.resized(L.rows, genes);
        System.arraycopy(packed.logConstants.data, 0, L.data, 0, L.data.length);
        Arrays.fill(freedom, packed.model.freedom());
        if (block.cells() > 0) {
            missing.eliminate(r, L, freedom);
        }
        for (int gene = 0; gene < genes; gene++) {
            halfPowers.set(gene, (freedom[gene] + packed.model.priorFreedom()) / 2);
        }
        ScoreKernels.ACTIVE.subtractLogs(r, block.least, packed.priorSquares, halfPowers, L);
        ScoreKernels.ACTIVE.toRatios(L);
        return genes;
    }

    /** Writes what a mixture says of the genes, from this place on. */
    void weigh(double[] weights, Evidence out, int first) {
        Arrays.fill(ofSignal.data, 0);
        Arrays.fill(ofNull.data, 0);
        for (Run run : packed.runs) {
            ScoreKernels.ACTIVE.addPosteriors(
                    weights, run.from(), run.to(), L, r, r.row(run.noise()), run.isSignal() ? ofSignal : ofNull);
        }
        for (int gene = 0, place = first; gene < L.genes; gene++, place++) {
            int d = freedom[gene];
            double left = ofSignal.get(LEFT, gene) + ofNull.get(LEFT, gene);
            out.logOdds()[place] = Math.log(ofSignal.get(MASS, gene)) - Math.log(ofNull.get(MASS, gene));
            out.signal()[place] = Math.max(0, ofSignal.get(EXPLAINED, gene) / total(gene)) / Math.max(1, d);
            out.noise()[place] = left / total(gene) / Math.max(1, d + packed.model.priorFreedom());
            out.freedom()[place] = d;
        }
    }

    /** The sum of a gene's weighted likelihoods, once {@link #weigh} has run. */
    double total(int gene) {
        return ofSignal.get(MASS, gene) + ofNull.get(MASS, gene);
    }

    /** The likelihoods in storage of their own, whose padding is zero. */
    GeneColumns copy() {
        GeneColumns copy = new GeneColumns(L.rows, L.genes);
        for (int c = 0; c < L.rows; c++) {
            System.arraycopy(L.data, L.index(c, 0), copy.data, copy.index(c, 0), L.genes);
        }
        return copy;
    }
}
