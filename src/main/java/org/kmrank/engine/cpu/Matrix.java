package org.kmrank.engine.cpu;

import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;

/** A small matrix, stored by rows and padded with zeros to whole register tiles, so that no kernel has a remainder loop. */
final class Matrix {
    static final int COLUMNS_OF_A_TILE = Math.max(4, Kernels.LANES);
    private static final int ROWS_OF_A_TILE = 4;

    final double[] data;
    final int offset;
    final int rows;
    final int columns;
    final int rowStride;

    Matrix(int rows, int columns) {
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

    static Matrix square(int m) {
        return new Matrix(m, m);
    }

    static Matrix[] squares(int count, int m) {
        Matrix[] matrices = new Matrix[count];
        Arrays.setAll(matrices, _ -> square(m));
        return matrices;
    }

    static Matrix identity(int m) {
        Matrix identity = square(m);
        for (int i = 0; i < m; i++) {
            identity.set(i, i, 1);
        }
        return identity;
    }

    static Matrix of(DMatrixRMaj source) {
        Matrix matrix = new Matrix(source.numRows, source.numCols);
        matrix.setTo(source);
        return matrix;
    }

    /** A view of some rows. It is not padded with zeros, so it serves only as a factor of a' b. */
    Matrix rows(int from, int count) {
        return new Matrix(data, offset + from * rowStride, count, columns, rowStride);
    }

    int index(int row, int column) {
        return offset + row * rowStride + column;
    }

    double get(int row, int column) {
        return data[index(row, column)];
    }

    void set(int row, int column, double value) {
        data[index(row, column)] = value;
    }

    void clear() {
        Arrays.fill(data, 0);
    }

    void setTo(Matrix source) {
        System.arraycopy(source.data, 0, data, 0, data.length);
    }

    void setTo(DMatrixRMaj source) {
        for (int i = 0; i < rows; i++) {
            System.arraycopy(source.data, i * columns, data, index(i, 0), columns);
        }
    }

    DMatrixRMaj toEjml() {
        DMatrixRMaj copy = new DMatrixRMaj(rows, columns);
        for (int i = 0; i < rows; i++) {
            System.arraycopy(data, index(i, 0), copy.data, i * columns, columns);
        }
        return copy;
    }

    /** this += alpha x. */
    void add(double alpha, Matrix x) {
        Kernels.ACTIVE.addScaled(alpha, x, this, this);
    }

    /** this = y + alpha x. */
    void setSum(Matrix y, double alpha, Matrix x) {
        Kernels.ACTIVE.addScaled(alpha, x, y, this);
    }

    /** this = alpha x. */
    void setScaled(double alpha, Matrix x) {
        clear();
        add(alpha, x);
    }

    /** this = a' b, the form in which products are fastest. */
    void setTransposeTimes(Matrix a, Matrix b) {
        Kernels.ACTIVE.multiplyTransA(a, b, null, this);
    }

    /** this += a' b. */
    void addTransposeTimes(Matrix a, Matrix b) {
        Kernels.ACTIVE.multiplyTransA(a, b, this, this);
    }

    /** this = a'. */
    void setTranspose(Matrix a) {
        double[] source = a.data;
        int stride = a.rowStride;
        for (int i = 0; i < rows; i++) {
            for (int to = i * rowStride, end = to + columns, from = a.offset + i; to < end; to++, from += stride) {
                data[to] = source[from];
            }
        }
    }

    /** this = the symmetric matrix that has a's lower triangle. */
    void setMirrored(Matrix a) {
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j <= i; j++) {
                double value = a.data[i * rowStride + j];
                data[i * rowStride + j] = value;
                data[j * rowStride + i] = value;
            }
        }
    }

    void symmetrise() {
        for (int i = 1; i < rows; i++) {
            for (int j = 0; j < i; j++) {
                double mean = (data[i * rowStride + j] + data[j * rowStride + i]) / 2;
                data[i * rowStride + j] = mean;
                data[j * rowStride + i] = mean;
            }
        }
    }

    /** The sum of the elementwise product, tr(this' other). */
    double dot(Matrix other) {
        double sum = 0;
        for (int i = 0; i < rows; i++) {
            sum += dotRow(i, other);
        }
        return sum;
    }

    double dotRow(int i, Matrix other) {
        double sum = 0;
        for (int at = i * rowStride; at < i * rowStride + columns; at++) {
            sum += data[at] * other.data[at];
        }
        return sum;
    }
}
