package org.kmrank.engine.cpu.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.CourseModel.Readout;
import org.kmrank.engine.GeneScorer.Curves;
import org.kmrank.engine.cpu.score.PackedModel.Family;
import org.kmrank.engine.cpu.simd.Matrix;

/** The {@link Readout}s of a model's families, made ready to multiply blocks of genes. A noise's curve is flat. */
final class Readouts {
    final int points;
    /** For each family. */
    final List<Matrix> loadings;
    /** A row for each component, with the doubt about the gene's level. */
    final Matrix variances;

    final Matrix covariances;
    final Matrix level;

    private final PackedModel packed;
    /** For each component and sample, h; worked out as it is asked for. */
    private final AtomicReferenceArray<double[]> reaches;

    Readouts(PackedModel packed) {
        this.packed = packed;
        points = packed.model.points();
        double[] weights = packed.model.level();
        level = Matrix.of(DMatrixRMaj.wrap(weights.length, 1, weights));
        double ofLevel = level.dot(level);
        variances = new Matrix(packed.components(), points);
        covariances = new Matrix(packed.components(), points);
        loadings = new ArrayList<>();
        for (Family family : packed.families) {
            Readout readout = family.readout();
            loadings.add(readout == null ? new Matrix(family.rank(), points) : Matrix.of(readout.loadings()));
            for (int l = 0; l < family.levels(); l++) {
                for (int t = 0; t < points; t++) {
                    variances.set(
                            family.first() + l,
                            t,
                            ofLevel + (readout == null ? 0 : readout.variances().get(l, t)));
                    covariances.set(
                            family.first() + l,
                            t,
                            ofLevel
                                    + (readout == null
                                            ? 0
                                            : readout.covariances().get(l, t)));
                }
            }
        }
        reaches = new AtomicReferenceArray<>(packed.components() * weights.length);
    }

    /**
     * Adds s^2 h' P_MM^-1 h under one component to the gene's row that starts here, for h the curve's dependence on each
     * missing sample. With P_MM = R R', that is the squares of R^-1 h.
     */
    void addDoubt(int f, int component, int[] samples, double variance, Curves out, int from) {
        double[] squares = out.variances().data;
        double[] products = out.covariances().data;
        Precisions P = packed.precisions();
        double[][] R = new double[samples.length][samples.length];
        double[][] h = new double[samples.length][];
        for (int a = 0; a < samples.length; a++) {
            double[] own = reach(f, component, samples[a]).clone();
            for (int b = 0; b <= a; b++) {
                double sum = P.entry(samples[a], samples[b])[component];
                for (int k = 0; k < b; k++) {
                    sum -= R[a][k] * R[b][k];
                }
                R[a][b] = b < a ? sum / R[b][b] : Math.sqrt(sum);
                if (b < a) {
                    addScaled(-R[a][b] / R[b][b], h[b], 0, own);
                }
            }
            h[a] = own;
            double scale = variance / (R[a][a] * R[a][a]);
            for (int t = 0; t < points; t++) {
                squares[from + t] += scale * own[t] * own[t];
                products[from + t] += scale * own[t] * own[0];
            }
        }
    }

    private double[] reach(int f, int component, int sample) {
        double[] h = reaches.get(component * level.rows + sample);
        if (h == null) {
            Family family = packed.families.get(f);
            h = new double[points];
            Arrays.fill(h, level.get(sample, 0));
            for (int i = 0; i < family.rank(); i++) {
                double filter = family.filtersByLevel().get(component - family.first(), i);
                addScaled(
                        filter * packed.precisions().vectors(f).get(sample, i),
                        loadings.get(f).data,
                        loadings.get(f).index(i, 0),
                        h);
            }
            reaches.set(component * level.rows + sample, h);
        }
        return h;
    }

    /** y += alpha x, for the x that starts here. */
    private static void addScaled(double alpha, double[] x, int from, double[] y) {
        for (int i = 0; i < y.length; i++) {
            y[i] += alpha * x[from + i];
        }
    }
}
