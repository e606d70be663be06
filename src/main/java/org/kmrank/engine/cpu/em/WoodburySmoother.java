package org.kmrank.engine.cpu.em;

import static org.kmrank.engine.FitSettings.SETTLED;

import org.kmrank.engine.cpu.simd.Matrix;
import org.kmrank.engine.cpu.simd.MatrixKernels;

/**
 * The Kalman smoother in information form. The posterior precision of Y_0..Y_T is block tridiagonal, so eliminating the
 * states in order takes one m-by-m inversion a time. With (F_k, Q_k) the transition into state k and B_k = Q_k^-1 F_k:
 *
 * <pre>
 * forwards    V_k^-1 = Q_k^-1 + J_k + F_(k+1)' B_(k+1) - B_k K_(k-1),   K_k = V_k B_(k+1)',   h_k = b_k + K_(k-1)' h_(k-1)
 * backwards   y_k = V_k h_k + K_k y_(k+1),   C_k = P_(k+1) K_k',   P_k = V_k + K_k C_k
 * </pre>
 *
 * State 0 has Sigma^-1 for Q_0^-1 and h_0 = Sigma^-1 mu. V_k is Var(Y_k | Y_(k+1), Z), and K_k the smoother's gain.
 *
 * <p>The likelihood is p(Z | y) p(y) / p(y | Z) at the smoothed means y. That form is stationary in y, so it keeps its
 * digits where Q and Sigma near zero and the shorter sum of h' V h would cancel.
 */
final class WoodburySmoother implements Smoother {
    /** What eliminating one state leaves. A settled stretch of states shares one. */
    private static final class Step {
        final Matrix V;
        final Matrix transposedK;
        double logDeterminant;

        Step(int m) {
            V = Matrix.square(m);
            transposedK = Matrix.square(m);
        }
    }

    private final int T;
    private final int m;
    private final Algebra algebra;
    private final Step[] steps;
    // Storage for each state, made when first needed: most states of a complete series never need their own.
    private final Step[] ownSteps;
    private final Matrix[] ownCovariances;
    private final Matrix[] ownLagOne;
    // For each rung: F', B', -B' and F' B.
    private final Matrix[] transposedF;
    private final Matrix[] transposedB;
    private final Matrix[] negatedB;
    private final Matrix[] lookAhead;
    private final Matrix initialPrecision;
    private final Matrix precision;
    /** K of the latest step. */
    private final Matrix gain;

    private final Matrix identity;
    private final Matrix h;
    private final Matrix weighted;

    WoodburySmoother(int T, int m, int rungCount) {
        this.T = T;
        this.m = m;
        algebra = new Algebra(m);
        steps = new Step[T + 1];
        ownSteps = new Step[T + 1];
        ownCovariances = new Matrix[T];
        ownLagOne = new Matrix[T];
        transposedF = Matrix.squares(rungCount, m);
        transposedB = Matrix.squares(rungCount, m);
        negatedB = Matrix.squares(rungCount, m);
        lookAhead = Matrix.squares(rungCount, m);
        initialPrecision = Matrix.square(m);
        precision = Matrix.square(m);
        gain = Matrix.square(m);
        identity = Matrix.identity(m);
        h = new Matrix(T + 1, m);
        weighted = new Matrix(T + 1, m);
    }

    @Override
    public double smooth(Dynamics dynamics, Emission emission, Posterior posterior) {
        GeneInformation evidence = emission.evidence();
        double logDeterminants = algebra.invert(dynamics.Sigma, initialPrecision)
                + dynamics.transitions.logDeterminant()
                + eliminate(dynamics, evidence, posterior.means);
        substitute(posterior);
        return evidence.logDensity(posterior.means) - (surprise(dynamics, posterior.means) + logDeterminants) / 2;
    }

