package org.kmrank.engine.cpu.simd;

import static org.kmrank.engine.cpu.simd.GeneColumns.ORIGIN;
import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;
import static org.kmrank.engine.cpu.simd.MatrixKernels.LANES;
import static org.kmrank.engine.cpu.simd.ScalarMatrixKernels.fma;

import org.kmrank.engine.cpu.simd.GeneColumns.Row;

/** The gene kernels in plain Java, which give the same bits as the vector ones. */
final class ScalarGeneKernels implements GeneKernels {
    @Override
    public void project(Matrix basis, GeneColumns z, GeneColumns out) {
        for (int gene = 0; gene < z.paddedGenes(); gene += 4) {
            for (int j = 0; j + 1 < basis.columns; j += 2) {
                projectFourGenesTwice(basis, j, z.data, ORIGIN + gene, out.data);
            }
            if (basis.columns % 2 == 1) {
                projectFourGenes(basis, basis.columns - 1, z.data, ORIGIN + gene, out.data);
            }
        }
    }

    /** Without the optimising compiler each load costs a check of its bounds, so each value serves two vectors. */
    private static void projectFourGenesTwice(Matrix basis, int j, double[] z, int at, double[] out) {
        double[] weights = basis.data;
        int end = at + basis.rows * WIDTH;
        int stride = basis.rowStride;
        double a0 = 0;
        double a1 = 0;
        double a2 = 0;
        double a3 = 0;
        double b0 = 0;
        double b1 = 0;
        double b2 = 0;
        double b3 = 0;
        for (int k = basis.index(0, j), cell = at; cell < end; k += stride, cell += WIDTH) {
            double a = weights[k];
            double b = weights[k + 1];
            double x = z[cell];
            a0 = fma(a, x, a0);
            b0 = fma(b, x, b0);
            x = z[cell + 1];
            a1 = fma(a, x, a1);
            b1 = fma(b, x, b1);
            x = z[cell + 2];
            a2 = fma(a, x, a2);
            b2 = fma(b, x, b2);
            x = z[cell + 3];
            a3 = fma(a, x, a3);
            b3 = fma(b, x, b3);
        }
        int to = at + j * WIDTH;
        out[to] = a0;
        out[to + 1] = a1;
        out[to + 2] = a2;
        out[to + 3] = a3;
        out[to + WIDTH] = b0;
        out[to + WIDTH + 1] = b1;
        out[to + WIDTH + 2] = b2;
        out[to + WIDTH + 3] = b3;
    }

    private static void projectFourGenes(Matrix basis, int j, double[] z, int at, double[] out) {
        double[] weights = basis.data;
        int end = at + basis.rows * WIDTH;
        int stride = basis.rowStride;
        double sum0 = 0;
        double sum1 = 0;
        double sum2 = 0;
        double sum3 = 0;
        for (int k = basis.index(0, j), cell = at; cell < end; k += stride, cell += WIDTH) {
            double weight = weights[k];
            sum0 = fma(weight, z[cell], sum0);
            sum1 = fma(weight, z[cell + 1], sum1);
            sum2 = fma(weight, z[cell + 2], sum2);
            sum3 = fma(weight, z[cell + 3], sum3);
        }
        int to = at + j * WIDTH;
        out[to] = sum0;
        out[to + 1] = sum1;
        out[to + 2] = sum2;
        out[to + 3] = sum3;
    }

    @Override
    public void addDots(GeneColumns w, GeneColumns z, LaneSums sums) {
        for (int j = 0; j < w.rows; j++) {
            for (int t = 0; t < (sums.isSymmetric ? j + 1 : z.rows); t++) {
                for (int lane = 0; lane < LANES; lane += 2) {
                    addDotsOfTwoLanes(
                            w.data,
                            w.index(j, lane),
                            z.data,
                            z.index(t, lane),
                            z.genes,
                            sums.data,
                            sums.index(j, t) + lane);
                }
            }
        }
    }

    private static void addDotsOfTwoLanes(double[] w, int inW, double[] z, int inZ, int genes, double[] sums, int to) {
        double even = sums[to];
        double odd = sums[to + 1];
        for (int end = inW + genes; inW < end; inW += LANES, inZ += LANES) {
            even = fma(w[inW], z[inZ], even);
            odd = fma(w[inW + 1], z[inZ + 1], odd);
        }
        sums[to] = even;
        sums[to + 1] = odd;
    }

