package org.kmrank.engine.cpu.simd;

import static org.kmrank.engine.cpu.simd.GeneColumns.ORIGIN;
import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;
import static org.kmrank.engine.cpu.simd.Vectors.LANES;
import static org.kmrank.engine.cpu.simd.Vectors.bounded;
import static org.kmrank.engine.cpu.simd.Vectors.broadcast;
import static org.kmrank.engine.cpu.simd.Vectors.fma;
import static org.kmrank.engine.cpu.simd.Vectors.load;
import static org.kmrank.engine.cpu.simd.Vectors.zero;

import jdk.incubator.vector.DoubleVector;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;

/**
 * The gene kernels on the Vector API. Tiles are written out, because a vector stays in a register only as a local
 * variable. They are 3 by 3 and 2 by 5: fewer accumulators can't fill the FMA units, and C2 spills 12 from AVX2's 16 registers.
 */
final class VectorGeneKernels implements GeneKernels {
    /** So many of the rows go three at a time, and the rest in pairs. */
    private static int inThrees(int rows) {
        return rows % 3 == 0 ? rows : rows % 2 == 1 && rows > 1 ? 3 : 0;
    }

    @Override
    public void project(Matrix basis, GeneColumns z, GeneColumns out) {
        int threes = inThrees(basis.columns);
        for (int gene = 0; gene < z.genes && threes > 0; gene += 3 * LANES) {
            for (int j = 0; j < threes; j += 3) {
                project3By3(basis, j, z.data, ORIGIN + gene, out.data);
            }
        }
        for (int gene = 0; gene < z.genes && threes < basis.columns; gene += 5 * LANES) {
            for (int j = threes; j < basis.columns; j += 2) {
                project2By5(basis, j, z.data, ORIGIN + gene, out.data);
            }
        }
    }

    private static void project3By3(Matrix basis, int j, double[] z, int at, double[] out) {
        double[] weights = basis.data;
        DoubleVector a0 = zero();
        DoubleVector a1 = zero();
        DoubleVector a2 = zero();
        DoubleVector b0 = zero();
        DoubleVector b1 = zero();
        DoubleVector b2 = zero();
        DoubleVector c0 = zero();
        DoubleVector c1 = zero();
        DoubleVector c2 = zero();
        int end = at + basis.rows * WIDTH;
        int stride = basis.rowStride;
        for (int cell = bounded(at), k = bounded(basis.offset + j);
                cell < end;
                cell = bounded(cell + WIDTH), k = bounded(k + stride)) {
            DoubleVector a = broadcast(weights[k]);
            DoubleVector b = broadcast(weights[k + 1]);
            DoubleVector c = broadcast(weights[k + 2]);
            DoubleVector x = load(z, cell);
            a0 = fma(a, x, a0);
            b0 = fma(b, x, b0);
            c0 = fma(c, x, c0);
            x = load(z, cell + LANES);
            a1 = fma(a, x, a1);
            b1 = fma(b, x, b1);
            c1 = fma(c, x, c1);
            x = load(z, cell + 2 * LANES);
            a2 = fma(a, x, a2);
            b2 = fma(b, x, b2);
            c2 = fma(c, x, c2);
        }
        int to = bounded(at + j * WIDTH);
        a0.intoArray(out, to);
        a1.intoArray(out, to + LANES);
        a2.intoArray(out, to + 2 * LANES);
        b0.intoArray(out, to + WIDTH);
        b1.intoArray(out, to + WIDTH + LANES);
        b2.intoArray(out, to + WIDTH + 2 * LANES);
        c0.intoArray(out, to + 2 * WIDTH);
        c1.intoArray(out, to + 2 * WIDTH + LANES);
        c2.intoArray(out, to + 2 * WIDTH + 2 * LANES);
    }

