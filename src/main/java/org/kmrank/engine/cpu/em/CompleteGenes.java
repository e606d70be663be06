package org.kmrank.engine.cpu.em;

import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;

import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.dense.row.decomposition.chol.CholeskyDecompositionInner_DDRM;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.GeneKernels;
import org.kmrank.engine.cpu.simd.LaneSums;
import org.kmrank.engine.cpu.simd.Matrix;

/**
 * The regression of genes that lack no cell. They share S = L L', so in the basis X = Y L^-T a gene costs two products
 * with its values and nothing of order m^2:
 *
 * <pre>
 * c_i = X' z_i,   g_i' a_i = |c_i|^2,   g_i = U' z_i with U = X L^-1,   b' = L^-T sum_i c_i z_i' / R_i,   J = U' b
 * </pre>
 */
final class CompleteGenes {
    /** A row of 1 / R for each block. */
    final GeneColumns precisions;

    private final List<GeneBlock> blocks;
    private final int samples;
    private final GeneInformation evidence;
    private final CholeskyDecompositionInner_DDRM cholesky = new CholeskyDecompositionInner_DDRM(true);
    private final Matrix inverseL;
    private final Matrix transposedInverseL;
    private final Matrix transposedY;
    private final Matrix X;
    private final Matrix whitenedB;
    private final Matrix b;
    private final Matrix whitenedJ;
    private final Matrix J;
    private final LaneSums sums;
    private final GeneColumns room;

    CompleteGenes(PackedPartition genes, int m, GeneInformation evidence) {
        this.evidence = evidence;
        blocks = genes.complete();
        samples = genes.course().sampleCount();
        int T = genes.course().timeCount();
        precisions = new GeneColumns(blocks.size(), WIDTH);
        inverseL = Matrix.square(m);
        transposedInverseL = Matrix.square(m);
        transposedY = new Matrix(m, T);
        X = new Matrix(T, m);
        whitenedB = new Matrix(m, T);
        b = new Matrix(T, m);
        whitenedJ = Matrix.square(m);
        J = Matrix.square(m);
        sums = LaneSums.of(m, T);
        room = new GeneColumns(m, WIDTH);
    }

    /** Takes the smoothed regulators and the second moment over all samples. */
    void maximise(Matrix Y, Matrix S) {
        if (blocks.isEmpty()) {
            return;
        }
        invertFactor(S);
        transposedY.setTranspose(Y);
        transposedInverseL.setTranspose(inverseL);
        X.setTransposeTimes(transposedY, transposedInverseL);
        for (int index = 0; index < blocks.size(); index++) {
            update(blocks.get(index), precisions.row(index));
        }
        sums.drainTo(whitenedB);
        b.setTransposeTimes(whitenedB, inverseL);
        whitenedJ.setTransposeTimes(X, b);
        J.setTransposeTimes(inverseL, whitenedJ);
        J.symmetrise();
        evidence.addTotals(b, J);
    }

    private void update(GeneBlock block, Row precision) {
        GeneColumns c = block.sums.project(X, room);
        GeneKernels.ACTIVE.weigh(c, block.squares, samples, FitSettings.NOISE_FLOOR, precision);
        GeneKernels.ACTIVE.addDots(c, block.sums, sums);
        evidence.addNoise(block, precision);
    }

    private void invertFactor(Matrix S) {
        DMatrixRMaj L = S.toEjml();
        if (cholesky.decompose(L)) {
            TriangularSolver_DDRM.invertLower(L.data, L.numRows);
        } else {
            Arrays.fill(L.data, Double.NaN);
        }
        inverseL.setTo(L);
    }

    /** The loadings of the last M step, which did not need them. */
    void exportLoadings(DMatrixRMaj G) {
        Matrix U = new Matrix(X.rows, X.columns);
        Matrix transposedX = new Matrix(X.columns, X.rows);
        transposedX.setTranspose(X);
        U.setTransposeTimes(transposedX, inverseL);
        for (GeneBlock block : blocks) {
            block.sums.project(U, room).copyTo(G.data, block.members);
        }
    }

    void exportNoise(double[] R) {
        for (int index = 0; index < blocks.size(); index++) {
            int[] members = blocks.get(index).members;
            for (int gene = 0; gene < members.length; gene++) {
                R[members[gene]] = 1 / precisions.get(index, gene);
            }
        }
    }
}
