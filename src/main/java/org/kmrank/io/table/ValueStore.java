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

    /** All rows, one after another. */
    public double[] toArray() {
        double[] values = new double[rowCount * width];
        int at = 0;
        for (DoubleBuffer block : blocks) {
            block.get(0, values, at, block.position());
            at += block.position();
        }
        return values;
    }
}
