package org.kmrank.engine.cpu.score;

import static org.kmrank.engine.Components.NEGLIGIBLE;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.CourseModel.Readout;
import org.kmrank.engine.GeneScorer.Curves;
import org.kmrank.engine.cpu.score.PackedModel.Family;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.Matrix;
import org.kmrank.engine.cpu.simd.MatrixKernels;

/**
 * Mixes the posterior curves of a block of genes. Each gene first leaves its f y, averaged over each family's levels, in
 * place of its y. One product a family then turns those of the whole block into curves.
 */
final class BlockCurves {
    private final PackedModel packed;
    private final GeneLikelihood likelihood;
    private final Curves out;
    private final int points;
    private final double[] level;
    private final double levelVariance;
    /** For each family; none for a noise, whose curve is flat. */
    private final List<Optional<Matrix>> loadings;
    /** For each family and gene: its posterior probability, and the level that its missing cells add. */
    private final double[][] masses;

    private final double[][] imputedLevels;
    /** The posterior moments of the gene at hand: of each point's square, and of its product with the first. */
    private final double[] squares;

    private final double[] products;
    private final Matrix ofLevels;
    private final Matrix filter;
    private final double[] latent;
    private final GeneColumns curves;

    BlockCurves(PackedModel packed, GeneLikelihood likelihood, Curves out) {
        this.packed = packed;
        this.likelihood = likelihood;
        this.out = out;
        points = out.means().numCols;
        level = packed.model.level();
        levelVariance = Arrays.stream(level).map(weight -> weight * weight).sum();
        loadings = packed.families.stream()
                .map(family -> Optional.ofNullable(family.readout()).map(readout -> Matrix.of(readout.loadings())))
                .toList();
        masses = new double[loadings.size()][GeneColumns.WIDTH];
        imputedLevels = new double[loadings.size()][GeneColumns.WIDTH];
        squares = new double[points];
        products = new double[points];
        ofLevels = new Matrix(1, packed.components());
        filter = new Matrix(1, packed.basis.columns);
        latent = new double[packed.basis.columns];
        curves = new GeneColumns(points, GeneColumns.WIDTH);
    }

    /** Takes a gene whose likelihood has been weighed, and writes the variances within its components. */
    void add(Projections block, int gene, int place) {
        Arrays.fill(squares, 0);
        Arrays.fill(products, 0);
        double ofNoises = 0;
        double ofKernels = 0;
        int likeliest = -1;
        int familyOfLikeliest = -1;
        for (int f = 0; f < masses.length; f++) {
            Family family = packed.families.get(f);
            Readout readout = family.readout();
            masses[f][gene] = 0;
            for (int l = 0, c = family.first(), levels = family.levels(); l < levels; l++, c++) {
                double weight = likelihood.posterior[c] * likelihood.variance(c);
                masses[f][gene] += likelihood.posterior[c];
                ofNoises += readout == null ? weight : 0;
                if (readout != null && likelihood.posterior[c] > NEGLIGIBLE) {
                    ofKernels += weight;
                    addScaled(weight, readout.variances().data, l * points, squares);
                    addScaled(weight, readout.covariances().data, l * points, products);
                    if (likeliest < 0 || likelihood.posterior[c] > likelihood.posterior[likeliest]) {
                        likeliest = c;
                        familyOfLikeliest = f;
                    }
                }
            }
            filter(f, block, gene);
        }
        addDoubtOfMissingCells(0, 0, block.missing[gene], ofNoises);
        if (likeliest >= 0) {
            addDoubtOfMissingCells(familyOfLikeliest, likeliest, block.missing[gene], ofKernels);
        }
        double ofLevel = (ofNoises + ofKernels) * levelVariance;
        for (int t = 0, at = place * points; t < points; t++, at++) {
            out.variances().data[at] = squares[t] + ofLevel;
            out.covariances().data[at] = products[t] + ofLevel;
        }
    }

