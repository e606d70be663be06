package org.kmrank.io.table;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;

/** The numbers of a table of unknown length. They wait outside the heap, where the collector does not copy them. */
public final class ValueStore {
    private static final int VALUES_PER_BLOCK = 1 << 16;

    private final int width;
    private final int rowsPerBlock;
    private final List<DoubleBuffer> blocks = new ArrayList<>();
    private int rowCount;

    ValueStore(int width) {
        this.width = width;
        rowsPerBlock = Math.ceilDiv(VALUES_PER_BLOCK, width);
    }

    public int rowCount() {
        return rowCount;
    }

    void add(double[] row) {
        if (rowCount++ % rowsPerBlock == 0) {
            blocks.add(ByteBuffer.allocateDirect(rowsPerBlock * width * Double.BYTES)
                    .order(ByteOrder.nativeOrder())
                    .asDoubleBuffer());
        }
        blocks.getLast().put(row);
    }

    /** Orders two columns by the first row in which they differ. */
    public int compareColumns(int first, int second) {
        int order = 0;
        for (int row = 0; row < rowCount && order == 0; row++) {
            DoubleBuffer block = blocks.get(row / rowsPerBlock);
            int start = row % rowsPerBlock * width;
            order = Double.compare(block.get(start + first), block.get(start + second));
        }
        return order;
    }

    /** The given columns of every row, one row after another. */
    public double[] gather(int[] columns) {
        double[] values = new double[rowCount * columns.length];
        double[] whole = new double[width];
        for (int row = 0; row < rowCount; row++) {
            blocks.get(row / rowsPerBlock).get(row % rowsPerBlock * width, whole);
            pick(whole, columns, values, row * columns.length);
        }
        return values;
    }

    private static void pick(double[] row, int[] columns, double[] values, int start) {
        for (int i = 0; i < columns.length; i++) {
            values[start + i] = row[columns[i]];
        }
    }
}
