package org.kmrank.engine.cpu.score;

import static org.kmrank.engine.Components.REDUNDANT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kmrank.engine.cpu.score.PackedModel.Family;
import org.kmrank.engine.cpu.simd.Matrix;
import org.kmrank.engine.cpu.simd.MatrixKernels;

/**
 * Integrates one gene's missing cells M out, under all components side by side. With P_MM = L D L' and u = L^-1 (P x)_M,
 * q loses sum_a u_a^2 / D_a, and -2 log L gains sum_a log D_a.
 */
final class MissingSamples {
    private static final double NEAR_UNDERFLOW = 1e-200;

    /** sum_a log D_a, for each component. */
    final double[] logDeterminants;

    private final PackedModel packed;
    /** The lower triangle of L D, by rows; each entry has a figure for each component. */
    private final List<double[]> factor = new ArrayList<>();

    private final List<double[]> u = new ArrayList<>();
    private final double[] products;
    private final Matrix terms;
    private final Matrix[] filtered;
    private int[] cells = {};

    MissingSamples(PackedModel packed) {
        this.packed = packed;
        logDeterminants = new double[packed.components()];
        products = new double[packed.components()];
        terms = new Matrix(1, packed.basis.columns);
        filtered = packed.families.stream()
                .map(family -> new Matrix(1, family.levels()))
                .toArray(Matrix[]::new);
    }

    /** Lowers q, and returns the degrees of freedom that the gene loses. */
    int eliminate(Projections block, int gene, double[] q) {
        cells = block.missing[gene];
        Arrays.fill(logDeterminants, 0);
        if (cells.length == 0) {
            return 0;
        }
        gather(block, gene);
        Arrays.fill(products, 1);
        int lost = 0;
        for (int a = 0; a < cells.length; a++) {
            if (!isRedundant(a)) {
                lost++;
                double[] D = entry(a, a);
                subtract(q, u.get(a), u.get(a), D);
                multiplyDeterminants(D);
                for (int b = a + 1; b < cells.length; b++) {
                    subtract(u.get(b), entry(b, a), u.get(a), D);
                    for (int c = a + 1; c <= b; c++) {
                        subtract(entry(b, c), entry(b, a), entry(c, a), D);
                    }
                }
            }
        }
        for (int c = 0; c < products.length; c++) {
            logDeterminants[c] += Math.log(products[c]);
        }
        return lost;
    }

    /** The posterior means of the missing cells under one component: -P_MM^-1 (P x)_M. */
    double[] imputed(int component) {
        double[] values = new double[cells.length];
        for (int a = cells.length - 1; a >= 0; a--) {
            double sum = u.get(a)[component];
            for (int b = a + 1; b < cells.length; b++) {
                sum += entry(b, a)[component] * values[b];
            }
            values[a] = isRedundant(a) ? 0 : -sum / entry(a, a)[component];
        }
        return values;
    }

    /** Replaces h, a row for each missing cell, by D^-1/2 L^-1 h, whose products are h' P_MM^-1 h. */
    void whiten(double[][] h, int component) {
        for (int a = 0; a < cells.length; a++) {
            double scale = isRedundant(a) ? 0 : 1 / Math.sqrt(entry(a, a)[component]);
            for (int t = 0; t < h[a].length; t++) {
                h[a][t] *= scale;
            }
            for (int b = a + 1; b < cells.length; b++) {
                BlockCurves.addScaled(-entry(b, a)[component] * scale, h[a], 0, h[b]);
            }
        }
    }

    private boolean isRedundant(int a) {
        return entry(a, a)[0] < REDUNDANT;
    }

    private double[] entry(int a, int b) {
        return factor.get(Precisions.index(a, b));
    }

    private void gather(Projections block, int gene) {
        Precisions P = packed.precisions();
        while (u.size() < cells.length) {
            u.add(new double[products.length]);
            for (int b = 0; b < u.size(); b++) {
                factor.add(new double[products.length]);
            }
        }
        for (int a = 0; a < cells.length; a++) {
            for (int b = 0; b <= a; b++) {
                System.arraycopy(P.entry(cells[a], cells[b]), 0, entry(a, b), 0, products.length);
            }
            timesGene(P, cells[a], block, gene, u.get(a));
        }
    }

    /** (P x)_s of every component, for a sample in which x is 0. */
    private void timesGene(Precisions P, int sample, Projections block, int gene, double[] out) {
        double white = 0;
        for (int j = 0; j < packed.nuisance.columns; j++) {
            white -= packed.nuisance.get(sample, j) * block.nuisance.get(j, gene);
        }
        for (int f = 0; f < packed.families.size(); f++) {
            Family family = packed.families.get(f);
            double[] v = P.vectors(f).data;
            for (int i = 0, rank = family.rank(); i < rank; i++) {
                terms.data[i] = v[sample * rank + i] * block.y[f].get(i, gene);
            }
            Matrix sums = filtered[f];
            Arrays.fill(sums.data, 0, sums.rowStride, 0);
            if (family.rank() > 0) {
                MatrixKernels.ACTIVE.addRowTimes(sums, 0, terms, 0, family.filters());
            }
            double before = family.isNoise() ? white : out[family.noise()];
            for (int level = 0; level < sums.columns; level++) {
                out[family.first() + level] = before - sums.data[level];
            }
        }
    }

    /** out -= x y / D. */
    private static void subtract(double[] out, double[] x, double[] y, double[] D) {
        for (int c = 0; c < out.length; c++) {
            out[c] -= x[c] * y[c] / D[c];
        }
    }

    private void multiplyDeterminants(double[] D) {
        for (int c = 0; c < products.length; c++) {
            products[c] *= D[c];
            if (products[c] < NEAR_UNDERFLOW) {
                logDeterminants[c] += Math.log(products[c]);
                products[c] = 1;
            }
        }
    }
}