    private static void project2By5(Matrix basis, int j, double[] z, int at, double[] out) {
        double[] weights = basis.data;
        DoubleVector a0 = zero();
        DoubleVector a1 = zero();
        DoubleVector a2 = zero();
        DoubleVector a3 = zero();
        DoubleVector a4 = zero();
        DoubleVector b0 = zero();
        DoubleVector b1 = zero();
        DoubleVector b2 = zero();
        DoubleVector b3 = zero();
        DoubleVector b4 = zero();
        int end = at + basis.rows * WIDTH;
        int stride = basis.rowStride;
        for (int cell = bounded(at), k = bounded(basis.offset + j);
                cell < end;
                cell = bounded(cell + WIDTH), k = bounded(k + stride)) {
            DoubleVector a = broadcast(weights[k]);
            DoubleVector b = broadcast(weights[k + 1]);
            DoubleVector x = load(z, cell);
            a0 = fma(a, x, a0);
            b0 = fma(b, x, b0);
            x = load(z, cell + LANES);
            a1 = fma(a, x, a1);
            b1 = fma(b, x, b1);
            x = load(z, cell + 2 * LANES);
            a2 = fma(a, x, a2);
            b2 = fma(b, x, b2);
            x = load(z, cell + 3 * LANES);
            a3 = fma(a, x, a3);
            b3 = fma(b, x, b3);
            x = load(z, cell + 4 * LANES);
            a4 = fma(a, x, a4);
            b4 = fma(b, x, b4);
        }
        int to = bounded(at + j * WIDTH);
        a0.intoArray(out, to);
        a1.intoArray(out, to + LANES);
        a2.intoArray(out, to + 2 * LANES);
        a3.intoArray(out, to + 3 * LANES);
        a4.intoArray(out, to + 4 * LANES);
        b0.intoArray(out, to + WIDTH);
        b1.intoArray(out, to + WIDTH + LANES);
        b2.intoArray(out, to + WIDTH + 2 * LANES);
        b3.intoArray(out, to + WIDTH + 3 * LANES);
        b4.intoArray(out, to + WIDTH + 4 * LANES);
    }

    @Override
    public void addDots(GeneColumns w, GeneColumns z, LaneSums sums) {
        int threes = inThrees(w.rows);
        for (int t = 0; t < z.rows; t += 3) {
            for (int j = sums.isSymmetric ? t : 0; j < threes; j += 3) {
                addDots3By3(w.data, j, z.data, t, z.genes, sums);
            }
        }
        for (int t = 0; t < z.rows; t += 5) {
            for (int j = threes; j < w.rows; j += 2) {
                if (!sums.isSymmetric || t <= j + 1) {
                    addDots2By5(w.data, j, z.data, t, z.genes, sums);
                }
            }
        }
    }

    private static void addDots3By3(double[] w, int j, double[] z, int t, int genes, LaneSums sums) {
        double[] partial = sums.data;
        int ofA = bounded(sums.index(j, t));
        int ofB = bounded(sums.index(j + 1, t));
        int ofC = bounded(sums.index(j + 2, t));
        DoubleVector a0 = load(partial, ofA);
        DoubleVector a1 = load(partial, ofA + LANES);
        DoubleVector a2 = load(partial, ofA + 2 * LANES);
        DoubleVector b0 = load(partial, ofB);
        DoubleVector b1 = load(partial, ofB + LANES);
        DoubleVector b2 = load(partial, ofB + 2 * LANES);
        DoubleVector c0 = load(partial, ofC);
        DoubleVector c1 = load(partial, ofC + LANES);
        DoubleVector c2 = load(partial, ofC + 2 * LANES);
        int inW = bounded(ORIGIN + j * WIDTH);
        int inZ = bounded(ORIGIN + t * WIDTH);
        for (int end = inW + genes; inW < end; inW = bounded(inW + LANES), inZ = bounded(inZ + LANES)) {
            DoubleVector a = load(w, inW);
            DoubleVector b = load(w, inW + WIDTH);
            DoubleVector c = load(w, inW + 2 * WIDTH);
            DoubleVector x = load(z, inZ);
            a0 = fma(a, x, a0);
            b0 = fma(b, x, b0);
            c0 = fma(c, x, c0);
            x = load(z, inZ + WIDTH);
            a1 = fma(a, x, a1);
            b1 = fma(b, x, b1);
            c1 = fma(c, x, c1);
            x = load(z, inZ + 2 * WIDTH);
            a2 = fma(a, x, a2);
            b2 = fma(b, x, b2);
            c2 = fma(c, x, c2);
        }
        a0.intoArray(partial, ofA);
        a1.intoArray(partial, ofA + LANES);
        a2.intoArray(partial, ofA + 2 * LANES);
        b0.intoArray(partial, ofB);
        b1.intoArray(partial, ofB + LANES);
        b2.intoArray(partial, ofB + 2 * LANES);
        c0.intoArray(partial, ofC);
        c1.intoArray(partial, ofC + LANES);
        c2.intoArray(partial, ofC + 2 * LANES);
    }

