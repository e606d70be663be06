package org.kmrank.engine.cpu.pairs;

import static org.kmrank.engine.cpu.pairs.PairKernels.PANEL;

import java.util.Arrays;

/**
 * The information filters of a panel of targets over one denominator D each, which makes the recursion linear and free
 * of divisions. The information is N / D, the weighted sum E / D, and the explained sum of squares A / D before beta is
 * fitted and B / N after. At the end, N is the likelihood's determinant.
 *
 * <pre>
 * a sample:  E' = E + xy D    B += xx A + xy (E + E')    N += xx D
 * a step:    D += q N         A += q B
 * </pre>
 */
final class TargetFilters {
    private static final double LOG_2 = Math.log(2);
    private static final int FRACTION_BITS = 52;

    final double[] D = new double[PANEL];
    final double[] N = new double[PANEL];
    final double[] E = new double[PANEL];
    final double[] A = new double[PANEL];
    final double[] B = new double[PANEL];

    /** The logarithm of what the five have been divided by. */
    final double[] logScale = new double[PANEL];

    void startDiffuse() {
        for (int lane = 0; lane < PANEL; lane++) {
            D[lane] = 1;
            N[lane] = 0;
            E[lane] = 0;
            A[lane] = 0;
            B[lane] = 0;
        }
        Arrays.fill(logScale, 0);
    }

    /** Divides by a power of two, which rounds nothing. */
    void scaleBack() {
        for (int lane = 0; lane < PANEL; lane++) {
            int exponent = Math.getExponent(D[lane]);
            double factor = Double.longBitsToDouble((long) (Double.MAX_EXPONENT - exponent) << FRACTION_BITS);
            D[lane] *= factor;
            N[lane] *= factor;
            E[lane] *= factor;
            A[lane] *= factor;
            B[lane] *= factor;
            logScale[lane] += LOG_2 * exponent;
        }
    }
}
