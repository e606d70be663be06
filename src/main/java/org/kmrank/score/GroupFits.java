package org.kmrank.score;

import static org.kmrank.stats.Orthonormal.addScaled;
import static org.kmrank.stats.Orthonormal.dot;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.engine.CourseModel.Kernel;
import org.kmrank.engine.CourseModel.Readout;
import org.kmrank.engine.Solver;
import org.kmrank.engine.Solver.Curve;
import org.kmrank.engine.Solver.Fit;
import org.kmrank.stats.LogSum;

/**
 * All that the kernels of one noise need to know of a gene of a {@link Cohort}. Its course is seen as z, with the
 * information I - sum_a u_a u_a'. Each u acts as one missing cell, and there are no more of them than z has figures.
 *
 * @param squares q, without a kernel
 * @param faint no q is less, so that a gene that is fitted exactly is not left with rounding error
 * @param level the gene's own, with its missing cells as the noise expects them
 * @param levelVariance what the losses leave of that
 */
record GroupFits(
        int freedom,
        double squares,
        double logDeterminant,
        double faint,
        double[] z,
        List<Loss> losses,
        double level,
        double levelVariance)
        implements Solver.Gene, Fit {
    /** A u, and its weight in the gene's level. */
    record Loss(double[] u, double level) {}

    @Override
    public double leastSquares() {
        // That of a kernel with every f at 1, or just below it, as a direction may be wholly lost.
        double explained = dot(z, z);
        double[][] P = new double[losses.size()][];
        double[] t = new double[P.length];
        for (int a = 0; a < P.length; a++) {
            P[a] = new double[a + 1];
            for (int b = 0; b <= a; b++) {
                P[a][b] = (a == b ? 1 + 1e-8 : 0) - dot(losses.get(a).u, losses.get(b).u);
            }
            t[a] = dot(losses.get(a).u, z);
        }
        factor(P);
        whiten(P, t);
        double least = squares - explained - dot(t, t);
        return least > faint ? least : faint;
    }

    @Override
    public Fit flat() {
        return this;
    }

    @Override
    public Curve curve(int points) {
        double[] means = new double[points];
        double[] variances = new double[points];
        Arrays.fill(means, level);
        Arrays.fill(
                variances,
                levelVariance
                        + losses.stream()
                                .mapToDouble(loss -> loss.level * loss.level)
                                .sum());
        return new Curve(means, variances, variances);
    }

    @Override
    public IntFunction<Fit> fits(Kernel kernel) {
        double[] y = along(kernel.vectors(), z);
        double[][] u = new double[losses.size()][];
        Arrays.setAll(u, a -> along(kernel.vectors(), losses.get(a).u));
        return level -> new KernelFit(this, kernel, level, y, u);
    }

    /** The same gene with this share of the squares of its course. */
    GroupFits faded(double share) {
        double least = leastSquares();
        double[] fainter =
                Arrays.stream(z).map(figure -> Math.sqrt(share) * figure).toArray();
        return new GroupFits(
                freedom,
                least + share * (squares - least),
                logDeterminant,
                faint,
                fainter,
                losses,
                level,
                levelVariance);
    }

    /** vectors' x. */
    static double[] along(DMatrixRMaj vectors, double[] x) {
        double[] y = new double[vectors.numCols];
        for (int j = 0; j < vectors.numRows; j++) {
            for (int i = 0; i < y.length; i++) {
                y[i] += x[j] * vectors.data[j * y.length + i];
            }
        }
        return y;
    }

    /** Replaces a lower triangle by its Cholesky factor L. */
    private static void factor(double[][] P) {
        for (int a = 0; a < P.length; a++) {
            for (int b = 0; b <= a; b++) {
                double left = P[a][b];
                for (int c = 0; c < b; c++) {
                    left -= P[a][c] * P[b][c];
                }
                P[a][b] = a == b ? Math.sqrt(left) : left / P[b][b];
            }
        }
    }

    /** Replaces t by L^-1 t. */
    private static void whiten(double[][] L, double[] t) {
        for (int a = 0; a < t.length; a++) {
            for (int b = 0; b < a; b++) {
                t[a] -= L[a][b] * t[b];
            }
            t[a] /= L[a][a];
        }
    }

    /**
     * With y and u along the kernel's vectors, the losses have the precision L L' = I - u diag(f) u'. Then q loses
     * sum_i f_i y_i^2, and the squares of t = L^-1 u diag(f) y.
     */
    static final class KernelFit implements Fit {
        private final GroupFits gene;
        private final DMatrixRMaj vectors;
        private final Readout readout;
        private final int level;
        private final double[] fy;
        private final double[][] fu;
        private final double[][] L;
        private final double[] t;
        private final double squares;
        private final double logDeterminant;

        KernelFit(GroupFits gene, Kernel kernel, int level, double[] y, double[][] u) {
            this.gene = gene;
            this.level = level;
            vectors = kernel.vectors();
            readout = kernel.readout();
            fy = new double[y.length];
            fu = new double[u.length][y.length];
            LogSum logs = new LogSum();
            for (int i = 0; i < y.length; i++) {
                double signal = kernel.levels()[level] * kernel.strengths()[i];
                double f = signal / (1 + signal);
                logs.add(1 + signal);
                fy[i] = f * y[i];
                for (int a = 0; a < u.length; a++) {
                    fu[a][i] = f * u[a][i];
                }
            }
            L = new double[u.length][];
            t = new double[u.length];
            for (int a = 0; a < u.length; a++) {
                L[a] = new double[a + 1];
                for (int b = 0; b <= a; b++) {
                    L[a][b] = (a == b ? 1 : 0) - dot(fu[a], u[b]);
                }
                t[a] = dot(fu[a], y);
            }
            factor(L);
            whiten(L, t);
            for (int a = 0; a < u.length; a++) {
                logs.add(L[a][a] * L[a][a]);
            }
            squares = Math.max(gene.faint, gene.squares - dot(fy, y) - dot(t, t));
            logDeterminant = gene.logDeterminant + logs.total();
        }

        @Override
        public double squares() {
            return squares;
        }

        @Override
        public double logDeterminant() {
            return logDeterminant;
        }

        /** The fitted course, as a z. */
        DMatrixRMaj course() {
            return CommonOps_DDRM.mult(vectors, DMatrixRMaj.wrap(fy.length, 1, fy), null);
        }

        /** With h the curve's dependence on each loss, times L^-1, its mean gains t' h and its covariance h' h. */
        @Override
        public Curve curve(int points) {
            double[] means = along(readout.loadings(), fy);
            double[] variances = new double[points];
            double[] covariances = new double[points];
            for (int p = 0; p < points; p++) {
                means[p] += gene.level;
                variances[p] = readout.variances().get(level, p) + gene.levelVariance;
                covariances[p] = readout.covariances().get(level, p) + gene.levelVariance;
            }
            double[][] h = new double[t.length][];
            for (int a = 0; a < h.length; a++) {
                h[a] = along(readout.loadings(), fu[a]);
                for (int b = 0; b < a; b++) {
                    addScaled(-L[a][b], h[b], h[a]);
                }
                for (int p = 0; p < points; p++) {
                    h[a][p] = (h[a][p] + gene.losses.get(a).level) / L[a][a];
                    means[p] += t[a] * h[a][p];
                    variances[p] += h[a][p] * h[a][p];
                    covariances[p] += h[a][p] * h[a][0];
                }
            }
            return new Curve(means, variances, covariances);
        }
    }
}
