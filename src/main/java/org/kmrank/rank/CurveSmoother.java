package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.dense.row.decomposition.chol.CholeskyDecompositionInner_DDRM;
import org.kmrank.data.Sampling;
import org.kmrank.engine.cpu.simd.GeneColumns;

/**
 * The posterior of a gene's curve under one component of the prior. The gene is x = level + f + e, with f ~ N(0, s^2 K),
 * e ~ N(0, s^2 N), and flat priors on the level and on log s. With C = K + N and d one less than the observed cells:
 *
 * <pre>
 * P = C^-1 - C^-1 1 1' C^-1 / 1' C^-1 1,   H = I - N P,   q = x' P x
 * curve = H x,   variance = diag(H N) q / (d - 2),   -2 log evidence = log |C| + log 1' C^-1 1 + d log q
 * </pre>
 *
 * A missing cell is one more unknown with a flat prior. That is exact, and lets all genes share P and H.
 */
final class CurveSmoother {
    private final int S;
    private final int T;
    private final DMatrixRMaj P;
    /** One column a time, since replicates share their curve. */
    private final DMatrixRMaj transposedH;

    private final double[] variances;
    private final double logDeterminant;
    private final GeneColumns.Basis products;

    CurveSmoother(CurvePrior.Component component, DMatrixRMaj artefacts, Sampling sampling) {
        S = sampling.sampleCount();
        T = sampling.timeCount();
        DMatrixRMaj N = CommonOps_DDRM.add(Kernel.overSamples(artefacts, sampling), CommonOps_DDRM.identity(S), null);
        P = CommonOps_DDRM.add(N, component.strength(), Kernel.overSamples(component.shape(), sampling), null);
        double logDeterminantOfC = factor(P.copy());
        CommonOps_DDRM.invertSPD(P.copy(), P);
        DMatrixRMaj sums = CommonOps_DDRM.sumRows(P, null);
        double total = CommonOps_DDRM.elementSum(sums);
        CommonOps_DDRM.multAddTransB(-1 / total, sums, sums, P);
        logDeterminant = logDeterminantOfC + Math.log(total);

        DMatrixRMaj overSamples = CommonOps_DDRM.identity(S);
        CommonOps_DDRM.multAdd(-1, N, P, overSamples);
        DMatrixRMaj H = new DMatrixRMaj(T, S);
        variances = new double[T];
        for (int t = 0, sample = 0; t < T; sample += sampling.replicates(t), t++) {
            System.arraycopy(overSamples.data, sample * S, H.data, t * S, S);
            for (int s = 0; s < S; s++) {
                variances[t] += H.get(t, s) * N.get(s, sample);
            }
        }
        transposedH = CommonOps_DDRM.transpose(H, null);
        DMatrixRMaj both = new DMatrixRMaj(S, S + T);
        CommonOps_DDRM.concatColumns(P, transposedH, both);
        products = new GeneColumns.Basis(both);
    }

    /** P x above H x for each gene of a block, whose missing cells are 0. */
    GeneColumns project(GeneColumns genes) {
        return genes.project(products);
    }

    /** Room for one gene's posterior, used again for the next. */
    final class Posterior {
        final double[] curve = new double[T];
        final double[] variance = new double[T];
        double logEvidence;
        private double q;
        private final List<double[]> h = new ArrayList<>();

        /** Takes a gene of a block, its projection and its missing samples. */
        void set(GeneColumns genes, GeneColumns projected, int gene, int[] missing) {
            double squares = 0;
            for (int s = 0; s < S; s++) {
                squares += genes.get(s, gene) * projected.get(s, gene);
            }
            q = squares;
            for (int t = 0; t < T; t++) {
                curve[t] = projected.get(S + t, gene);
                variance[t] = variances[t];
            }
            double logDeterminantOfMissing = missing.length == 0 ? 0 : forget(projected, gene, missing);
            int d = S - missing.length - 1;
            logEvidence = -(logDeterminant + logDeterminantOfMissing + d * Math.log(q)) / 2;
            double noise = q / Math.max(1, d - 2);
            for (int t = 0; t < T; t++) {
                variance[t] *= noise;
            }
        }

        /**
         * With L L' = P_MM over the missing samples, u = L^-1 (P x)_M and h = L^-1 H_tM: q loses u'u, the curve loses h'u,
         * and its variance gains h'h. Returns log |P_MM|.
         */
        private double forget(GeneColumns projected, int gene, int[] missing) {
            int k = missing.length;
            DMatrixRMaj L = CommonOps_DDRM.extract(P, missing, k, missing, k, null);
            double logDeterminantOfMissing = factor(L);
            double[] u = new double[k];
            Arrays.setAll(u, i -> projected.get(missing[i], gene));
            TriangularSolver_DDRM.solveL(L.data, u, k);
            for (double part : u) {
                q -= part * part;
            }
            for (int i = 0; i < k; i++) {
                if (h.size() == i) {
                    h.add(new double[T]);
                }
                // Forward substitution, for all times at once.
                double[] row = h.get(i);
                System.arraycopy(transposedH.data, missing[i] * T, row, 0, T);
                for (int j = 0; j < i; j++) {
                    subtractScaled(L.unsafe_get(i, j), h.get(j), row);
                }
                forgetCell(row, 1 / L.unsafe_get(i, i), u[i]);
            }
            return logDeterminantOfMissing;
        }

        private void forgetCell(double[] row, double scale, double u) {
            for (int t = 0; t < T; t++) {
                row[t] *= scale;
                curve[t] -= row[t] * u;
                variance[t] += row[t] * row[t];
            }
        }
    }

    private static void subtractScaled(double alpha, double[] x, double[] y) {
        for (int i = 0; i < y.length; i++) {
            y[i] -= alpha * x[i];
        }
    }

    /** Replaces a matrix by its lower Cholesky factor, and returns its log determinant. */
    private static double factor(DMatrixRMaj matrix) {
        if (!new CholeskyDecompositionInner_DDRM(true).decompose(matrix)) {
            throw new ArithmeticException("The covariance of a curve is not positive definite.");
        }
        double sum = 0;
        for (int i = 0; i < matrix.numRows; i++) {
            sum += 2 * Math.log(matrix.unsafe_get(i, i));
        }
        return sum;
    }
}