    @Override
    public void sumTerms(Matrix terms, MissingMasks masks, GeneColumns out) {
        for (int e = 0; e < out.rows; e++) {
            out.row(e).fill(0);
        }
        for (int vector = 0; vector < masks.vectors(); vector++) {
            for (int term = masks.firstTerms()[vector]; term < masks.firstTerms()[vector + 1]; term++) {
                for (int lane = 0; lane < LANES; lane++) {
                    double count = masks.counts()[MissingMasks.index(term) + lane];
                    if (count != 0) {
                        addTerm(terms, masks.times()[term], count, out.data, out.index(0, vector * LANES + lane));
                    }
                }
            }
        }
    }

    private static void addTerm(Matrix terms, int t, double count, double[] out, int to) {
        double[] values = terms.data;
        for (int at = terms.index(t, 0), end = at + terms.columns; at < end; at++, to += WIDTH) {
            out[to] = fma(values[at], count, out[to]);
        }
    }

    @Override
    public void solve(GeneColumns systems, GeneColumns g, GeneColumns room, Row unexplained) {
        double[] L = systems.data;
        double[] x = g.data;
        for (int gene = 0, at = ORIGIN; gene < g.paddedGenes(); gene++, at++) {
            for (int i = 0, row = at; i < g.rows; row += ++i * WIDTH) {
                L[row + i * WIDTH] = 1 / Math.max(L[row + i * WIDTH] - eliminate(L, at, L, row, i, room.data), 0);
            }
            unexplained.set(gene, unexplained.get(gene) - eliminate(L, at, x, at, g.rows, room.data));
            for (int j = g.rows - 2; j >= 0; j--) {
                double sum = 0;
                for (int i = g.rows - 1; i > j; i--) {
                    sum = fma(L[at + (i * (i + 1) / 2 + j) * WIDTH], x[at + i * WIDTH], sum);
                }
                x[at + j * WIDTH] -= sum;
            }
        }
    }

    /** For so many rows of x: u = L^-1 x, and x becomes D^-1 u. Returns u' D^-1 u. */
    private static double eliminate(double[] L, int inL, double[] x, int inX, int count, double[] u) {
        double taken = 0;
        for (int j = 0; j < count; j++, inL += WIDTH, inX += WIDTH) {
            double sum = 0;
            for (int k = 0; k < j; k++, inL += WIDTH) {
                sum = fma(u[k], L[inL], sum);
            }
            u[j] = x[inX] - sum;
            x[inX] = u[j] * L[inL];
            taken = fma(u[j], x[inX], taken);
        }
        return taken;
    }

    @Override
    public void weigh(GeneColumns c, Row squares, int cells, double floor, Row precision) {
        subtractProducts(c.genes, squares, c.row(0), c.row(0), c.rows, precision);
        for (int gene = 0; gene < c.paddedGenes(); gene++) {
            precision.set(gene, cells / Math.max(precision.get(gene), squares.get(gene) * floor));
        }
        c.weighted(precision, c);
    }

    @Override
    public void subtractProducts(int genes, Row base, Row x, Row y, int depth, Row out) {
        double[] left = x.data();
        double[] right = y.data();
        for (int gene = 0, end = GeneColumns.padded(genes); gene < end; gene++) {
            double sum = 0;
            for (int k = 0, i = x.at() + gene, j = y.at() + gene; k < depth; k++, i += WIDTH, j += WIDTH) {
                sum = fma(left[i], right[j], sum);
            }
            out.set(gene, base.get(gene) - sum);
        }
    }

    @Override
    public void multiply(int genes, Row x, Row y, Row out) {
        for (int gene = 0, end = GeneColumns.padded(genes); gene < end; gene++) {
            out.set(gene, x.get(gene) * y.get(gene));
        }
    }

    @Override
    public void divide(int genes, Row x, Row y, Row floor, Row out) {
        for (int gene = 0, end = GeneColumns.padded(genes); gene < end; gene++) {
            out.set(gene, x.get(gene) / Math.max(y.get(gene), floor.get(gene)));
        }
    }

    @Override
    public void sumOuterProducts(double[] table, int[] rowStarts, Matrix out) {
        int m = out.rows;
        double[] sums = out.data;
        out.clear();
        for (int start : rowStarts) {
            for (int j = 0; j < m; j++) {
                double weighted = table[start + j] * table[start + m];
                for (int i = j, at = out.index(j, j); i < m; i++, at += out.rowStride) {
                    sums[at] = fma(table[start + i], weighted, sums[at]);
                }
            }
        }
    }
}
