package org.kmrank.engine.cpu.score;

import static org.kmrank.engine.Components.REDUNDANT;
import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kmrank.engine.cpu.score.PackedModel.Family;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.ScoreKernels;

/**
 * Integrates each gene's missing cells M out, under all components side by side. With P_MM = L D L' and u = L^-1 (P x)_M,
 * q loses sum_a u_a^2 / D_a, and -2 log L gains sum_a log D_a.
 */
final class MissingSamples {
    /** So many D can be multiplied without underflow. */
    private static final int FACTORS = 16;

    private final PackedModel packed;
    private final Projections block;
    /** For each missing cell of the block, u under each component. It ends as the cell's posterior mean. */
    private final List<double[]> u = new ArrayList<>();

    private final boolean[] isRedundant;
    /** For the gene at hand, the lower triangle of L D by rows; each entry has a figure for each component. */
    private final List<double[]> factor = new ArrayList<>();

    private final double[] ratios;
    private final double[] explained;
    private final double[] products;
    private final double[] zeros;
    private final Filtering filtering;
    private final GeneColumns determinants;
    private final Row white = Projections.row();
    private final Row least = Projections.row();
    private final Row halves = Projections.row();
    private boolean imputes;

    MissingSamples(PackedModel packed, Projections block) {
        this.packed = packed;
        this.block = block;
        isRedundant = new boolean[block.geneOfCell.length];
        ratios = new double[packed.components()];
        explained = new double[ratios.length];
        products = new double[ratios.length];
        zeros = new double[ratios.length];
        filtering = new Filtering(packed);
        determinants = Projections.buffer(ratios.length);
        least.fill(Double.MIN_NORMAL);
        halves.fill(0.5);
    }

    /** From now on, each elimination also finds what {@link #imputed} gives. */
    void impute() {
        imputes = true;
    }

    /** The posterior mean of a missing cell of the block under each component: -P_MM^-1 (P x)_M. */
    double[] imputed(int cell) {
        return u.get(cell);
    }

    /** The samples of those missing cells of a gene that cost it a degree of freedom. */
    int[] samplesLost(int gene) {
        int[] samples = new int[block.firstCells[gene + 1] - block.firstCells[gene]];
        int count = 0;
        for (int cell = block.firstCells[gene]; cell < block.firstCells[gene + 1]; cell++) {
            samples[count] = block.sampleOfCell[cell];
            count += isRedundant[cell] ? 0 : 1;
        }
        return Arrays.copyOf(samples, count);
    }

    /** Lowers q, the log2 of the likelihoods and the degrees of freedom. */
    void eliminate(GeneColumns q, GeneColumns logs, int[] freedom) {
        Precisions P = packed.precisions();
        while (u.size() < block.cells()) {
            u.add(new double[ratios.length]);
        }
        for (int from = 0; from < block.cells(); from += WIDTH) {
            timesGenes(P, from, Math.min(WIDTH, block.cells() - from));
        }
        Arrays.fill(determinants.data, 1);
        for (int gene = 0; gene < q.genes; gene++) {
            int first = block.firstCells[gene];
            int count = block.firstCells[gene + 1] - first;
            if (count > 0) {
                gather(P, first, count);
                freedom[gene] -= factorise(first, count, logs, gene);
                for (int c = 0, at = q.index(0, gene); c < explained.length; c++, at += WIDTH) {
                    q.data[at] -= explained[c];
                    determinants.data[at] = products[c];
                }
                if (imputes) {
                    substituteBack(first, count);
                }
            }
        }
        ScoreKernels.ACTIVE.subtractLogs(determinants.resized(q.rows, q.genes), least, zeros, halves, logs);
    }

