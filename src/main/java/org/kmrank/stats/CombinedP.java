package org.kmrank.stats;

import java.util.Arrays;
import org.hipparchus.special.Gamma;

/** One p for the null that all of several nulls hold. NaN is left out, and is the answer if nothing is left. */
public final class CombinedP {
    private CombinedP() {}

    /** Fisher's, for independent tests. */
    public static double fisher(double[] p) {
        double surprise = 0;
        int given = 0;
        for (double value : p) {
            surprise -= Double.isNaN(value) ? 0 : Math.log(value);
            given += Double.isNaN(value) ? 0 : 1;
        }
        return given == 0 ? Double.NaN : Math.max(Double.MIN_NORMAL, Gamma.regularizedGammaQ(given, surprise));
    }

    /** Simes's, which also holds for tests that are positively dependent. */
    public static double simes(double[] p) {
        double[] sorted = p.clone();
        Arrays.sort(sorted);
        int given = Ranks.countBelow(sorted, Double.NaN);
        double least = given == 0 ? Double.NaN : 1;
        for (int i = 0; i < given; i++) {
            least = Math.min(least, sorted[i] * (given / (i + 1.0)));
        }
        return least;
    }
}