    private static void addDots2By5(double[] w, int j, double[] z, int t, int genes, LaneSums sums) {
        double[] partial = sums.data;
        int ofA = bounded(sums.index(j, t));
        int ofB = bounded(sums.index(j + 1, t));
        DoubleVector a0 = load(partial, ofA);
        DoubleVector a1 = load(partial, ofA + LANES);
        DoubleVector a2 = load(partial, ofA + 2 * LANES);
        DoubleVector a3 = load(partial, ofA + 3 * LANES);
        DoubleVector a4 = load(partial, ofA + 4 * LANES);
        DoubleVector b0 = load(partial, ofB);
        DoubleVector b1 = load(partial, ofB + LANES);
        DoubleVector b2 = load(partial, ofB + 2 * LANES);
        DoubleVector b3 = load(partial, ofB + 3 * LANES);
        DoubleVector b4 = load(partial, ofB + 4 * LANES);
        int inW = bounded(ORIGIN + j * WIDTH);
        int inZ = bounded(ORIGIN + t * WIDTH);
        for (int end = inW + genes; inW < end; inW = bounded(inW + LANES), inZ = bounded(inZ + LANES)) {
            DoubleVector a = load(w, inW);
            DoubleVector b = load(w, inW + WIDTH);
            DoubleVector x = load(z, inZ);
            a0 = fma(a, x, a0);
            b0 = fma(b, x, b0);
            x = load(z, inZ + WIDTH);
            a1 = fma(a, x, a1);
            b1 = fma(b, x, b1);
            x = load(z, inZ + 2 * WIDTH);
            a2 = fma(a, x, a2);
            b2 = fma(b, x, b2);
            x = load(z, inZ + 3 * WIDTH);
            a3 = fma(a, x, a3);
            b3 = fma(b, x, b3);
            x = load(z, inZ + 4 * WIDTH);
            a4 = fma(a, x, a4);
            b4 = fma(b, x, b4);
        }
        a0.intoArray(partial, ofA);
        a1.intoArray(partial, ofA + LANES);
        a2.intoArray(partial, ofA + 2 * LANES);
        a3.intoArray(partial, ofA + 3 * LANES);
        a4.intoArray(partial, ofA + 4 * LANES);
        b0.intoArray(partial, ofB);
        b1.intoArray(partial, ofB + LANES);
        b2.intoArray(partial, ofB + 2 * LANES);
        b3.intoArray(partial, ofB + 3 * LANES);
        b4.intoArray(partial, ofB + 4 * LANES);
    }

    @Override
    public void sumTerms(Matrix terms, MissingMasks masks, GeneColumns out) {
        for (int vector = 0; vector < masks.vectors(); vector++) {
            for (int e = 0; e < out.rows; e += ENTRIES_OF_A_TILE) {
                sumTermsOfTile(terms, e, masks, vector, out.data);
            }
        }
    }

    private static void sumTermsOfTile(Matrix terms, int e, MissingMasks masks, int vector, double[] out) {
        double[] values = terms.data;
        int stride = terms.rowStride;
        int[] times = masks.times();
        double[] missing = masks.counts();
        DoubleVector sum0 = zero();
        DoubleVector sum1 = zero();
        DoubleVector sum2 = zero();
        DoubleVector sum3 = zero();
        DoubleVector sum4 = zero();
        DoubleVector sum5 = zero();
        DoubleVector sum6 = zero();
        for (int term = masks.firstTerms()[vector], end = masks.firstTerms()[vector + 1]; term < end; term++) {
            DoubleVector counts = load(missing, term * LANES);
            int at = times[term] * stride + e;
            sum0 = fma(broadcast(values[at]), counts, sum0);
            sum1 = fma(broadcast(values[at + 1]), counts, sum1);
            sum2 = fma(broadcast(values[at + 2]), counts, sum2);
            sum3 = fma(broadcast(values[at + 3]), counts, sum3);
            sum4 = fma(broadcast(values[at + 4]), counts, sum4);
            sum5 = fma(broadcast(values[at + 5]), counts, sum5);
            sum6 = fma(broadcast(values[at + 6]), counts, sum6);
        }
        int to = bounded(ORIGIN + e * WIDTH + vector * LANES);
        sum0.intoArray(out, to);
        sum1.intoArray(out, to + WIDTH);
        sum2.intoArray(out, to + 2 * WIDTH);
        sum3.intoArray(out, to + 3 * WIDTH);
        sum4.intoArray(out, to + 4 * WIDTH);
        sum5.intoArray(out, to + 5 * WIDTH);
        sum6.intoArray(out, to + 6 * WIDTH);
    }

