package org.kmrank.engine.cpu.em;

import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.cpu.simd.Matrix;
import org.kmrank.model.StateCovariances;

/**
 * The smoothed regulators. Index k = 0 is the initial state, and k = t + 1 the sampled time t. Where the covariances
 * have settled, neighbours are one and the same object.
 */
final class Posterior {
    /** Row k is E[Y_k | Z]. */
    final Matrix means;

    final Matrix meansAtTimes;
    /** Var(Y_k | Z). */
    final Matrix[] covariances;
    /** Cov(Y_(k+1), Y_k | Z). */
    final Matrix[] lagOne;

    Posterior(int T, int m) {
        means = new Matrix(T + 1, m);
        meansAtTimes = means.rows(1, T);
        covariances = new Matrix[T + 1];
        lagOne = new Matrix[T];
    }

    StateCovariances exportCovariances() {
        return new StateCovariances(export(covariances), export(lagOne));
    }

    private static List<DMatrixRMaj> export(Matrix[] matrices) {
        return Arrays.stream(matrices).map(Matrix::toEjml).toList();
    }
}
