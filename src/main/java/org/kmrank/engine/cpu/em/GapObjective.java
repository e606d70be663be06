package org.kmrank.engine.cpu.em;

import java.util.Arrays;
import org.kmrank.engine.GapLadder.Rung;
import org.kmrank.engine.cpu.simd.Matrix;
import org.kmrank.engine.cpu.simd.MatrixKernels;

/**
 * The part of the expected log-likelihood that depends on F and Q, and its gradient. The gaps between sampled times give
 *
 * <pre>
 * f = -1/2 sum_j (uses_j log |Q_j| + tr Q_j^-1 E_j),   E_j = S11 - F_j S10' - D_j F_j',   D_j = S10 - F_j S00
 * </pre>
 *
 * The first time gives one more such term, with Y_0 integrated out under the new mu and Sigma: Y_1 ~ N(F mu, F Sigma F' +
 * Q). Left in, the unobserved Y_0 would count as a one-step gap that agrees with the old F, and outvote the few real ones.
 */
final class GapObjective {
    /** The gaps that share one transition, and the derivatives of f by that transition and its noise. */
    private final class Term {
        final Matrix S00 = Matrix.square(m);
        final Matrix S10 = Matrix.square(m);
        final Matrix S11 = Matrix.square(m);
        final Matrix D = Matrix.square(m);
        final Matrix E = Matrix.square(m);
        final Matrix byF = Matrix.square(m);
        final Matrix byQ = Matrix.square(m);
        int uses;

        double value(Matrix F, Matrix precision, double logDeterminant) {
            if (uses == 0) {
                return 0;
            }
            algebra.multiply(F, S00, product);
            D.setSum(S10, -1, product);
            E.setTo(S11);
            algebra.addTimesTranspose(-1, F, S10, E);
            algebra.addTimesTranspose(-1, D, F, E);
            return -(uses * logDeterminant + precision.dot(E)) / 2;
        }

        /** df/dF_j = Q_j^-1 D_j and df/dQ_j = (Q_j^-1 E_j Q_j^-1 - uses_j Q_j^-1) / 2. */
        void differentiate(Matrix precision) {
            byF.clear();
            byQ.clear();
            if (uses > 0) {
                byF.setTransposeTimes(precision, D);
                algebra.sandwich(precision, E, precision, product);
                byQ.add(0.5, product);
                byQ.add(-0.5 * uses, precision);
                byQ.symmetrise();
            }
        }
    }

    private final Transitions at;
    private final int m;
    private final Algebra algebra;
    private final Term[] terms;
    private final Term firstTime;
    private final Matrix Sigma;
    private final Matrix carriedSigma;
    private final Matrix firstPrecision;
    private final Matrix product;

    GapObjective(Transitions at, int m) {
        this.at = at;
        this.m = m;
        algebra = new Algebra(m);
        Sigma = Matrix.square(m);
        carriedSigma = Matrix.square(m);
        firstPrecision = Matrix.square(m);
        product = Matrix.square(m);
        firstTime = new Term();
        terms = new Term[at.rungs.size()];
        Arrays.setAll(terms, _ -> new Term());
    }

    void prepare(Posterior posterior, Moments moments) {
        for (int r = 0; r < terms.length; r++) {
            terms[r].uses = at.rungs.get(r).uses();
            terms[r].S00.setTo(moments.S00[r]);
            terms[r].S10.setTo(moments.S10[r]);
            terms[r].S11.setTo(moments.S11[r]);
        }
        Matrix mu = posterior.means.rows(0, 1);
        Matrix y = posterior.means.rows(1, 1);
        Sigma.setTo(posterior.covariances[0]);
        firstTime.uses = 1;
        firstTime.S00.setTransposeTimes(mu, mu);
        firstTime.S10.setTransposeTimes(y, mu);
        MatrixKernels.ACTIVE.multiplyTransA(y, y, posterior.covariances[1], firstTime.S11);

        Term oneStep = terms[0];
        oneStep.uses--;
        oneStep.S00.add(-1, firstTime.S00);
        oneStep.S00.add(-1, Sigma);
        oneStep.S10.add(-1, firstTime.S10);
        oneStep.S10.add(-1, posterior.lagOne[0]);
        oneStep.S11.add(-1, firstTime.S11);
    }

    /** f at the present transitions; not finite where Q is not positive definite. */
    double value() {
        algebra.multiply(at.F[0], Sigma, carriedSigma);
        product.setTo(at.Q[0]);
        algebra.addTimesTranspose(1, carriedSigma, at.F[0], product);
        double logDeterminant = algebra.invert(product, firstPrecision);
        double sum = firstTime.value(at.F[0], firstPrecision, logDeterminant);
        for (int r = 0; r < terms.length; r++) {
            sum += terms[r].value(at.F[r], at.precision[r], at.logDeterminants[r]);
        }
        return Double.isFinite(at.logDeterminants[0]) ? sum : Double.NaN;
    }

    /** The gradient where the value was last taken, by the chain rule down the ladder. */
    void gradient(Matrix ofF, Matrix ofQ) {
        for (int r = 0; r < terms.length; r++) {
            terms[r].differentiate(at.precision[r]);
        }
        for (int r = terms.length - 1; r > 0; r--) {
            Rung rung = at.rungs.get(r);
            Term whole = terms[r];
            Term a = terms[rung.second()];
            Term b = terms[rung.first()];
            // Through F_r = F_a F_b.
            algebra.addTimesTranspose(1, whole.byF, at.F[rung.first()], a.byF);
            b.byF.addTransposeTimes(at.F[rung.second()], whole.byF);
            // Through Q_r = F_a Q_b F_a' + Q_a.
            product.setTransposeTimes(whole.byQ, at.carriedNoise[r]);
            a.byF.add(2, product);
            product.setTransposeTimes(whole.byQ, at.F[rung.second()]);
            b.byQ.addTransposeTimes(at.F[rung.second()], product);
            a.byQ.add(1, whole.byQ);
        }
        firstTime.differentiate(firstPrecision);
        product.setTransposeTimes(firstTime.byQ, carriedSigma);
        ofF.setSum(terms[0].byF, 1, firstTime.byF);
        ofF.add(2, product);
        ofQ.setSum(terms[0].byQ, 1, firstTime.byQ);
        ofQ.symmetrise();
    }
}
