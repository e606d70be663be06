package org.kmrank.engine.cpu.simd;

import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;

/** A small matrix, stored by rows and padded with zeros to whole register tiles, so that no kernel has a remainder loop. */
public final class Matrix {
    public static final int COLUMNS_OF_A_TILE = Math.max(4, MatrixKernels.LANES);
    private static final int ROWS_OF_A_TILE = 4;

    public final double[] data;
    final int offset;
    public final int rows;
    public final int columns;
    public final int rowStride;

    public Matrix(int rows, int columns) {
        this.rows = rows;
        this.columns = columns;
        offset = 0;
        rowStride = Math.ceilDiv(columns, COLUMNS_OF_A_TILE) * COLUMNS_OF_A_TILE;
        data = new double[Math.ceilDiv(rows, ROWS_OF_A_TILE) * ROWS_OF_A_TILE * rowStride];
    }

    private Matrix(double[] data, int offset, int rows, int columns, int rowStride) {
        this.data = data;
        this.offset = offset;
        this.rows = rows;
        this.columns = columns;
        this.rowStride = rowStride;
    }

    public static Matrix square(int m) {
        return new Matrix(m, m);
    }

    public static Matrix[] squares(int count, int m) {
        Matrix[] matrices = new Matrix[count];
        Arrays.setAll(matrices, _ -> square(m));
        return matrices;
    }

    public static Matrix identity(int m) {
        Matrix identity = square(m);
        for (int i = 0; i < m; i++) {
            identity.set(i, i, 1);
        }
        return identity;
    }

    public static Matrix of(DMatrixRMaj source) {
        Matrix matrix = new Matrix(source.numRows, source.numCols);
        matrix.setTo(source);
        return matrix;
    }

    /** A view of some rows. It is not padded with zeros, so it serves only as a factor of a' b. */
    public Matrix rows(int from, int count) {
        return new Matrix(data, offset + from * rowStride, count, columns, rowStride);
    }

    public int index(int row, int column) {
        return offset + row * rowStride + column;
    }

    public double get(int row, int column) {
        return data[index(row, column)];
    }

    public void set(int row, int column, double value) {
        data[index(row, column)] = value;
    }

    public void clear() {
        Arrays.fill(data, 0);
    }

    public void setTo(Matrix source) {
        System.arraycopy(source.data, 0, data, 0, data.length);
    }

    public void setTo(DMatrixRMaj source) {
        for (int i = 0; i < rows; i++) {
            System.arraycopy(source.data, i * columns, data, index(i, 0), columns);
        }
    }

    public DMatrixRMaj toEjml() {
        DMatrixRMaj copy = new DMatrixRMaj(rows, columns);
        for (int i = 0; i < rows; i++) {
            System.arraycopy(data, index(i, 0), copy.data, i * columns, columns);
        }
        return copy;
    }

    /** this += alpha x. */
    public void add(double alpha, Matrix x) {
        MatrixKernels.ACTIVE.addScaled(alpha, x, this, this);
    }

    /** this = y + alpha x. */
    public void setSum(Matrix y, double alpha, Matrix x) {
        MatrixKernels.ACTIVE.addScaled(alpha, x, y, this);
    }

    /** this = alpha x. */
    public void setScaled(double alpha, Matrix x) {
        clear();
        add(alpha, x);
    }

    /** this = a' b, the form in which products are fastest. */
    public void setTransposeTimes(Matrix a, Matrix b) {
        MatrixKernels.ACTIVE.multiplyTransA(a, b, null, this);
    }

    /** this += a' b. */
    public void addTransposeTimes(Matrix a, Matrix b) {
        MatrixKernels.ACTIVE.multiplyTransA(a, b, this, this);
    }

    /** this = a'. */
    public void setTranspose(Matrix a) {
        double[] source = a.data;
        int stride = a.rowStride;
        for (int i = 0; i < rows; i++) {
            for (int to = i * rowStride, end = to + columns, from = a.offset + i; to < end; to++, from += stride) {
                data[to] = source[from];
            }
        }
    }

    /** this = the symmetric matrix that has a's lower triangle. */
    public void setMirrored(Matrix a) {
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j <= i; j++) {
                double value = a.data[i * rowStride + j];
                data[i * rowStride + j] = value;
                data[j * rowStride + i] = value;
            }
        }
    }

    public void symmetrise() {
        for (int i = 1; i < rows; i++) {
            for (int j = 0; j < i; j++) {
                double mean = (data[i * rowStride + j] + data[j * rowStride + i]) / 2;
                data[i * rowStride + j] = mean;
                data[j * rowStride + i] = mean;
            }
        }
    }

    /** The sum of the elementwise product, tr(this' other). */
    public double dot(Matrix other) {
        double sum = 0;
        for (int i = 0; i < rows; i++) {
            sum += dotRow(i, other);
        }
        return sum;
    }

    public double dotRow(int i, Matrix other) {
        double sum = 0;
        for (int at = i * rowStride; at < i * rowStride + columns; at++) {
            sum += data[at] * other.data[at];
        }
        return sum;
    }
}
