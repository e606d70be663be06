package org.kmrank.engine.cuda.runtime;

/**
 * Column-major matrices of one shape on the card, evenly spaced.
 *
 * @param ld the distance between columns
 * @param stride the distance between matrices
 */
public record Matrices(DeviceArray.Doubles values, int rows, int columns, int ld, long stride) {
    /** Matrices that follow each other without a gap. */
    public static Matrices packed(DeviceArray.Doubles values, int rows, int columns) {
        return new Matrices(values, rows, columns, rows, (long) rows * columns);
    }

    public static Matrices allocate(DeviceMemory memory, int rows, int columns, int count) {
        return packed(memory.doubles((long) rows * columns * count), rows, columns);
    }

    /** The same part of each matrix. */
    public Matrices block(int firstRow, int firstColumn, int rowCount, int columnCount) {
        return new Matrices(values.from(firstRow + (long) firstColumn * ld), rowCount, columnCount, ld, stride);
    }

    /** This matrix and those after it. */
    public Matrices from(int matrix) {
        return new Matrices(values.from(matrix * stride), rows, columns, ld, stride);
    }

    public Matrices columns(int first, int count) {
        return block(0, first, rows, count);
    }

    public long address(int matrix) {
        return values.address() + matrix * stride * Double.BYTES;
    }
}
