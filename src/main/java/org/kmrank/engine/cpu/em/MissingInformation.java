package org.kmrank.engine.cpu.em;

import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;

import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.GeneKernels;
import org.kmrank.engine.cpu.simd.LogProduct;
import org.kmrank.engine.cpu.simd.Matrix;

/** What the missing cells take away from the evidence: at each time, the sum of g g' / R over the genes that lack a cell. */
final class MissingInformation {
    private final MissingCells missing;
    private final int m;
    /** A row for each incomplete gene: g, and then 1 / R. */
    private final double[] table;

    private final int[][] rowStartsAt;
    private final Matrix[] information;
    private final Matrix triangle;

    MissingInformation(MissingCells missing, int m) {
        this.missing = missing;
        this.m = m;
        table = new double[missing.geneCount() * (m + 1) + Matrix.COLUMNS_OF_A_TILE];
        triangle = Matrix.square(m);
        rowStartsAt = new int[missing.genesAt().length][];
        information = new Matrix[rowStartsAt.length];
        for (int t = 0; t < information.length; t++) {
            int[] genes = missing.genesAt()[t];
            rowStartsAt[t] = new int[genes.length];
            Arrays.setAll(rowStartsAt[t], cell -> genes[cell] * (m + 1));
            information[t] = missing.isComplete(t) ? triangle : Matrix.square(m);
        }
    }

    /** Takes the loadings and precisions of the incomplete block with this index. */
    void keep(int block, GeneColumns g, Row precision) {
        for (int j = 0; j <= m; j++) {
            keepFigure(j < m ? g.row(j) : precision, g.genes, block * WIDTH * (m + 1) + j);
        }
    }

    private void keepFigure(Row figure, int genes, int to) {
        double[] values = figure.data();
        for (int at = figure.at(), end = at + genes; at < end; at++, to += m + 1) {
            table[to] = values[at];
        }
    }

    /** Sums over the kept genes, and returns the sum of log 1 / R over the missing cells. */
    double update() {
        LogProduct precisions = new LogProduct();
        for (int t = 0; t < information.length; t++) {
            if (!missing.isComplete(t)) {
                GeneKernels.ACTIVE.sumOuterProducts(table, rowStartsAt[t], triangle);
                information[t].setMirrored(triangle);
                multiplyPrecisions(rowStartsAt[t], precisions);
            }
        }
        return precisions.log();
    }

    /** Four cells a step, as one chain of products would take a third as long as the sums. */
    private void multiplyPrecisions(int[] starts, LogProduct product) {
        int cell = 0;
        for (; cell + 3 < starts.length; cell += 4) {
            product.times((table[starts[cell] + m] * table[starts[cell + 1] + m])
                    * (table[starts[cell + 2] + m] * table[starts[cell + 3] + m]));
        }
        for (; cell < starts.length; cell++) {
            product.times(table[starts[cell] + m]);
        }
    }

    /** For a time at which cells are missing. */
    Matrix information(int t) {
        return information[t];
    }

    void exportLoadings(List<GeneBlock> blocks, DMatrixRMaj G) {
        for (int gene = 0; gene < missing.geneCount(); gene++) {
            System.arraycopy(table, gene * (m + 1), G.data, blocks.get(gene / WIDTH).members[gene % WIDTH] * m, m);
        }
    }

    void exportNoise(List<GeneBlock> blocks, double[] R) {
        for (int gene = 0; gene < missing.geneCount(); gene++) {
            R[blocks.get(gene / WIDTH).members[gene % WIDTH]] = 1 / table[gene * (m + 1) + m];
        }
    }
}