    /** The forward pass, which leaves V_k h_k in y. Returns the log-determinant of the posterior precision. */
    private double eliminate(Dynamics dynamics, GeneInformation evidence, Matrix y) {
        Transitions transitions = dynamics.transitions;
        for (int r = 0; r < transposedB.length; r++) {
            if (transitions.rungs.get(r).uses() > 0) {
                transposedB[r].setTransposeTimes(transitions.F[r], transitions.precision[r]);
                negatedB[r].setScaled(-1, transposedB[r]);
                transposedF[r].setTranspose(transitions.F[r]);
                algebra.multiply(transposedB[r], transitions.F[r], lookAhead[r]);
            }
        }
        int[] rung = dynamics.rungOfTime;
        h.setTo(evidence.b);
        MatrixKernels.ACTIVE.addRowTimes(h, 0, dynamics.mu, 0, initialPrecision);
        y.clear();
        double logDeterminant = 0;
        for (int k = 0; k <= T; k++) {
            boolean isLikeLast =
                    k >= 2 && k < T && rung[k] == rung[k - 1] && rung[k] == rung[k - 2] && evidence.repeats(k - 1);
            if (isLikeLast && hasSettled(steps[k - 1].V, steps[k - 2].V)) {
                steps[k] = steps[k - 1];
            } else {
                if (k == 0) {
                    precision.setTo(initialPrecision);
                } else {
                    int into = rung[k - 1];
                    MatrixKernels.ACTIVE.multiplyTransA(negatedB[into], gain, transitions.precision[into], precision);
                    evidence.addInformation(k - 1, precision);
                }
                steps[k] = invert(k, k < T ? rung[k] : -1);
            }
            logDeterminant += steps[k].logDeterminant;
            if (k < T) {
                MatrixKernels.ACTIVE.addRowTimes(h, k + 1, h, k, gain);
            }
            MatrixKernels.ACTIVE.addRowTimes(y, k, h, k, steps[k].V);
        }
        return logDeterminant;
    }

    private Step invert(int k, int rungOut) {
        if (ownSteps[k] == null) {
            ownSteps[k] = new Step(m);
        }
        Step step = ownSteps[k];
        if (k < T) {
            precision.add(1, lookAhead[rungOut]);
        }
        step.logDeterminant = algebra.invert(precision, step.V);
        if (k < T) {
            gain.setTransposeTimes(step.V, transposedB[rungOut]);
            step.transposedK.setTranspose(gain);
        }
        return step;
    }

    /** sum_k d_k' Q_k^-1 d_k, for the disturbances d_0 = y_0 - mu and d_k = y_k - F_k y_(k-1). */
    private double surprise(Dynamics dynamics, Matrix y) {
        MatrixKernels kernels = MatrixKernels.ACTIVE;
        Matrix d = h;
        d.setScaled(-1, y);
        weighted.clear();
        kernels.addRowTimes(d, 0, dynamics.mu, 0, identity);
        kernels.addRowTimes(weighted, 0, d, 0, initialPrecision);
        for (int k = 1; k <= T; k++) {
            int rung = dynamics.rungOfTime[k - 1];
            kernels.addRowTimes(d, k, y, k - 1, transposedF[rung]);
            kernels.addRowTimes(weighted, k, d, k, dynamics.transitions.precision[rung]);
        }
        return d.dot(weighted);
    }

    /** The backward pass. */
    private void substitute(Posterior posterior) {
        Matrix[] P = posterior.covariances;
        Matrix[] C = posterior.lagOne;
        P[T] = steps[T].V;
        for (int k = T - 1; k >= 0; k--) {
            Step step = steps[k];
            MatrixKernels.ACTIVE.addRowTimes(posterior.means, k, posterior.means, k + 1, step.transposedK);
            if (step == steps[k + 1] && hasSettled(P[k + 1], P[k + 2])) {
                P[k] = P[k + 1];
                C[k] = C[k + 1];
                continue;
            }
            if (ownCovariances[k] == null) {
                ownCovariances[k] = Matrix.square(m);
                ownLagOne[k] = Matrix.square(m);
            }
            P[k] = ownCovariances[k];
            C[k] = ownLagOne[k];
            C[k].setTransposeTimes(P[k + 1], step.transposedK);
            MatrixKernels.ACTIVE.multiplyTransA(step.transposedK, C[k], step.V, P[k]);
        }
    }

    private static boolean hasSettled(Matrix now, Matrix before) {
        if (now == before) {
            return true;
        }
        int stride = now.rowStride;
        for (int i = 0; i < now.rows; i++) {
            for (int j = 0; j <= i; j++) {
                double change = now.data[i * stride + j] - before.data[i * stride + j];
                double scale = now.data[i * stride + i] * now.data[j * stride + j];
                if (!(change * change <= SETTLED * SETTLED * scale)) {
                    return false;
                }
            }
        }
        return true;
    }
}
