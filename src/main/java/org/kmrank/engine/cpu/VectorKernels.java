package org.kmrank.engine.cpu;

import static org.kmrank.engine.cpu.Vectors.SPECIES;
import static org.kmrank.engine.cpu.Vectors.bounded;
import static org.kmrank.engine.cpu.Vectors.broadcast;
import static org.kmrank.engine.cpu.Vectors.fma;
import static org.kmrank.engine.cpu.Vectors.load;
import static org.kmrank.engine.cpu.Vectors.zero;

import jdk.incubator.vector.DoubleVector;
import org.jspecify.annotations.Nullable;

/** The kernels on the Vector API. A product goes by tiles of four rows and one vector, which stay in registers. */
final class VectorKernels implements Kernels {
    /** The interface's own constant is not yet set while this class is being chosen. */
    private static final int WIDTH = Vectors.LANES;

    private static final double[] NOTHING = new double[WIDTH];

    private VectorKernels() {}

    /** Returns the interface, so that verifying the caller does not load this class where the module is absent. */
    static Kernels create() {
        return new VectorKernels();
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
        double[] base = addend == null ? NOTHING : addend.data;
        int mask = addend == null ? 0 : -1;
        for (int j = 0; j < b.columns; j = bounded(j + WIDTH)) {
            for (int i = 0; i < out.rows; i = bounded(i + 4)) {
                DoubleVector sum0 = zero();
                DoubleVector sum1 = zero();
                DoubleVector sum2 = zero();
                DoubleVector sum3 = zero();
                int at = bounded(a.offset + i);
                int from = b.offset + j;
                for (int end = from + b.rows * b.rowStride;
                        from < end;
                        from += b.rowStride, at = bounded(at + a.rowStride)) {
                    DoubleVector row = load(right, from);
                    sum0 = fma(broadcast(left[at]), row, sum0);
                    sum1 = fma(broadcast(left[at + 1]), row, sum1);
                    sum2 = fma(broadcast(left[at + 2]), row, sum2);
                    sum3 = fma(broadcast(left[at + 3]), row, sum3);
                }
                int to = i * out.rowStride + j;
                sum0.add(load(base, to & mask)).intoArray(out.data, to);
                to += out.rowStride;
                sum1.add(load(base, to & mask)).intoArray(out.data, to);
                to += out.rowStride;
                sum2.add(load(base, to & mask)).intoArray(out.data, to);
                to += out.rowStride;
                sum3.add(load(base, to & mask)).intoArray(out.data, to);
            }
        }
    }

    @Override
    public void addRowTimes(Matrix out, int i, Matrix x, int j, Matrix b) {
        for (int column = 0; column < b.columns; column += WIDTH) {
            int to = i * out.rowStride + column;
            DoubleVector sum = load(out.data, to);
            for (int k = j * x.rowStride, end = k + b.rows, from = column;
                    k < end;
                    k = bounded(k + 1), from += b.rowStride) {
                sum = fma(broadcast(x.data[k]), load(b.data, from), sum);
            }
            sum.intoArray(out.data, to);
        }
    }

    @Override
    public void pivot(Matrix a, int p, double reciprocal, Matrix identity, Matrix out) {
        double[] values = a.data;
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
                        .intoArray(out.data, row + j);
                load(values, next + j)
                        .mul(others)
                        .sub(pivotRow.mul(values[next + p]))
                        .intoArray(out.data, next + j);
            }
            pivotRow.intoArray(out.data, p * stride + j);
        }
    }

    /** Without helpers, since C2 inlines this into long callers, where it has room left only for the Vector API's own methods. */
    @Override
    public void addScaled(double alpha, Matrix x, Matrix y, Matrix out) {
        for (int at = 0; at < out.rows * out.rowStride; at = bounded(at + WIDTH)) {
            DoubleVector.fromArray(SPECIES, x.data, at)
                    .mul(alpha)
                    .add(DoubleVector.fromArray(SPECIES, y.data, at))
                    .intoArray(out.data, at);
        }
    }
}