    /** Replaces the gene's y by the mean, over the family's levels, of f y with the missing cells imputed. */
    private void filter(int f, Projections block, int gene) {
        Family family = packed.families.get(f);
        double mass = masses[f][gene];
        imputedLevels[f][gene] = 0;
        if (mass < NEGLIGIBLE) {
            masses[f][gene] = 0;
            return;
        }
        int rank = family.isNoise() ? 0 : family.rank();
        int levels = family.levels();
        int[] cells = block.missing[gene];
        double[][] imputed = new double[levels][];
        for (int l = 0; l < levels; l++) {
            ofLevels.data[l] = likelihood.posterior[family.first() + l] / mass;
            imputed[l] = likelihood.missing.imputed(family.first() + l);
        }
        mixFilters(family, rank);
        GeneColumns y = block.y[f];
        for (int i = 0; i < rank; i++) {
            latent[i] = filter.data[i] * y.get(i, gene);
        }
        for (int a = 0; a < cells.length; a++) {
            for (int l = 0; l < levels; l++) {
                ofLevels.data[l] = likelihood.posterior[family.first() + l] / mass * imputed[l][a];
                imputedLevels[f][gene] += level[cells[a]] * ofLevels.data[l];
            }
            mixFilters(family, rank);
            double[] v = packed.precisions().vectors(f).data;
            for (int i = 0; i < rank; i++) {
                latent[i] += filter.data[i] * v[cells[a] * rank + i];
            }
        }
        for (int i = 0; i < rank; i++) {
            y.set(i, gene, latent[i]);
        }
    }

    /** filter = sum_l ofLevels_l f_l. */
    private void mixFilters(Family family, int rank) {
        if (rank > 0) {
            Arrays.fill(filter.data, 0, filter.rowStride, 0);
            MatrixKernels.ACTIVE.addRowTimes(filter, 0, ofLevels, 0, family.filtersByLevel());
        }
    }

    /** h' P_MM^-1 h under one component, for h the curve's dependence on each missing cell. */
    private void addDoubtOfMissingCells(int f, int component, int[] cells, double variance) {
        Family family = packed.families.get(f);
        Readout readout = family.readout();
        double[][] h = new double[cells.length][points];
        for (int a = 0; a < cells.length; a++) {
            Arrays.fill(h[a], level[cells[a]]);
            DMatrixRMaj vectors = packed.precisions().vectors(f);
            for (int i = 0; readout != null && i < family.rank(); i++) {
                double weight = family.filters().get(i, component - family.first()) * vectors.get(cells[a], i);
                addScaled(weight, readout.loadings().data, i * points, h[a]);
            }
        }
        likelihood.missing.whiten(h, component);
        for (double[] row : h) {
            for (int t = 0; t < points; t++) {
                squares[t] += variance * row[t] * row[t];
                products[t] += variance * row[t] * row[0];
            }
        }
    }

    /** Once all genes of the block that starts at this place are added: the means, and the variances between families. */
    void finish(Projections block, int first) {
        double[] means = out.means().data;
        double[] variances = out.variances().data;
        double[] covariances = out.covariances().data;
        for (int f = 0; f < masses.length; f++) {
            GeneColumns y = block.y[f];
            if (loadings.get(f).isPresent() && packed.families.get(f).rank() > 0) {
                y.project(loadings.get(f).get(), curves);
            } else {
                Arrays.fill(curves.data, 0);
            }
            for (int gene = 0; gene < block.x.genes; gene++) {
                double mass = masses[f][gene];
                double imputed = imputedLevels[f][gene];
                double start = curves.get(0, gene) + imputed;
                for (int t = 0, at = (first + gene) * points; mass > 0 && t < points; t++, at++) {
                    double value = curves.get(t, gene) + imputed;
                    means[at] += mass * value;
                    variances[at] += mass * value * value;
                    covariances[at] += mass * value * start;
                }
            }
        }
        for (int gene = 0; gene < block.x.genes; gene++) {
            double observedLevel = 0;
            for (int s = 0; s < level.length; s++) {
                observedLevel += level[s] * block.x.get(s, gene);
            }
            double start = means[(first + gene) * points];
            for (int t = 0, at = (first + gene) * points; t < points; t++, at++) {
                variances[at] = Math.max(0, variances[at] - means[at] * means[at]);
                covariances[at] -= means[at] * start;
                means[at] += observedLevel;
            }
        }
    }

    /** y += alpha x, for the x that starts here. */
    static void addScaled(double alpha, double[] x, int from, double[] y) {
        for (int i = 0; i < y.length; i++) {
            y[i] += alpha * x[from + i];
        }
    }
}
