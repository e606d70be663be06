package org.kmrank.engine.cpu.em;

import java.util.List;
import org.kmrank.engine.GapLadder;
import org.kmrank.engine.GapLadder.Rung;
import org.kmrank.engine.cpu.simd.Matrix;

/** The transition F_j and its noise Q_j across each rung of the ladder. Rung 0 holds the model's own F and Q. */
final class Transitions {
    final List<Rung> rungs;
    final Matrix[] F;
    final Matrix[] Q;
    /** Q_j^-1, for the rungs that lead to a sampled time. */
    final Matrix[] precision;
    /** log |Q_j| for the same rungs; not finite unless Q_j is positive definite. */
    final double[] logDeterminants;
    /** F_a Q_b of each rung, which the gradient needs again. */
    final Matrix[] carriedNoise;

    private final Algebra algebra;

    Transitions(GapLadder ladder, int m) {
        rungs = ladder.rungs();
        F = Matrix.squares(rungs.size(), m);
        Q = Matrix.squares(rungs.size(), m);
        precision = Matrix.squares(rungs.size(), m);
        logDeterminants = new double[rungs.size()];
        carriedNoise = Matrix.squares(rungs.size(), m);
        algebra = new Algebra(m);
    }

    /** Derives all else from rung 0. */
    void climb() {
        for (int r = 0; r < rungs.size(); r++) {
            Rung rung = rungs.get(r);
            if (r > 0) {
                int a = rung.second();
                int b = rung.first();
                algebra.multiply(F[a], F[b], F[r]);
                algebra.multiply(F[a], Q[b], carriedNoise[r]);
                Q[r].setTo(Q[a]);
                algebra.addTimesTranspose(1, carriedNoise[r], F[a], Q[r]);
                Q[r].symmetrise();
            }
            if (rung.uses() > 0) {
                logDeterminants[r] = algebra.invert(Q[r], precision[r]);
                precision[r].symmetrise();
            }
        }
    }

    /** The sum of log |Q_j| over all gaps. */
    double logDeterminant() {
        double sum = 0;
        for (int r = 0; r < rungs.size(); r++) {
            sum += rungs.get(r).uses() * logDeterminants[r];
        }
        return sum;
    }
}
