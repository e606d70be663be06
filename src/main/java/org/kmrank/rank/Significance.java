package org.kmrank.rank;

import java.util.Arrays;
import org.hipparchus.special.Gamma;

/** The combination of p-values over series. */
final class Significance {
    private Significance() {}

    /** Fisher's combination of independent p-values; NaN is left out. */
    static double combine(double[] p) {
        double[] given = Arrays.stream(p).filter(value -> !Double.isNaN(value)).toArray();
        if (given.length == 0) {
            return Double.NaN;
        }
        double surprise = -Arrays.stream(given).map(Math::log).sum();
        return Math.max(Double.MIN_NORMAL, Gamma.regularizedGammaQ(given.length, surprise));
    }
}
