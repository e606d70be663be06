package org.kmrank.engine.cpu.em;

import java.util.Arrays;
import org.kmrank.data.Sampling;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.GeneKernels;
import org.kmrank.engine.cpu.simd.LaneSums;
import org.kmrank.engine.cpu.simd.Matrix;
import org.kmrank.engine.cpu.simd.MatrixKernels;

/**
 * All that the genes say of the regulators, reduced to m dimensions by the Woodbury identity:
 *
 * <pre>
 * log p(Z | Y) = constant + sum_t (b_t' Y_t - Y_t' J_t Y_t / 2),   J_t = G' R^-1 G,   b_t = G' R^-1 Z_t
 * </pre>
 *
 * where G, R and Z_t run over the cells observed at time t.
 */
final class GeneInformation {
    private static final double LOG_TWO_PI = Math.log(2 * Math.PI);

    /** Row t + 1 is b_t; row 0 belongs to the initial state and stays zero. */
    final Matrix b;

    final MissingInformation absence;

    private final Sampling sampling;
    private final MissingCells missing;
    private final long cells;
    /** J for one complete sample. */
    private final Matrix J;

    private final LaneSums sumsOfB;
    private final LaneSums sumsOfJ;
    private final GeneColumns room;
    private final Matrix transposedPartOfB;
    private final Matrix partOfB;
    private final Matrix partOfJ;
    private final Matrix transposedY;
    private final Matrix informed;
    private final NoiseSums noise = new NoiseSums();
    private boolean hasLaneSums;
    private double logPrecisions;
    private double weightedSquares;

    GeneInformation(PackedPartition genes, int m) {
        sampling = genes.course().sampling();
        missing = genes.missing();
        cells = (long) genes.partition().size() * sampling.sampleCount()
                - Arrays.stream(missing.genesAt()).mapToLong(at -> at.length).sum();
        int T = sampling.timeCount();
        absence = new MissingInformation(missing, m);
        b = new Matrix(T + 1, m);
        J = Matrix.square(m);
        sumsOfB = LaneSums.of(m, T);
        sumsOfJ = LaneSums.symmetric(m);
        room = new GeneColumns(m, GeneColumns.WIDTH);
        transposedPartOfB = new Matrix(m, T);
        partOfB = new Matrix(T, m);
        partOfJ = Matrix.square(m);
        transposedY = new Matrix(m, T + 1);
        informed = new Matrix(T + 1, m);
    }

    void begin() {
        b.clear();
        J.clear();
        hasLaneSums = false;
    }

    /** Adds a block of genes with loadings g = G' and precisions 1 / R. */
    void add(GeneBlock block, GeneColumns g, Row precision) {
        GeneColumns w = g.weighted(precision, room);
        GeneKernels.ACTIVE.addDots(w, block.sums, sumsOfB);
        GeneKernels.ACTIVE.addDots(w, g, sumsOfJ);
        hasLaneSums = true;
        addNoise(block, precision);
    }

    /** Adds b, a row a time, and J of genes whose noise is added by the block. */
    void addTotals(Matrix bOfGenes, Matrix JOfGenes) {
        double[] sums = b.data;
        double[] terms = bOfGenes.data;
        for (int at = 0, stride = b.rowStride; at < bOfGenes.rows * stride; at++) {
            sums[stride + at] += terms[at];
        }
        J.add(1, JOfGenes);
    }

    void addNoise(GeneBlock block, Row precision) {
        noise.add(block, precision);
    }

    void finish() {
        if (hasLaneSums) {
            sumsOfB.drainTo(transposedPartOfB);
            sumsOfJ.drainTo(partOfJ);
            partOfB.setTranspose(transposedPartOfB);
            addTotals(partOfB, partOfJ);
        }
        logPrecisions = sampling.sampleCount() * noise.drainLogPrecisions() - absence.update();
        weightedSquares = noise.drainWeightedSquares();
    }

    /** out += J_t. */
    void addInformation(int t, Matrix out) {
        out.add(sampling.replicates(t), J);
        if (!missing.isComplete(t)) {
            out.add(-1, absence.information(t));
        }
    }

    /** Whether J_t is J_(t-1). */
    boolean repeats(int t) {
        return missing.isComplete(t)
                && missing.isComplete(t - 1)
                && sampling.replicates(t) == sampling.replicates(t - 1);
    }

    /** log p(Z | Y = y). */
    double logDensity(Matrix y) {
        int T = sampling.timeCount();
        transposedY.setTranspose(y);
        informed.setTransposeTimes(transposedY, J);
        double curvature = 0;
        for (int t = 0; t < T; t++) {
            curvature += sampling.replicates(t) * y.dotRow(t + 1, informed);
        }
        informed.clear();
        for (int t = 0; t < T; t++) {
            if (!missing.isComplete(t)) {
                MatrixKernels.ACTIVE.addRowTimes(informed, t + 1, y, t + 1, absence.information(t));
                curvature -= y.dotRow(t + 1, informed);
            }
        }
        return (logPrecisions - cells * LOG_TWO_PI - weightedSquares - curvature) / 2 + b.dot(y);
    }
}
