package org.kmrank.engine.cpu.em;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.GapLadder;
import org.kmrank.engine.cpu.simd.Matrix;
import org.kmrank.model.StateSpaceModel;

/** F, Q, mu and Sigma, and their M step. */
final class Dynamics {
    final Transitions transitions;
    final int[] rungOfTime;
    /** One row. */
    final Matrix mu;

    final Matrix Sigma;

    private final @Nullable GapAscent ascent;
    private final Algebra algebra;
    private final Matrix inverse;
    private final int m;

    Dynamics(StateSpaceModel start, GapLadder ladder) {
        m = start.dimension();
        rungOfTime = ladder.rungOfTime();
        transitions = new Transitions(ladder, m);
        transitions.F[0].setTo(start.F());
        transitions.Q[0].setTo(start.Q());
        transitions.climb();
        mu = new Matrix(1, m);
        System.arraycopy(start.mu(), 0, mu.data, 0, m);
        Sigma = Matrix.of(start.Sigma());
        ascent = ladder.isEven() ? null : new GapAscent(transitions, ladder, m);
        algebra = new Algebra(m);
        inverse = Matrix.square(m);
    }

    void maximise(Posterior posterior, Moments moments) {
        System.arraycopy(posterior.means.data, 0, mu.data, 0, m);
        Sigma.setTo(posterior.covariances[0]);
        Sigma.symmetrise();
        if (ascent == null) {
            maximiseInClosedForm(moments.S00[0], moments.S10[0], moments.S11[0]);
        } else {
            ascent.maximise(posterior, moments);
        }
    }

    /** F = S10 S00^-1 and Q = (S11 - F S10') / T, a Schur complement and so positive definite. */
    private void maximiseInClosedForm(Matrix S00, Matrix S10, Matrix S11) {
        Matrix F = transitions.F[0];
        Matrix Q = transitions.Q[0];
        int T = rungOfTime.length;
        algebra.invert(S00, inverse);
        algebra.multiply(S10, inverse, F);
        Q.setScaled(1.0 / T, S11);
        algebra.addTimesTranspose(-1.0 / T, F, S10, Q);
        Q.symmetrise();
        for (int i = 0; i < m; i++) {
            Q.set(i, i, Q.get(i, i) + FitSettings.STATE_NOISE_RIDGE * S11.get(i, i) / T);
        }
        transitions.climb();
    }

    StateSpaceModel modelWith(Emission emission) {
        return new StateSpaceModel(
                transitions.F[0].toEjml(),
                transitions.Q[0].toEjml(),
                emission.G(),
                emission.R(),
                Arrays.copyOf(mu.data, m),
                Sigma.toEjml());
    }
}
