package org.kmrank.rhythm;

import static org.kmrank.stats.Orthonormal.dot;

import org.kmrank.stats.Orthonormal;

/** A cosine and a sine over the samples, less their part in the nuisance, and the least squares fit of a gene to them. */
final class Waves {
    /** Below this share of their size, the nuisance has left too little of the two to tell them apart. */
    private static final double LEAST_LEFT = 1e-6;

    /** x = a cos + b sin, which explains so many squares. */
    record Fit(double a, double b, double explained) {}

    private final double[] cos;
    private final double[] sin;
    /** The inverse of their Gram matrix; NaN if it has none. */
    private final double cc;

    private final double cs;
    private final double ss;

    /** Takes each sample's time, and the size of the waves there. */
    Waves(double period, double[] times, double[] sizes, Orthonormal nuisance) {
        cos = new double[times.length];
        sin = new double[times.length];
        for (int s = 0; s < times.length; s++) {
            double angle = 2 * Math.PI * times[s] / period;
            cos[s] = sizes[s] * Math.cos(angle);
            sin[s] = sizes[s] * Math.sin(angle);
        }
        nuisance.removeFrom(cos);
        nuisance.removeFrom(sin);
        double determinant = dot(cos, cos) * dot(sin, sin) - Math.pow(dot(cos, sin), 2);
        double scale = determinant > LEAST_LEFT * Math.pow(dot(sizes, sizes), 2) ? 1 / determinant : Double.NaN;
        cc = scale * dot(sin, sin);
        cs = -scale * dot(cos, sin);
        ss = scale * dot(cos, cos);
    }

    Fit fit(double[] x) {
        double c = dot(cos, x);
        double s = dot(sin, x);
        double a = cc * c + cs * s;
        double b = cs * c + ss * s;
        return new Fit(a, b, a * c + b * s);
    }

    /** Leaves in x its residual. */
    void removeFrom(double[] x) {
        Fit fit = fit(x);
        for (int s = 0; s < x.length; s++) {
            x[s] -= fit.a * cos[s] + fit.b * sin[s];
        }
    }

    /** The variance of a cos(angle) + b sin(angle), for noise of variance 1. */
    double variance(double angle) {
        double c = Math.cos(angle);
        double s = Math.sin(angle);
        return cc * c * c + 2 * cs * c * s + ss * s * s;
    }
}
