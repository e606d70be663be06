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

    @Override
    public void multiplyTransA(Matrix a, Matrix b, @Nullable Matrix addend, Matrix out) {
        for (int j = 0; j < b.columns; j += WIDTH) {
            for (int i = 0; i < out.rows; i += 4) {
                multiplyTile(a, i, b, j, addend, out);
            }
        }
    }

    /** Too long for C2 to inline, on purpose: a caller with several tiles would pass its limits and put vectors on the heap. */
    private static void multiplyTile(Matrix a, int i, Matrix b, int j, @Nullable Matrix addend, Matrix out) {
        double[] left = a.data;
        double[] right = b.data;
        DoubleVector sum0 = zero();
        DoubleVector sum1 = zero();
        DoubleVector sum2 = zero();
        DoubleVector sum3 = zero();
        int across = a.columnStride;
        int at = bounded(a.offset + i * across);
        int from = b.offset + j;
        int end = from + b.rows * b.rowStride;
        // Neighbours share their bounds checks, which makes the usual case a third faster.
        if (across == 1) {
            for (; from < end; from += b.rowStride, at = bounded(at + a.rowStride)) {
                DoubleVector row = load(right, from);
                sum0 = fma(broadcast(left[at]), row, sum0);
                sum1 = fma(broadcast(left[at + 1]), row, sum1);
                sum2 = fma(broadcast(left[at + 2]), row, sum2);
                sum3 = fma(broadcast(left[at + 3]), row, sum3);
            }
        } else {
            for (; from < end; from += b.rowStride, at = bounded(at + a.rowStride)) {
                DoubleVector row = load(right, from);
                sum0 = fma(broadcast(left[at]), row, sum0);
                sum1 = fma(broadcast(left[at + across]), row, sum1);
                sum2 = fma(broadcast(left[at + 2 * across]), row, sum2);
                sum3 = fma(broadcast(left[at + 3 * across]), row, sum3);
            }
        }
        int to = i * out.rowStride + j;
        double[] base = addend == null ? NOTHING : addend.data;
        int mask = addend == null ? 0 : -1;
        sum0.add(load(base, to & mask)).intoArray(out.data, to);
        to += out.rowStride;
        sum1.add(load(base, to & mask)).intoArray(out.data, to);
        to += out.rowStride;
        sum2.add(load(base, to & mask)).intoArray(out.data, to);
        to += out.rowStride;
        sum3.add(load(base, to & mask)).intoArray(out.data, to);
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
        int stride = a.rowStride;
        for (int j = 0; j < a.columns; j += WIDTH) {
            DoubleVector unit = load(identity.data, p * stride + j);
            DoubleVector others = broadcast(1.0).sub(unit);
            DoubleVector pivotRow =
                    fma(load(a.data, p * stride + j), others, unit).mul(reciprocal);
            for (int row = 0, end = a.rows * stride; row < end; row = bounded(row + stride)) {
                load(a.data, row + j)
                        .mul(others)
                        .sub(pivotRow.mul(a.data[row + p]))
                        .intoArray(out.data, row + j);
            }
            pivotRow.intoArray(out.data, p * stride + j);
        }
    }

    @Override
    public void addScaled(double alpha, Matrix x, Matrix y, Matrix out) {
        DoubleVector factor = broadcast(alpha);
        for (int at = 0; at < out.rows * out.rowStride; at = bounded(at + WIDTH)) {
            fma(factor, load(x.data, at), load(y.data, at)).intoArray(out.data, at);
        }
    }
}
