package org.kmrank.score;

import static org.kmrank.stats.Orthonormal.dot;

import java.util.Arrays;

/** The scatter E = I - aa' + bb' of the samples' residuals after a move of {@link Misplaced}, where it was I before. */
record Scatter(double[] a, double[] b) {
    static final double ROUNDING = 1e-10;

    /** The first components that make the move most likely. */
    Scatter likeliest(int freedom) {
        double aa = 0;
        double bb = 0;
        double ab = 0;
        double most = Double.NEGATIVE_INFINITY;
        int best = 1;
        for (int k = 0; k < a.length; k++) {
            aa += a[k] * a[k];
            bb += b[k] * b[k];
            ab += a[k] * b[k];
            double gain = gain(freedom, k + 1, determinant(aa, bb, ab));
            if (gain > most) {
                most = gain;
                best = k + 1;
            }
        }
        return new Scatter(Arrays.copyOf(a, best), Arrays.copyOf(b, best));
    }

    double gain(int freedom) {
        return gain(freedom, a.length, determinant());
    }

    /** Under right labels, the chance of so small a determinant falls as e to the minus this. */
    private static double gain(int freedom, int components, double determinant) {
        return -(freedom - components + 1) / 2.0 * Math.log(determinant);
    }

    double determinant() {
        return determinant(dot(a, a), dot(b, b), dot(a, b));
    }

    private static double determinant(double aa, double bb, double ab) {
        return Math.max(ROUNDING, (1 - aa) * (1 + bb) + ab * ab);
    }

    /** x' E^-1 x, by Woodbury's identity. */
    double square(double[] point) {
        double[] x = Arrays.copyOf(point, a.length);
        double xa = dot(x, a);
        double xb = dot(x, b);
        return dot(x, x)
                - (xb * xb * (1 - dot(a, a)) - xa * xa * (1 + dot(b, b)) + 2 * xa * xb * dot(a, b)) / determinant();
    }
}
