package org.kmrank.connect;

import static org.kmrank.stats.Orthonormal.dot;

import java.util.ArrayList;
import java.util.List;

/** All combinations of some vectors, as an orthonormal basis. */
record Subspace(List<double[]> basis) {
    /** A vector with less than this share of its sum of squares outside a subspace lies in it. */
    static final double ROUNDING = 1e-18;

    /** By Gram and Schmidt's method, which passes over the vectors that add nothing. */
    static Subspace of(List<double[]> vectors) {
        Subspace span = new Subspace(new ArrayList<>());
        for (double[] vector : vectors) {
            double[] rest = span.residual(vector);
            double squares = dot(rest, rest);
            if (squares > ROUNDING * dot(vector, vector)) {
                for (int i = 0; i < rest.length; i++) {
                    rest[i] /= Math.sqrt(squares);
                }
                span.basis.add(rest);
            }
        }
        return span;
    }

    int dimension() {
        return basis.size();
    }

    /** What least squares on the subspace leaves of a vector. */
    double[] residual(double[] vector) {
        double[] rest = vector.clone();
        for (double[] unit : basis) {
            double along = dot(unit, rest);
            for (int i = 0; i < rest.length; i++) {
                rest[i] -= along * unit[i];
            }
        }
        return rest;
    }
}
