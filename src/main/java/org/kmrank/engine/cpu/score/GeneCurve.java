package org.kmrank.engine.cpu.score;

import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.CourseModel.Readout;
import org.kmrank.engine.GeneScorer.Curves;
import org.kmrank.engine.cpu.score.PackedModel.Family;

/** Mixes the posterior curves of one gene's families. It serves gene after gene. */
final class GeneCurve {
    private static final double NEGLIGIBLE = 1e-6;

    private final PackedModel packed;
    private final GeneLikelihood likelihood;
    private final double[] level;
    private final double levelVariance;
    private final int points;
    /** Posterior moments: of each point, of its square, and of its product with the first. */
    private final double[] means;

    private final double[] squares;
    private final double[] products;
    private final double[] curve;
    private final double[] latent;

    GeneCurve(PackedModel packed, GeneLikelihood likelihood, int points) {
        this.packed = packed;
        this.likelihood = likelihood;
        this.points = points;
        level = packed.model.level();
        levelVariance = Arrays.stream(level).map(weight -> weight * weight).sum();
        means = new double[points];
        squares = new double[points];
        products = new double[points];
        curve = new double[points];
        latent = new double[packed.basis.columns];
    }

    /** Takes a gene whose likelihood has been weighed. */
    void write(Projections block, int gene, Curves out, int place) {
        Arrays.fill(means, 0);
        Arrays.fill(squares, 0);
        Arrays.fill(products, 0);
        for (int f = 0; f < packed.families.size(); f++) {
            add(f, block, gene);
        }
        double observedLevel = 0;
        for (int s = 0; s < level.length; s++) {
            observedLevel += level[s] * block.x.get(s, gene);
        }
        for (int t = 0, at = place * points; t < points; t++, at++) {
            out.means().data[at] = observedLevel + means[t];
            out.variances().data[at] = Math.max(0, squares[t] - means[t] * means[t]);
            out.covariances().data[at] = products[t] - means[t] * means[0];
        }
    }

    private void add(int f, Projections block, int gene) {
        Family family = packed.families.get(f);
        double mass = 0;
        int likeliest = family.first();
        for (int c = family.first(); c < family.first() + family.levels(); c++) {
            mass += likelihood.posterior[c];
            likeliest = likelihood.posterior[c] > likelihood.posterior[likeliest] ? c : likeliest;
        }
        if (mass < NEGLIGIBLE) {
            return;
        }
        Readout readout = family.readout();
        int rank = readout == null ? 0 : family.rank();
        int[] cells = block.missing[gene];
        Arrays.fill(latent, 0, rank, 0);
        double imputedLevel = 0;
        double variance = 0;
        for (int l = 0, c = family.first(); l < family.levels(); l++, c++) {
            double share = likelihood.posterior[c] / mass;
            if (share * mass < NEGLIGIBLE / family.levels()) {
                continue;
            }
            for (int i = 0; i < rank; i++) {
                latent[i] += share * family.filters().get(i, l) * block.y[f].get(i, gene);
            }
            double[] imputed = likelihood.missing.imputed(c);
            for (int a = 0; a < cells.length; a++) {
                addCell(f, l, rank, cells[a], share * imputed[a]);
                imputedLevel += share * level[cells[a]] * imputed[a];
            }
            double weight = likelihood.posterior[c] * likelihood.variance(c);
            variance += weight;
            if (readout != null) {
                addScaled(weight, readout.variances().data, l * points, squares);
                addScaled(weight, readout.covariances().data, l * points, products);
            }
        }
        readOut(family, imputedLevel, curve);
        addScaled(mass, curve, 0, means);
        addMoments(mass, curve);
        Arrays.fill(curve, 1);
        addMoments(variance * levelVariance, curve);
        addDoubtOfMissingCells(f, likeliest, rank, cells, variance);
    }

    /** h' P_MM^-1 h, for h the curve's dependence on each missing cell, at the family's likeliest level. */
    private void addDoubtOfMissingCells(int f, int component, int rank, int[] cells, double variance) {
        Family family = packed.families.get(f);
        double[][] h = new double[cells.length][points];
        for (int a = 0; a < cells.length; a++) {
            Arrays.fill(latent, 0, rank, 0);
            addCell(f, component - family.first(), rank, cells[a], 1);
            readOut(family, level[cells[a]], h[a]);
        }
        likelihood.missing.whiten(h, component);
        for (double[] row : h) {
            addMoments(variance, row);
        }
    }

    /** What a value in one sample adds to f y. */
    private void addCell(int f, int l, int rank, int sample, double value) {
        DMatrixRMaj vectors = packed.precisions().vectors(f);
        Family family = packed.families.get(f);
        for (int i = 0; i < rank; i++) {
            latent[i] += value * family.filters().get(i, l) * vectors.data[sample * rank + i];
        }
    }

    private void readOut(Family family, double constant, double[] out) {
        Arrays.fill(out, constant);
        Readout readout = family.readout();
        if (readout == null) {
            return;
        }
        double[] loadings = readout.loadings().data;
        int rank = family.rank();
        int i = 0;
        // Four rows at a time, which spares three of every four passes over the curve.
        for (; i + 3 < rank; i += 4) {
            double a = latent[i];
            double b = latent[i + 1];
            double c = latent[i + 2];
            double d = latent[i + 3];
            for (int t = 0, T = out.length, at = i * T; t < T; t++, at++) {
                out[t] += a * loadings[at] + b * loadings[at + T] + c * loadings[at + 2 * T] + d * loadings[at + 3 * T];
            }
        }
        for (; i < rank; i++) {
            addScaled(latent[i], loadings, i * points, out);
        }
    }

    private void addMoments(double weight, double[] course) {
        for (int t = 0; t < points; t++) {
            squares[t] += weight * course[t] * course[t];
            products[t] += weight * course[t] * course[0];
        }
    }

    /** y += alpha x, for the x that starts here. */
    static void addScaled(double alpha, double[] x, int from, double[] y) {
        for (int i = 0; i < y.length; i++) {
            y[i] += alpha * x[from + i];
        }
    }
}
