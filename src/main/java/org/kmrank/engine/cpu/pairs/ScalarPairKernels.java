package org.kmrank.engine.cpu.pairs;

import java.util.Arrays;

/** The pair kernels in plain Java, for where the Vector API is absent or would be slow. */
public final class ScalarPairKernels implements PairKernels {
    @Override
    public void weigh(double[] weights, double[] panel, double[] out, double[] sums) {
        Arrays.fill(sums, 0);
        for (int s = 0; s < weights.length; s++) {
            for (int lane = 0, at = s * PANEL; lane < PANEL; lane++, at++) {
                out[at] = weights[s] * panel[at];
                sums[lane] += out[at];
            }
        }
    }

    @Override
    public void lowerResiduals(Gains gains, double[] xy, double[] squares, double[] least) {
        double[] keep = gains.keep();
        double[] weight = gains.weight();
        for (int lane = 0; lane < PANEL; lane++) {
            double eta = 0;
            double explained = 0;
            for (int s = 0, at = lane; s < keep.length; s++, at += PANEL) {
                eta = keep[s] * eta + xy[at];
                explained += weight[s] * eta * eta;
            }
            least[lane] = Math.min(least[lane], gains.penalty() * (squares[lane] - explained));
        }
    }

    @Override
    public void advance(TargetFilters state, double[] steps, double[] xx, double[] xy, int from, int to) {
        for (int s = from; s < to; s++) {
            for (int lane = 0, at = s * PANEL; lane < PANEL; lane++, at++) {
                double before = state.E[lane];
                state.E[lane] += xy[at] * state.D[lane];
                state.B[lane] += xx[at] * state.A[lane] + xy[at] * (before + state.E[lane]);
                state.N[lane] += xx[at] * state.D[lane];
                state.D[lane] += steps[s] * state.N[lane];
                state.A[lane] += steps[s] * state.B[lane];
            }
        }
    }

    @Override
    public void roughLogs(double[] values, double[] out) {
        Arrays.setAll(out, i -> Math.log(values[i]));
    }
}
