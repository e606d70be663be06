package org.kmrank.engine.cpu.simd;

import static org.kmrank.engine.cpu.simd.GeneColumns.ORIGIN;
import static org.kmrank.engine.cpu.simd.MatrixKernels.LANES;

import java.util.Arrays;

/**
 * A matrix of sums over genes, each kept as one partial sum a lane until the last gene is in. The Vector API's own
 * reduction may change its order when the JIT steps in, and results with it.
 */
public final class LaneSums {
    final double[] data;
    final boolean isSymmetric;
    private final int rowStride;

    private LaneSums(int rows, int columns, boolean isSymmetric) {
        this.isSymmetric = isSymmetric;
        rowStride = GeneColumns.rowsOfWholeTiles(columns) * LANES;
        data = new double[ORIGIN + Math.max(2, rows) * rowStride];
    }

    public static LaneSums of(int rows, int columns) {
        return new LaneSums(rows, columns, false);
    }

    public static LaneSums symmetric(int rows) {
        return new LaneSums(rows, rows, true);
    }

    int index(int row, int column) {
        return ORIGIN + row * rowStride + column * LANES;
    }

    /** Writes the totals, and starts again from zero. */
    public void drainTo(Matrix out) {
        for (int i = 0; i < out.rows; i++) {
            drainRow(i, isSymmetric ? i + 1 : out.columns, out.data, out.index(i, 0));
        }
        if (isSymmetric) {
            out.setMirrored(out);
        }
        Arrays.fill(data, 0);
    }

    private void drainRow(int row, int columns, double[] out, int to) {
        for (int j = 0, at = index(row, 0); j < columns; j++, at += LANES) {
            double total = data[at];
            for (int lane = 1; lane < LANES; lane++) {
                total += data[at + lane];
            }
            out[to + j] = total;
        }
    }
}
