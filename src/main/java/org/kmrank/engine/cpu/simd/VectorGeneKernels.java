package org.kmrank.engine.cpu.simd;

import static org.kmrank.engine.cpu.simd.GeneColumns.ORIGIN;
import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;
import static org.kmrank.engine.cpu.simd.Vectors.HAS_32_REGISTERS;
import static org.kmrank.engine.cpu.simd.Vectors.LANES;
import static org.kmrank.engine.cpu.simd.Vectors.bounded;
import static org.kmrank.engine.cpu.simd.Vectors.broadcast;
import static org.kmrank.engine.cpu.simd.Vectors.fma;
import static org.kmrank.engine.cpu.simd.Vectors.height;
import static org.kmrank.engine.cpu.simd.Vectors.inTallTiles;
import static org.kmrank.engine.cpu.simd.Vectors.load;
import static org.kmrank.engine.cpu.simd.Vectors.zero;

import java.util.concurrent.atomic.AtomicLong;
import jdk.incubator.vector.DoubleVector;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;

/**
 * The gene kernels on the Vector API. Tiles are written out, because a vector stays in a register only as a local
 * variable. They are 3 by 3 and 2 by 5: fewer accumulators can't fill the FMA units, and C2 spills 12 from AVX2's 16
 * registers. With 32 registers the first kind can be up to 6 rows tall. A tile's shape changes no sum.
 */
final class VectorGeneKernels implements GeneKernels {
    /** So many rows of a block stay in the first cache from one tile to the next. */
    private static final int ROWS_IN_CACHE = 18;

    /** Compiling the taller tiles takes up to a second of processor time, which only long fits win back. */
    private static final long FLOPS_BEFORE_TALL_TILES = 20_000_000_000L;

    private final AtomicLong flopsOfFits = new AtomicLong();
    private volatile int tallest = 3;

    @Override
    public void countFit(long flops) {
        if (HAS_32_REGISTERS && flopsOfFits.addAndGet(flops) > FLOPS_BEFORE_TALL_TILES) {
            tallest = 6;
        }
    }

    @Override
    public void project(Matrix basis, GeneColumns z, GeneColumns out) {
        int tallest = this.tallest;
        int tall = inTallTiles(basis.columns, tallest);
        for (int gene = 0; gene < z.genes && tall > 0; gene += 3 * LANES) {
            for (int j = 0; j < tall; j += height(tall - j, tallest)) {
                projectTall(basis, j, height(tall - j, tallest), z.data, ORIGIN + gene, out.data);
            }
        }
        for (int gene = 0; gene < z.genes && tall < basis.columns; gene += 5 * LANES) {
            for (int j = tall; j < basis.columns; j += 2) {
                project2By5(basis, j, z.data, ORIGIN + gene, out.data);
            }
        }
    }

