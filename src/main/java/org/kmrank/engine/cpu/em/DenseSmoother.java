package org.kmrank.engine.cpu.em;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.simple.SimpleMatrix;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Partition;
import org.kmrank.engine.cpu.simd.Matrix;

/**
 * The paper's smoother: the covariance form of the Kalman filter, which factors the n-by-n innovation covariance of each
 * sample, and the backward pass of Rauch, Tung and Striebel. It shares no arithmetic with {@link WoodburySmoother}.
 */
final class DenseSmoother implements Smoother {
    private record Gaussian(SimpleMatrix mean, SimpleMatrix covariance) {}

    private final TimeCourse course;
    private final Partition partition;
    private final DMatrixRMaj innovationCovariance = new DMatrixRMaj(0, 0);
    private double logLikelihood;

    DenseSmoother(TimeCourse course, Partition partition) {
        this.course = course;
        this.partition = partition;
    }

    @Override
    public double smooth(Dynamics dynamics, Emission emission, Posterior posterior) {
        int T = course.timeCount();
        SimpleMatrix[] F = simple(dynamics.transitions.F);
        SimpleMatrix[] Q = simple(dynamics.transitions.Q);
        DMatrixRMaj G = emission.G();
        double[] R = emission.R();
        Gaussian[] predicted = new Gaussian[T + 1];
        Gaussian[] states = new Gaussian[T + 1];
        logLikelihood = Double.isFinite(dynamics.transitions.logDeterminant()) ? 0 : Double.NaN;

        states[0] = new Gaussian(simple(dynamics.mu).transpose(), simple(dynamics.Sigma));
        for (int t = 0, sample = 0; t < T; t++) {
            int rung = dynamics.rungOfTime[t];
            predicted[t + 1] = predict(states[t], F[rung], Q[rung]);
            states[t + 1] = predicted[t + 1];
            for (int replicate = 0; replicate < course.sampling().replicates(t); replicate++) {
                states[t + 1] = condition(states[t + 1], sample++, G, R);
            }
        }
        for (int k = T - 1; k >= 0; k--) {
            // K = P F' (F P F' + Q)^-1
            DMatrixRMaj transposedGain =
                    F[dynamics.rungOfTime[k]].mult(states[k].covariance).getDDRM();
            solve(predicted[k + 1].covariance.getDDRM().copy(), transposedGain);
            SimpleMatrix K = SimpleMatrix.wrap(transposedGain).transpose();
            Gaussian next = states[k + 1];
            states[k] = new Gaussian(
                    states[k].mean.plus(K.mult(next.mean.minus(predicted[k + 1].mean))),
                    symmetric(states[k].covariance.plus(K.mult(next.covariance.minus(predicted[k + 1].covariance))
                            .mult(K.transpose()))));
            posterior.lagOne[k] = Matrix.of(next.covariance.mult(K.transpose()).getDDRM());
        }
        for (int k = 0; k <= T; k++) {
            posterior.covariances[k] = Matrix.of(states[k].covariance.getDDRM());
            for (int j = 0; j < G.numCols; j++) {
                posterior.means.set(k, j, states[k].mean.get(j));
            }
        }
        return logLikelihood;
    }

    private static Gaussian predict(Gaussian state, SimpleMatrix F, SimpleMatrix Q) {
        return new Gaussian(
                F.mult(state.mean),
                symmetric(F.mult(state.covariance).mult(F.transpose()).plus(Q)));
    }

    /** With L L' = G P G' + R, X = L^-1 G P and e = L^-1 (z - G y): y += X' e and P -= X' X. */
    private Gaussian condition(Gaussian state, int sample, DMatrixRMaj allLoadings, double[] R) {
        int[] seen = IntStream.range(0, partition.size())
                .filter(member -> !Double.isNaN(course.value(partition.row(member), sample)))
                .toArray();
        int n = seen.length;
        if (n == 0) {
            return state;
        }
        SimpleMatrix G = new SimpleMatrix(n, allLoadings.numCols);
        SimpleMatrix z = new SimpleMatrix(n, 1);
        for (int i = 0; i < n; i++) {
            CommonOps_DDRM.extract(allLoadings, seen[i], seen[i] + 1, 0, G.getNumCols(), G.getDDRM(), i, 0);
            z.set(i, course.value(partition.row(seen[i]), sample));
        }
        SimpleMatrix X = G.mult(state.covariance);
        SimpleMatrix e = z.minus(G.mult(state.mean));
        DMatrixRMaj L = CommonOps_DDRM.multTransB(X.getDDRM(), G.getDDRM(), innovationCovariance);
        for (int i = 0; i < n; i++) {
            L.add(i, i, R[seen[i]]);
        }
        factor(L);
        TriangularSolver_DDRM.solveL(L.data, X.getDDRM().data, n, X.getNumCols());
        TriangularSolver_DDRM.solveL(L.data, e.getDDRM().data, n);
        logLikelihood -= (n * Math.log(2 * Math.PI) + e.dot(e)) / 2;
        for (int i = 0; i < n; i++) {
            logLikelihood -= Math.log(L.get(i, i));
        }
        SimpleMatrix transposedX = X.transpose();
        return new Gaussian(state.mean.plus(transposedX.mult(e)), state.covariance.minus(transposedX.mult(X)));
    }

    /** Replaces a by its lower Cholesky factor. EJML lets a NaN pivot pass, which the likelihood then shows. */
    private void factor(DMatrixRMaj a) {
        if (!DecompositionFactory_DDRM.chol(true).decompose(a)) {
            logLikelihood = Double.NaN;
        }
    }

    /** b = a^-1 b; overwrites both. */
    private void solve(DMatrixRMaj a, DMatrixRMaj b) {
        if (!CommonOps_DDRM.solveSPD(a, b.copy(), b)) {
            logLikelihood = Double.NaN;
        }
    }

    private static SimpleMatrix symmetric(SimpleMatrix a) {
        return a.plus(a.transpose()).scale(0.5);
    }

    private static SimpleMatrix simple(Matrix matrix) {
        return SimpleMatrix.wrap(matrix.toEjml());
    }

    private static SimpleMatrix[] simple(Matrix[] matrices) {
        return Arrays.stream(matrices).map(DenseSmoother::simple).toArray(SimpleMatrix[]::new);
    }
}
