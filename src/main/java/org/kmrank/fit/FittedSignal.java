package org.kmrank.fit;

import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.model.Eigenmode;
import org.kmrank.model.Fit;
import org.kmrank.stats.Orthonormal;

/**
 * The T-by-T second moment of the signal G Y that fits find in a gene, summed over fits, in two parts: that of the modes
 * which flip sign from one time to the next, and that of the rest.
 */
public final class FittedSignal {
    private final DMatrixRMaj regulated;
    private final DMatrixRMaj alternating;
    private int fitCount;

    private FittedSignal(int T) {
        regulated = new DMatrixRMaj(T, T);
        alternating = new DMatrixRMaj(T, T);
    }

    /** Takes the gap, in steps, across which artefacts flip, or 0 not to look for any. */
    public static FittedSignal of(List<Fit> fits, int T, int gap) {
        FittedSignal signal = new FittedSignal(T);
        for (Fit fit : fits) {
            DMatrixRMaj G = fit.model().G();
            DMatrixRMaj loadings = CommonOps_DDRM.multInner(G, null);
            CommonOps_DDRM.divide(loadings, G.numRows);
            DMatrixRMaj states = CommonOps_DDRM.extract(fit.states(), 1, T + 1, 0, G.numCols);
            DMatrixRMaj flipping = states.createLike();
            for (Eigenmode mode : gap == 0 ? List.<Eigenmode>of() : Eigenmode.of(fit)) {
                CommonOps_DDRM.addEquals(flipping, mode.alternation(gap), mode.states());
            }
            CommonOps_DDRM.subtractEquals(states, flipping);
            CommonOps_DDRM.multAddTransB(CommonOps_DDRM.mult(states, loadings, null), states, signal.regulated);
            CommonOps_DDRM.multAddTransB(CommonOps_DDRM.mult(flipping, loadings, null), flipping, signal.alternating);
            signal.fitCount++;
        }
        return signal;
    }

    public FittedSignal plus(FittedSignal other) {
        FittedSignal sum = new FittedSignal(regulated.numRows);
        CommonOps_DDRM.add(regulated, other.regulated, sum.regulated);
        CommonOps_DDRM.add(alternating, other.alternating, sum.alternating);
        sum.fitCount = fitCount + other.fitCount;
        return sum;
    }

    /** The standard error of the mean of the signals of single fits, as a share of that mean, in the Frobenius norm. */
    public static double relativeError(List<FittedSignal> signals) {
        double squares = signals.stream().mapToDouble(FittedSignal::squares).sum();
        int n = signals.size();
        double ofMean =
                signals.stream().reduce(FittedSignal::plus).orElseThrow().squares() / n / n;
        return Math.sqrt(Math.max(0, squares / ofMean - n) / (n - 1) / n);
    }

    private double squares() {
        return Orthonormal.dot(regulated.data, regulated.data) + Orthonormal.dot(alternating.data, alternating.data);
    }

    /** The mean over fits; zero if there is none. */
    public DMatrixRMaj regulated() {
        return mean(regulated);
    }

    DMatrixRMaj alternating() {
        return mean(alternating);
    }

    private DMatrixRMaj mean(DMatrixRMaj sum) {
        DMatrixRMaj mean = sum.copy();
        CommonOps_DDRM.divide(mean, Math.max(1, fitCount));
        return mean;
    }
}