    private static void projectTall(Matrix basis, int j, int rows, double[] z, int at, double[] out) {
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
        DoubleVector d0 = zero();
        DoubleVector d1 = zero();
        DoubleVector d2 = zero();
        DoubleVector e0 = zero();
        DoubleVector e1 = zero();
        DoubleVector e2 = zero();
        DoubleVector f0 = zero();
        DoubleVector f1 = zero();
        DoubleVector f2 = zero();
        int end = at + basis.rows * WIDTH;
        int stride = basis.rowStride;
        for (int cell = bounded(at), k = bounded(basis.offset + j);
                cell < end;
                cell = bounded(cell + WIDTH), k = bounded(k + stride)) {
            DoubleVector x0 = load(z, cell);
            DoubleVector x1 = load(z, cell + LANES);
            DoubleVector x2 = load(z, cell + 2 * LANES);
            DoubleVector w = broadcast(weights[k]);
            a0 = fma(w, x0, a0);
            a1 = fma(w, x1, a1);
            a2 = fma(w, x2, a2);
            w = broadcast(weights[k + 1]);
            b0 = fma(w, x0, b0);
            b1 = fma(w, x1, b1);
            b2 = fma(w, x2, b2);
            w = broadcast(weights[k + 2]);
            c0 = fma(w, x0, c0);
            c1 = fma(w, x1, c1);
            c2 = fma(w, x2, c2);
            if (HAS_32_REGISTERS && rows > 3) {
                w = broadcast(weights[k + 3]);
                d0 = fma(w, x0, d0);
                d1 = fma(w, x1, d1);
                d2 = fma(w, x2, d2);
            }
            if (HAS_32_REGISTERS && rows > 4) {
                w = broadcast(weights[k + 4]);
                e0 = fma(w, x0, e0);
                e1 = fma(w, x1, e1);
                e2 = fma(w, x2, e2);
            }
            if (HAS_32_REGISTERS && rows > 5) {
                w = broadcast(weights[k + 5]);
                f0 = fma(w, x0, f0);
                f1 = fma(w, x1, f1);
                f2 = fma(w, x2, f2);
            }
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
        if (HAS_32_REGISTERS && rows > 3) {
            d0.intoArray(out, to + 3 * WIDTH);
            d1.intoArray(out, to + 3 * WIDTH + LANES);
            d2.intoArray(out, to + 3 * WIDTH + 2 * LANES);
        }
        if (HAS_32_REGISTERS && rows > 4) {
            e0.intoArray(out, to + 4 * WIDTH);
            e1.intoArray(out, to + 4 * WIDTH + LANES);
            e2.intoArray(out, to + 4 * WIDTH + 2 * LANES);
        }
        if (HAS_32_REGISTERS && rows > 5) {
            f0.intoArray(out, to + 5 * WIDTH);
            f1.intoArray(out, to + 5 * WIDTH + LANES);
            f2.intoArray(out, to + 5 * WIDTH + 2 * LANES);
        }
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
        int tallest = this.tallest;
        int tall = inTallTiles(w.rows, tallest);
        for (int t = 0; t < z.rows; t += ROWS_IN_CACHE) {
            for (int j = 0, rows; j < tall; j += rows) {
                rows = height(tall - j, tallest);
                int end = Math.min(t + ROWS_IN_CACHE, sums.isSymmetric ? j + rows : z.rows);
                addDotsTall(w.data, j, rows, z, t, end, sums);
            }
        }
        for (int t = 0; t < z.rows; t += 5) {
            for (int j = tall; j < w.rows; j += 2) {
                if (!sums.isSymmetric || t <= j + 1) {
                    addDots2By5(w.data, j, z.data, t, z.genes, sums);
                }
            }
        }
    }

    private static void addDotsTall(
            double[] left, int j, int rows, GeneColumns block, int from, int to, LaneSums sums) {
        double[] partial = sums.data;
        double[] z = block.data;
        int genes = block.genes;
        for (int t = from; t < to; t = bounded(t + 3)) {
            int ofA = bounded(sums.index(j, t));
            int ofB = bounded(sums.index(j + 1, t));
            int ofC = bounded(sums.index(j + 2, t));
            int ofD = bounded(sums.index(rows > 3 ? j + 3 : j, t));
            int ofE = bounded(sums.index(rows > 4 ? j + 4 : j, t));
            int ofF = bounded(sums.index(rows > 5 ? j + 5 : j, t));
            DoubleVector a0 = load(partial, ofA);
            DoubleVector a1 = load(partial, ofA + LANES);
            DoubleVector a2 = load(partial, ofA + 2 * LANES);
            DoubleVector b0 = load(partial, ofB);
            DoubleVector b1 = load(partial, ofB + LANES);
            DoubleVector b2 = load(partial, ofB + 2 * LANES);
            DoubleVector c0 = load(partial, ofC);
            DoubleVector c1 = load(partial, ofC + LANES);
            DoubleVector c2 = load(partial, ofC + 2 * LANES);
            DoubleVector d0 = load(partial, ofD);
            DoubleVector d1 = load(partial, ofD + LANES);
            DoubleVector d2 = load(partial, ofD + 2 * LANES);
            DoubleVector e0 = load(partial, ofE);
            DoubleVector e1 = load(partial, ofE + LANES);
            DoubleVector e2 = load(partial, ofE + 2 * LANES);
            DoubleVector f0 = load(partial, ofF);
            DoubleVector f1 = load(partial, ofF + LANES);
            DoubleVector f2 = load(partial, ofF + 2 * LANES);
            int inW = bounded(ORIGIN + j * WIDTH);
            int inZ = bounded(ORIGIN + t * WIDTH);
            for (int end = inW + genes; inW < end; inW = bounded(inW + LANES), inZ = bounded(inZ + LANES)) {
                DoubleVector x0 = load(z, inZ);
                DoubleVector x1 = load(z, inZ + WIDTH);
                DoubleVector x2 = load(z, inZ + 2 * WIDTH);
                DoubleVector w = load(left, inW);
                a0 = fma(w, x0, a0);
                a1 = fma(w, x1, a1);
                a2 = fma(w, x2, a2);
                w = load(left, inW + WIDTH);
                b0 = fma(w, x0, b0);
                b1 = fma(w, x1, b1);
                b2 = fma(w, x2, b2);
                w = load(left, inW + 2 * WIDTH);
                c0 = fma(w, x0, c0);
                c1 = fma(w, x1, c1);
                c2 = fma(w, x2, c2);
                if (HAS_32_REGISTERS && rows > 3) {
                    w = load(left, inW + 3 * WIDTH);
                    d0 = fma(w, x0, d0);
                    d1 = fma(w, x1, d1);
                    d2 = fma(w, x2, d2);
                }
                if (HAS_32_REGISTERS && rows > 4) {
                    w = load(left, inW + 4 * WIDTH);
                    e0 = fma(w, x0, e0);
                    e1 = fma(w, x1, e1);
                    e2 = fma(w, x2, e2);
                }
                if (HAS_32_REGISTERS && rows > 5) {
                    w = load(left, inW + 5 * WIDTH);
                    f0 = fma(w, x0, f0);
                    f1 = fma(w, x1, f1);
                    f2 = fma(w, x2, f2);
                }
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
            if (HAS_32_REGISTERS && rows > 3) {
                d0.intoArray(partial, ofD);
                d1.intoArray(partial, ofD + LANES);
                d2.intoArray(partial, ofD + 2 * LANES);
            }
            if (HAS_32_REGISTERS && rows > 4) {
                e0.intoArray(partial, ofE);
                e1.intoArray(partial, ofE + LANES);
                e2.intoArray(partial, ofE + 2 * LANES);
            }
            if (HAS_32_REGISTERS && rows > 5) {
                f0.intoArray(partial, ofF);
                f1.intoArray(partial, ofF + LANES);
                f2.intoArray(partial, ofF + 2 * LANES);
            }
        }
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
            DoubleVector counts = load(missing, MissingMasks.index(term));
            int at = bounded(terms.offset + times[term] * stride + e);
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

    /** Three vectors at a time, whose systems stay in the first cache and whose chains of sums overlap. */
    @Override
    public void solve(GeneColumns systems, GeneColumns g, GeneColumns room, Row unexplained) {
        double[] L = systems.data;
        for (int gene = 0; gene < g.genes; gene += 3 * LANES) {
            int at = ORIGIN + gene;
            for (int i = 0, row = at; i < g.rows; row += ++i * WIDTH) {
                eliminate(L, at, L, row, i, room.data, L, row + i * WIDTH, true);
            }
            eliminate(L, at, g.data, at, g.rows, room.data, unexplained.data(), unexplained.at() + gene, false);
            substitute(L, at, g.data, g.rows);
        }
    }

    /**
     * For so many rows of x: u = L^-1 x, x becomes D^-1 u, and the rest loses u' D^-1 u. For a row of S that leaves its
     * pivot, and L's diagonal holds 1 / D.
     */
    private static void eliminate(
            double[] L,
            int at,
            double[] x,
            int first,
            int count,
            double[] u,
            double[] rest,
            int ofRest,
            boolean isPivot) {
        DoubleVector taken0 = zero();
        DoubleVector taken1 = zero();
        DoubleVector taken2 = zero();
        for (int j = 0, inL = bounded(at); j < count; j = bounded(j + 1), inL = bounded(inL + WIDTH)) {
            DoubleVector sum0 = zero();
            DoubleVector sum1 = zero();
            DoubleVector sum2 = zero();
            int end = bounded(ORIGIN + j * WIDTH);
            for (int k = ORIGIN; k < end; k = bounded(k + WIDTH), inL = bounded(inL + WIDTH)) {
                sum0 = fma(load(u, k), load(L, inL), sum0);
                sum1 = fma(load(u, k + LANES), load(L, inL + LANES), sum1);
                sum2 = fma(load(u, k + 2 * LANES), load(L, inL + 2 * LANES), sum2);
            }
            int inX = bounded(first + j * WIDTH);
            DoubleVector u0 = load(x, inX).sub(sum0);
            DoubleVector u1 = load(x, inX + LANES).sub(sum1);
            DoubleVector u2 = load(x, inX + 2 * LANES).sub(sum2);
            DoubleVector x0 = u0.mul(load(L, inL));
            DoubleVector x1 = u1.mul(load(L, inL + LANES));
            DoubleVector x2 = u2.mul(load(L, inL + 2 * LANES));
            u0.intoArray(u, end);
            u1.intoArray(u, end + LANES);
            u2.intoArray(u, end + 2 * LANES);
            x0.intoArray(x, inX);
            x1.intoArray(x, inX + LANES);
            x2.intoArray(x, inX + 2 * LANES);
            taken0 = fma(u0, x0, taken0);
            taken1 = fma(u1, x1, taken1);
            taken2 = fma(u2, x2, taken2);
        }
        DoubleVector rest0 = load(rest, ofRest).sub(taken0);
        DoubleVector rest1 = load(rest, ofRest + LANES).sub(taken1);
        DoubleVector rest2 = load(rest, ofRest + 2 * LANES).sub(taken2);
        if (isPivot) {
            rest0 = broadcast(1).div(rest0.max(0));
            rest1 = broadcast(1).div(rest1.max(0));
            rest2 = broadcast(1).div(rest2.max(0));
        }
        rest0.intoArray(rest, ofRest);
        rest1.intoArray(rest, ofRest + LANES);
        rest2.intoArray(rest, ofRest + 2 * LANES);
    }

    /** g becomes L^-T g. */
    private static void substitute(double[] L, int at, double[] g, int m) {
        for (int j = m - 2; j >= 0; j--) {
            DoubleVector sum0 = zero();
            DoubleVector sum1 = zero();
            DoubleVector sum2 = zero();
            for (int i = m - 1; i > j; i = bounded(i - 1)) {
                int inL = bounded(at + (i * (i + 1) / 2 + j) * WIDTH);
                int inG = bounded(at + i * WIDTH);
                sum0 = fma(load(L, inL), load(g, inG), sum0);
                sum1 = fma(load(L, inL + LANES), load(g, inG + LANES), sum1);
                sum2 = fma(load(L, inL + 2 * LANES), load(g, inG + 2 * LANES), sum2);
            }
            int to = bounded(at + j * WIDTH);
            load(g, to).sub(sum0).intoArray(g, to);
            load(g, to + LANES).sub(sum1).intoArray(g, to + LANES);
            load(g, to + 2 * LANES).sub(sum2).intoArray(g, to + 2 * LANES);
        }
    }

    @Override
    public void weigh(GeneColumns c, Row squares, int cells, double floor, Row precision) {
        double[] values = c.data;
        double[] out = precision.data();
        int end = ORIGIN + c.rows * WIDTH;
        for (int gene = 0; gene < c.genes; gene = bounded(gene + 3 * LANES)) {
            DoubleVector explained0 = zero();
            DoubleVector explained1 = zero();
            DoubleVector explained2 = zero();
            for (int at = bounded(ORIGIN + gene); at < end; at = bounded(at + WIDTH)) {
                explained0 = fma(load(values, at), load(values, at), explained0);
                explained1 = fma(load(values, at + LANES), load(values, at + LANES), explained1);
                explained2 = fma(load(values, at + 2 * LANES), load(values, at + 2 * LANES), explained2);
            }
            int from = bounded(squares.at() + gene);
            int to = bounded(precision.at() + gene);
            DoubleVector all0 = load(squares.data(), from);
            DoubleVector all1 = load(squares.data(), from + LANES);
            DoubleVector all2 = load(squares.data(), from + 2 * LANES);
            broadcast(cells).div(all0.sub(explained0).max(all0.mul(floor))).intoArray(out, to);
            broadcast(cells).div(all1.sub(explained1).max(all1.mul(floor))).intoArray(out, to + LANES);
            broadcast(cells).div(all2.sub(explained2).max(all2.mul(floor))).intoArray(out, to + 2 * LANES);
        }
        // A loop of its own, so that it does not wait for the divisions.
        for (int gene = 0; gene < c.genes; gene = bounded(gene + 3 * LANES)) {
            DoubleVector weight0 = load(out, precision.at() + gene);
            DoubleVector weight1 = load(out, precision.at() + gene + LANES);
            DoubleVector weight2 = load(out, precision.at() + gene + 2 * LANES);
            for (int at = bounded(ORIGIN + gene); at < end; at = bounded(at + WIDTH)) {
                load(values, at).mul(weight0).intoArray(values, at);
                load(values, at + LANES).mul(weight1).intoArray(values, at + LANES);
                load(values, at + 2 * LANES).mul(weight2).intoArray(values, at + 2 * LANES);
            }
        }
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
            int at = bounded(start + i);
            DoubleVector weighted = load(table, start + j).mul(broadcast(table[start + m]));
            sum0 = fma(broadcast(table[at]), weighted, sum0);
            sum1 = fma(broadcast(table[at + 1]), weighted, sum1);
            sum2 = fma(broadcast(table[at + 2]), weighted, sum2);
            sum3 = fma(broadcast(table[at + 3]), weighted, sum3);
        }
        sum0.intoArray(out.data, out.index(i, j));
        sum1.intoArray(out.data, out.index(i + 1, j));
        sum2.intoArray(out.data, out.index(i + 2, j));
        sum3.intoArray(out.data, out.index(i + 3, j));
    }
}
