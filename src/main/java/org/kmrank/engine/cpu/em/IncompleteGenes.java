package org.kmrank.engine.cpu.em;

import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;

import java.util.List;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.GeneKernels;
import org.kmrank.engine.cpu.simd.Matrix;

/**
 * The regression of genes that lack cells. Each has its own matrix S_i = S - sum of M_t over its missing cells, and a
 * block's systems are solved side by side, one gene a lane. Symmetric matrices are packed as their lower
 * triangles.
 */
final class IncompleteGenes {
    /** 1 / R of the block in hand. */
    final Row precision;

    private final List<GeneBlock> blocks;
    private final MissingCells missing;
    private final GeneInformation evidence;
    private final int m;
    /** A row a time: -M_t where cells are missing. Row T is S. */
    private final Matrix terms;

    /** S_i. */
    private final GeneColumns systems;

    private final GeneColumns reduced;
    private final GeneColumns room;

    IncompleteGenes(PackedPartition genes, int dimension, GeneInformation evidence) {
        this.evidence = evidence;
        blocks = genes.incomplete();
        missing = genes.missing();
        m = blocks.isEmpty() ? 0 : dimension;
        int entries = Math.ceilDiv(packed(m, 0), GeneKernels.ENTRIES_OF_A_TILE) * GeneKernels.ENTRIES_OF_A_TILE;
        terms = new Matrix(genes.course().timeCount() + 1, entries);
        systems = new GeneColumns(entries, WIDTH);
        reduced = new GeneColumns(m, WIDTH);
        room = new GeneColumns(m, WIDTH);
        precision = new GeneColumns(1, WIDTH).row(0);
    }

    private static int packed(int i, int j) {
        return i * (i + 1) / 2 + j;
    }

    /** Takes the second moment over all samples. */
    void maximise(Posterior posterior, Matrix S) {
        int T = terms.rows - 1;
        for (int i = 0; i < m; i++) {
            System.arraycopy(S.data, S.index(i, 0), terms.data, terms.index(T, packed(i, 0)), i + 1);
        }
        for (int t = 0; t < T; t++) {
            if (!missing.isComplete(t)) {
                setTerm(t, posterior.covariances[t + 1], posterior.means);
            }
        }
        for (int index = 0; index < blocks.size(); index++) {
            GeneBlock block = blocks.get(index);
            GeneKernels.ACTIVE.sumTerms(terms, missing.masks().get(index), systems);
            GeneColumns g = block.sums.project(posterior.meansAtTimes, room);
            System.arraycopy(block.squares.data(), block.squares.at(), precision.data(), precision.at(), WIDTH);
            GeneKernels.ACTIVE.solve(systems, g, reduced, precision);
            GeneKernels.ACTIVE.divide(g.genes, block.counts, precision, block.leastUnexplained, precision);
            evidence.add(block, g, precision);
            evidence.absence.keep(index, g, precision);
        }
    }

    private void setTerm(int t, Matrix P, Matrix means) {
        double[] y = means.data;
        int row = means.index(t + 1, 0);
        for (int i = 0, at = terms.index(t, 0); i < m; i++) {
            for (int j = 0; j <= i; j++) {
                terms.data[at++] = -(P.data[P.index(i, j)] + y[row + i] * y[row + j]);
            }
        }
    }
}