    @Override
    public void subtractProducts(int genes, Row base, Row x, Row y, int depth, Row out) {
        double[] left = x.data();
        double[] right = y.data();
        for (int gene = 0; gene < genes; gene += 5 * LANES) {
            DoubleVector sum0 = zero();
            DoubleVector sum1 = zero();
            DoubleVector sum2 = zero();
            DoubleVector sum3 = zero();
            DoubleVector sum4 = zero();
            int i = bounded(x.at() + gene);
            int j = bounded(y.at() + gene);
            for (int end = i + depth * WIDTH; i < end; i = bounded(i + WIDTH), j = bounded(j + WIDTH)) {
                sum0 = fma(load(left, i), load(right, j), sum0);
                sum1 = fma(load(left, i + LANES), load(right, j + LANES), sum1);
                sum2 = fma(load(left, i + 2 * LANES), load(right, j + 2 * LANES), sum2);
                sum3 = fma(load(left, i + 3 * LANES), load(right, j + 3 * LANES), sum3);
                sum4 = fma(load(left, i + 4 * LANES), load(right, j + 4 * LANES), sum4);
            }
            int from = bounded(base.at() + gene);
            int to = bounded(out.at() + gene);
            load(base.data(), from).sub(sum0).intoArray(out.data(), to);
            load(base.data(), from + LANES).sub(sum1).intoArray(out.data(), to + LANES);
            load(base.data(), from + 2 * LANES).sub(sum2).intoArray(out.data(), to + 2 * LANES);
            load(base.data(), from + 3 * LANES).sub(sum3).intoArray(out.data(), to + 3 * LANES);
            load(base.data(), from + 4 * LANES).sub(sum4).intoArray(out.data(), to + 4 * LANES);
        }
    }

    @Override
    public void multiply(int genes, Row x, Row y, Row out) {
        double[] left = x.data();
        double[] right = y.data();
        double[] products = out.data();
        for (int gene = 0; gene < genes; gene = bounded(gene + 3 * LANES)) {
            int i = bounded(x.at() + gene);
            int j = bounded(y.at() + gene);
            int to = bounded(out.at() + gene);
            load(left, i).mul(load(right, j)).intoArray(products, to);
            load(left, i + LANES).mul(load(right, j + LANES)).intoArray(products, to + LANES);
            load(left, i + 2 * LANES).mul(load(right, j + 2 * LANES)).intoArray(products, to + 2 * LANES);
        }
    }

    @Override
    public void divide(int genes, Row x, Row y, Row floor, Row out) {
        for (int gene = 0; gene < genes; gene = bounded(gene + LANES)) {
            DoubleVector divisor = load(y.data(), y.at() + gene).max(load(floor.data(), floor.at() + gene));
            load(x.data(), x.at() + gene).div(divisor).intoArray(out.data(), out.at() + gene);
        }
    }

    @Override
    public void sumOuterProducts(double[] table, int[] rowStarts, Matrix out) {
        for (int i = 0; i < out.rows; i += 4) {
            for (int j = 0; j < Math.min(out.rows, i + 4); j += LANES) {
                sumOuterProductsOfTile(table, rowStarts, i, j, out);
            }
        }
    }

    private static void sumOuterProductsOfTile(double[] table, int[] rowStarts, int i, int j, Matrix out) {
        DoubleVector sum0 = zero();
        DoubleVector sum1 = zero();
        DoubleVector sum2 = zero();
        DoubleVector sum3 = zero();
        int m = out.rows;
        for (int start : rowStarts) {
            DoubleVector weighted = load(table, start + j).mul(broadcast(table[start + m]));
            sum0 = fma(broadcast(table[start + i]), weighted, sum0);
            sum1 = fma(broadcast(table[start + i + 1]), weighted, sum1);
            sum2 = fma(broadcast(table[start + i + 2]), weighted, sum2);
            sum3 = fma(broadcast(table[start + i + 3]), weighted, sum3);
        }
        sum0.intoArray(out.data, out.index(i, j));
        sum1.intoArray(out.data, out.index(i + 1, j));
        sum2.intoArray(out.data, out.index(i + 2, j));
        sum3.intoArray(out.data, out.index(i + 3, j));
    }
}
