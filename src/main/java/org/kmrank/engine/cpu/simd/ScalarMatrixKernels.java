package org.kmrank.engine.cpu.simd;

import org.jspecify.annotations.Nullable;

/**
 * The kernels in plain Java, for where the Vector API is absent or would be slow. Given the lanes and the rounding of the
 * vector kernels, they give the same bits.
 */
public record ScalarMatrixKernels(String description, int lanes, boolean fuses) implements MatrixKernels {
    public static double fma(double a, double b, double c) {
        return FUSES ? Math.fma(a, b, c) : a * b + c;
    }

    @Override
    public GeneKernels forGenes() {
        return new ScalarGeneKernels();
    }

    @Override
    public void multiplyTransA(Matrix a, Matrix b, @Nullable Matrix addend, Matrix out) {
        for (int j = 0; j < b.columns; j += 4) {
            for (int i = 0; i < out.rows; i++) {
                double sum0 = 0;
                double sum1 = 0;
                double sum2 = 0;
                double sum3 = 0;
                int from = b.index(0, j);
                for (int k = 0, at = a.offset + i; k < b.rows; k++, at += a.rowStride, from += b.rowStride) {
                    double factor = a.data[at];
                    sum0 = fma(factor, b.data[from], sum0);
                    sum1 = fma(factor, b.data[from + 1], sum1);
                    sum2 = fma(factor, b.data[from + 2], sum2);
                    sum3 = fma(factor, b.data[from + 3], sum3);
                }
                int to = out.index(i, j);
                out.data[to] = addend == null ? sum0 : sum0 + addend.data[to];
                out.data[to + 1] = addend == null ? sum1 : sum1 + addend.data[to + 1];
                out.data[to + 2] = addend == null ? sum2 : sum2 + addend.data[to + 2];
                out.data[to + 3] = addend == null ? sum3 : sum3 + addend.data[to + 3];
            }
        }
    }

    @Override
    public void addRowTimes(Matrix out, int i, Matrix x, int j, Matrix b) {
        for (int column = 0; column < b.columns; column++) {
            double sum = out.data[i * out.rowStride + column];
            for (int k = 0; k < b.rows; k++) {
                sum = fma(x.data[j * x.rowStride + k], b.data[k * b.rowStride + column], sum);
            }
            out.data[i * out.rowStride + column] = sum;
        }
    }

    @Override
    public void pivot(Matrix a, int p, double reciprocal, Matrix identity, Matrix out) {
        int stride = a.rowStride;
        for (int j = 0; j < a.columns; j++) {
            double inPivotRow = j == p ? reciprocal : a.data[p * stride + j] * reciprocal;
            for (int i = 0; i < a.rows; i++) {
                out.data[i * stride + j] = (j == p ? 0 : a.data[i * stride + j]) - a.data[i * stride + p] * inPivotRow;
            }
            out.data[p * stride + j] = inPivotRow;
        }
    }

    @Override
    public void addScaled(double alpha, Matrix x, Matrix y, Matrix out) {
        for (int at = 0; at < out.rows * out.rowStride; at++) {
            out.data[at] = x.data[at] * alpha + y.data[at];
        }
    }
}
