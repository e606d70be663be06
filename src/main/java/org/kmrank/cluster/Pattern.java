package org.kmrank.cluster;

import org.kmrank.stats.Orthonormal;

/**
 * A gene's curves without their size.
 *
 * @param direction of length 1, so that its product with another is their correlation
 * @param doubt the share of its squares that is noise
 */
record Pattern(double[] direction, double doubt) {
    /** Genes of one shape differ by so much in truth, as a squared distance. Less doubt than this adds little weight. */
    private static final double VARIETY = 0.05;
    /** Shapes with this correlation are alike. */
    static final double ALIKE = 0.8;
    /** A gene that was called shows something, whatever its noise is thought to be. */
    private static final double MOST_DOUBT = 0.75;

    /** Takes the sum of the points' variances. */
    static Pattern of(double[] course, double variance) {
        double doubt = variance / Orthonormal.dot(course, course);
        return new Pattern(unit(course), doubt < MOST_DOUBT ? doubt : MOST_DOUBT);
    }

    /** The variance of its correlation with a shape. */
    double variance() {
        return doubt / direction.length;
    }

    /** At most 1. */
    double weight() {
        return VARIETY / (VARIETY + doubt);
    }

    /** Whether it may be like a shape, given that noise dilutes a correlation and blurs it. */
    boolean fits(double correlation) {
        return correlation + Math.sqrt(variance()) >= ALIKE * Math.sqrt(1 - doubt);
    }

    static double[] unit(double[] x) {
        double length = Math.max(Double.MIN_NORMAL, Math.sqrt(Orthonormal.dot(x, x)));
        double[] unit = new double[x.length];
        for (int t = 0; t < x.length; t++) {
            unit[t] = x[t] / length;
        }
        return unit;
    }

    static void addScaled(double alpha, double[] x, double[] y) {
        for (int t = 0; t < y.length; t++) {
            y[t] += alpha * x[t];
        }
    }
}
