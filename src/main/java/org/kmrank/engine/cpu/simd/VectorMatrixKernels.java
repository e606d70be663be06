package org.kmrank.engine.cpu.simd;

import static org.kmrank.engine.cpu.simd.Vectors.SPECIES;
import static org.kmrank.engine.cpu.simd.Vectors.bounded;
import static org.kmrank.engine.cpu.simd.Vectors.broadcast;
import static org.kmrank.engine.cpu.simd.Vectors.fma;
import static org.kmrank.engine.cpu.simd.Vectors.load;
import static org.kmrank.engine.cpu.simd.Vectors.zero;

import jdk.incubator.vector.DoubleVector;
import org.jspecify.annotations.Nullable;

/** The kernels on the Vector API. A product goes by tiles of four rows and one vector, which stay in registers. */
final class VectorMatrixKernels implements MatrixKernels {
    /** The interface's own constant is not yet set while this class is being chosen. */
    private static final int WIDTH = Vectors.LANES;

    private static final double[] NOTHING = new double[WIDTH];

    private VectorMatrixKernels() {}

    /** Returns the interface, so that verifying the caller does not load this class where the module is absent. */
    static MatrixKernels create() {
        return new VectorMatrixKernels();
    }

    @Override
    public String description() {
        return SPECIES.vectorBitSize() + "-bit vectors";
    }

    @Override
    public int lanes() {
        return WIDTH;
    }

    @Override
    public boolean fuses() {
        return Vectors.HAS_FMA;
    }

    @Override
    public GeneKernels forGenes() {
        return new VectorGeneKernels();
    }

    /** Too long for C2 to inline, on purpose: a caller with several products would pass its limits and put vectors on the heap. */
    @Override
    public void multiplyTransA(Matrix a, Matrix b, @Nullable Matrix addend, Matrix out) {
        double[] left = a.data;
        double[] right = b.data;
        int depth = b.rows;
        int leftStride = a.rowStride;
        int rightStride = b.rowStride;
        double[] base = addend == null ? NOTHING : addend.data;
        int mask = addend == null ? 0 : -1;
        for (int j = 0; j < b.columns; j = bounded(j + WIDTH)) {
            for (int i = 0; i < out.rows; i = bounded(i + 4)) {
                DoubleVector sum0 = zero();
                DoubleVector sum1 = zero();
                DoubleVector sum2 = zero();
                DoubleVector sum3 = zero();
                for (int k = depth, at = a.offset + i, from = b.offset + j;
                        k > 0;
                        k--, at += leftStride, from += rightStride) {
                    DoubleVector row = load(right, from);
                    sum0 = fma(broadcast(left[at]), row, sum0);
                    sum1 = fma(broadcast(left[at + 1]), row, sum1);
                    sum2 = fma(broadcast(left[at + 2]), row, sum2);
                    sum3 = fma(broadcast(left[at + 3]), row, sum3);
                }
                int to = i * out.rowStride + j;
                load(base, to & mask).add(sum0).intoArray(out.data, to);
                to += out.rowStride;
                load(base, to & mask).add(sum1).intoArray(out.data, to);
                to += out.rowStride;
                load(base, to & mask).add(sum2).intoArray(out.data, to);
                to += out.rowStride;
                load(base, to & mask).add(sum3).intoArray(out.data, to);
            }
        }
    }

    @Override
    public void addRowTimes(Matrix out, int i, Matrix x, int j, Matrix b) {
        double[] left = x.data;
        double[] right = b.data;
        int first = j * x.rowStride;
        int end = first + b.rows;
        int stride = b.rowStride;
        for (int column = 0; column < b.columns; column = bounded(column + WIDTH)) {
            int to = i * out.rowStride + column;
            DoubleVector sum = load(out.data, to);
            for (int k = first, from = column; k < end; k = bounded(k + 1), from += stride) {
                sum = fma(broadcast(left[k]), load(right, from), sum);
            }
            sum.intoArray(out.data, to);
        }
    }

    @Override
    public void pivot(Matrix a, int p, double reciprocal, Matrix identity, Matrix out) {
        double[] values = a.data;
        double[] results = out.data;
        int stride = a.rowStride;
        for (int j = 0; j < a.columns; j = bounded(j + WIDTH)) {
            DoubleVector unit = load(identity.data, p * stride + j);
            DoubleVector others = broadcast(1.0).sub(unit);
            DoubleVector pivotRow =
                    fma(load(values, p * stride + j), others, unit).mul(reciprocal);
            // Two rows a step; the padding makes their number even.
            for (int row = 0, end = a.rows * stride; row < end; row = bounded(row + 2 * stride)) {
                int next = row + stride;
                load(values, row + j)
                        .mul(others)
                        .sub(pivotRow.mul(values[row + p]))
                        .intoArray(results, row + j);
                load(values, next + j)
                        .mul(others)
                        .sub(pivotRow.mul(values[next + p]))
                        .intoArray(results, next + j);
            }
            pivotRow.intoArray(results, p * stride + j);
        }
    }

    /** Without helpers, since C2 inlines this into long callers, where it has room left only for the Vector API's own methods. */
    @Override
    public void addScaled(double alpha, Matrix x, Matrix y, Matrix out) {
        double[] scaled = x.data;
        double[] added = y.data;
        double[] sums = out.data;
        for (int at = 0, end = out.rows * out.rowStride; at < end; at = bounded(at + WIDTH)) {
            DoubleVector.fromArray(SPECIES, scaled, at)
                    .mul(alpha)
                    .add(DoubleVector.fromArray(SPECIES, added, at))
                    .intoArray(sums, at);
        }
    }
}
