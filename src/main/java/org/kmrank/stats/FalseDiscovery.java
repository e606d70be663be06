package org.kmrank.stats;

import java.util.Arrays;

/** Benjamini and Hochberg's (1995) false discovery rate. */
public final class FalseDiscovery {
    /** The q below which a gene or a link is called. */
    public static final double CALLED = 0.05;

    private FalseDiscovery() {}

    /** The q of each p. NaN stays, and is not counted as a test. */
    public static double[] q(double[] p) {
        return q(p, countGiven(p));
    }

    /** As {@link #q(double[])}, out of so many tests. Those whose p is not given count as 1, which can only raise q. */
    public static double[] q(double[] p, long tests) {
        int given = countGiven(p);
        if (tests < given) {
            throw new IllegalArgumentException(given + " p-values can't come from " + tests + " tests.");
        }
        int[] order = Ranks.descending(p);
        double[] q = p.clone();
        double least = 1;
        for (int i = 0; i < given; i++) {
            least = Math.min(least, p[order[i]] * ((double) tests / (given - i)));
            q[order[i]] = least;
        }
        return q;
    }

    private static int countGiven(double[] p) {
        return (int) Arrays.stream(p).filter(value -> !Double.isNaN(value)).count();
    }
}
