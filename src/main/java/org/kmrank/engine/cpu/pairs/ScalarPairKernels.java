package org.kmrank.engine.cpu.pairs;

import static org.kmrank.engine.cpu.simd.ScalarMatrixKernels.fma;

import java.util.Arrays;

/** The pair kernels in plain Java, for where the Vector API is absent or would be slow. They give the same bits. */
public final class ScalarPairKernels implements PairKernels {
    static final int FRACTION_BITS = 52;
    static final long FRACTION = (1L << FRACTION_BITS) - 1;
    static final long BITS_OF_ONE = Double.doubleToLongBits(1);
    static final double LOG_2 = Math.log(2);
    static final double LOG_OF_MIDDLE = Math.log(1.5);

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
            double residual = squares[lane];
            for (int s = 0, at = lane; s < keep.length; s++, at += PANEL) {
                eta = fma(keep[s], eta, xy[at]);
                residual = fma(-weight[s] * eta, eta, residual);
            }
            least[lane] = Math.min(least[lane], gains.penalty() * residual);
        }
    }

    @Override
    public void advance(TargetFilters state, double[] steps, double[] xx, double[] xy, int from, int to) {
        for (int s = from; s < to; s++) {
            for (int lane = 0, at = s * PANEL; lane < PANEL; lane++, at++) {
                double before = state.E[lane];
                state.E[lane] = fma(xy[at], state.D[lane], before);
                state.B[lane] = fma(xx[at], state.A[lane], fma(xy[at], state.E[lane] + before, state.B[lane]));
                state.N[lane] = fma(xx[at], state.D[lane], state.N[lane]);
                state.D[lane] = fma(steps[s], state.N[lane], state.D[lane]);
                state.A[lane] = fma(steps[s], state.B[lane], state.A[lane]);
            }
        }
    }

    /** A value is 2^exponent times 1.5 (1 + u), with u within a third of 0, where six terms give log(1 + u). */
    @Override
    public void roughLogs(double[] values, double[] out) {
        for (int at = 0; at < values.length; at++) {
            long bits = Double.doubleToRawLongBits(values[at]);
            double exponent = (double) ((bits >>> FRACTION_BITS) - Double.MAX_EXPONENT);
            double u = fma(Double.longBitsToDouble((bits & FRACTION) | BITS_OF_ONE), 1 / 1.5, -1);
            double series = fma(u, fma(u, fma(u, -1.0 / 6, 1.0 / 5), -1.0 / 4), 1.0 / 3);
            series = fma(u, fma(u, series, -1.0 / 2), 1);
            out[at] = fma(u, series, fma(exponent, LOG_2, LOG_OF_MIDDLE));
        }
    }
}