    /** (P x)_s of every component for some cells, which lie across the lanes. In such a cell x is 0. */
    private void timesGenes(Precisions P, int from, int count) {
        for (int k = 0; k < count; k++) {
            double sum = 0;
            for (int j = 0; j < packed.nuisance.columns; j++) {
                sum -= packed.nuisance.get(block.sampleOfCell[from + k], j)
                        * block.nuisance.get(j, block.geneOfCell[from + k]);
            }
            white.set(k, sum);
        }
        for (int f = 0; f < block.y.length; f++) {
            Family family = packed.families.get(f);
            double[] v = P.vectors(f).data;
            int rank = family.rank();
            GeneColumns y = block.y[f];
            for (int k = 0; k < count; k++) {
                multiplyColumn(
                        v,
                        block.sampleOfCell[from + k] * rank,
                        rank,
                        y.data,
                        y.index(0, block.geneOfCell[from + k]),
                        filtering.terms.data,
                        y.index(0, k));
            }
            filtering.subtract(family, white, count);
        }
        for (int k = 0; k < count; k++) {
            filtering.left.copyColumn(k, u.get(from + k), 0);
        }
    }

    private static void multiplyColumn(double[] v, int first, int rank, double[] y, int from, double[] out, int to) {
        for (int i = 0; i < rank; i++) {
            out[to + i * WIDTH] = v[first + i] * y[from + i * WIDTH];
        }
    }

    private void gather(Precisions P, int first, int count) {
        while (factor.size() < Precisions.index(count, 0)) {
            factor.add(new double[ratios.length]);
        }
        for (int a = 0; a < count; a++) {
            for (int b = 0; b <= a; b++) {
                double[] entry = P.entry(block.sampleOfCell[first + a], block.sampleOfCell[first + b]);
                System.arraycopy(entry, 0, entry(a, b), 0, entry.length);
            }
        }
    }

    /** Returns the degrees of freedom that the gene loses. */
    private int factorise(int first, int count, GeneColumns logs, int gene) {
        Arrays.fill(explained, 0);
        Arrays.fill(products, 1);
        int lost = 0;
        for (int a = 0; a < count; a++) {
            double[] D = entry(a, a);
            double[] own = u.get(first + a);
            isRedundant[first + a] = D[0] < REDUNDANT;
            if (isRedundant[first + a]) {
                continue;
            }
            for (int b = a + 1; b < count; b++) {
                divide(entry(b, a), D, ratios);
                subtractProduct(u.get(first + b), ratios, own);
                for (int c = a + 1; c <= b; c++) {
                    subtractProduct(entry(b, c), ratios, entry(c, a));
                }
            }
            addSquares(own, D, explained, products);
            if (++lost % FACTORS == 0) {
                for (int c = 0; c < products.length; c++) {
                    double product = products[c] > Double.MIN_NORMAL ? products[c] : Double.MIN_NORMAL;
                    logs.set(c, gene, logs.get(c, gene) - Math.log(product) / PackedModel.LOG_4);
                }
                Arrays.fill(products, 1);
            }
        }
        return lost;
    }

    private void substituteBack(int first, int count) {
        for (int a = count - 1; a >= 0; a--) {
            double[] own = u.get(first + a);
            for (int c = 0; c < own.length; c++) {
                own[c] = -own[c];
            }
            for (int b = a + 1; b < count; b++) {
                subtractProduct(own, entry(b, a), u.get(first + b));
            }
            if (isRedundant[first + a]) {
                Arrays.fill(own, 0);
            } else {
                divide(own, entry(a, a), own);
            }
        }
    }

    private double[] entry(int a, int b) {
        return factor.get(Precisions.index(a, b));
    }

    private static void addSquares(double[] u, double[] D, double[] explained, double[] products) {
        for (int c = 0; c < u.length; c++) {
            explained[c] += u[c] * u[c] / D[c];
            products[c] *= D[c];
        }
    }

    private static void divide(double[] x, double[] y, double[] out) {
        for (int c = 0; c < out.length; c++) {
            out[c] = x[c] / y[c];
        }
    }

    private static void subtractProduct(double[] out, double[] x, double[] y) {
        for (int c = 0; c < out.length; c++) {
            out[c] -= x[c] * y[c];
        }
    }
}
