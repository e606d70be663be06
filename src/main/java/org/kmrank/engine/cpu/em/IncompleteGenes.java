package org.kmrank.engine.cpu.em;

import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;

import java.util.List;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.GeneKernels;
import org.kmrank.engine.cpu.simd.Matrix;

/**
 * The regression of genes that lack cells. Each has its own matrix S_i = S - sum of M_t over its missing cells, and a
 * block's systems are solved side by side, one gene a lane, by S_i = L D L'. Symmetric matrices are packed as their lower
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

    /** S_i, and then L below its diagonal and 1 / D on it. */
    private final GeneColumns systems;

    private final GeneColumns reduced;
    private final GeneColumns room;
    private final Row ones;
    private final Row zeros;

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
        GeneColumns single = new GeneColumns(3, WIDTH);
        precision = single.row(0);
        zeros = single.row(1);
        ones = single.row(2);
        ones.fill(1);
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
            factor(block.size());
            GeneColumns g = block.sums.project(posterior.meansAtTimes, room);
            solve(block, g);
            evidence.add(block, g, precision);
            evidence.absence.keep(index, g, precision);
        }
    }

    private void setTerm(int t, Matrix P, Matrix means) {
        double[] y = means.data;
        int row = means.index(t + 1, 0);
        for (int i = 0, at = terms.index(t, 0); i < m; i++) {
            for (int j = 0; j <= i; j++) {
                terms.data[at++] = -(P.data[i * P.rowStride + j] + y[row + i] * y[row + j]);
            }
        }
    }

    /** Row by row: u = L^-1 S_i., L_ij = u_j / D_j and D_i = S_ii - sum_j u_j L_ij. */
    private void factor(int genes) {
        for (int i = 0; i < m; i++) {
            eliminate(genes, systems, packed(i, 0), i);
            Row diagonal = systems.row(packed(i, i));
            GeneKernels.ACTIVE.subtractProducts(
                    genes, diagonal, reduced.row(0), systems.row(packed(i, 0)), i, diagonal);
            GeneKernels.ACTIVE.divide(genes, ones, diagonal, zeros, diagonal);
        }
    }

    /** For so many rows x from the first on: reduced = L^-1 x, and x becomes D^-1 L^-1 x. */
    private void eliminate(int genes, GeneColumns x, int first, int count) {
        for (int j = 0; j < count; j++) {
            Row row = x.row(first + j);
            GeneKernels.ACTIVE.subtractProducts(
                    genes, row, reduced.row(0), systems.row(packed(j, 0)), j, reduced.row(j));
            GeneKernels.ACTIVE.multiply(genes, reduced.row(j), systems.row(packed(j, j)), row);
        }
    }

    /** Turns a_i into g_i, and sets the precisions. Half way, g_i' a_i is (L^-1 a_i)' D^-1 (L^-1 a_i). */
    private void solve(GeneBlock block, GeneColumns g) {
        int genes = block.size();
        eliminate(genes, g, 0, m);
        GeneKernels.ACTIVE.subtractProducts(genes, block.squares, reduced.row(0), g.row(0), m, precision);
        block.precisions(precision, precision);
        for (int i = m - 1; i > 0; i--) {
            for (int j = 0; j < i; j++) {
                GeneKernels.ACTIVE.subtractProducts(genes, g.row(j), systems.row(packed(i, j)), g.row(i), 1, g.row(j));
            }
        }
    }
}
