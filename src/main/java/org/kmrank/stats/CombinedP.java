package org.kmrank.stats;

import java.util.Arrays;
import org.hipparchus.special.Gamma;

/** One p for the null that all of several nulls hold. NaN is left out, and is the answer if nothing is left. */
public final class CombinedP {
    private CombinedP() {}

    /** Fisher's, for independent tests. */
    public static double fisher(double[] p) {
        double[] given = given(p);
        double surprise = -Arrays.stream(given).map(Math::log).sum();
        return given.length == 0
                ? Double.NaN
                : Math.max(Double.MIN_NORMAL, Gamma.regularizedGammaQ(given.length, surprise));
    }

    /** Simes's, which also holds for tests that are positively dependent. */
    public static double simes(double[] p) {
        double[] given = given(p);
        Arrays.sort(given);
        double least = given.length == 0 ? Double.NaN : 1;
        for (int i = 0; i < given.length; i++) {
            least = Math.min(least, given[i] * (given.length / (i + 1.0)));
        }
        return least;
    }

    private static double[] given(double[] p) {
        return Arrays.stream(p).filter(value -> !Double.isNaN(value)).toArray();
    }
}
