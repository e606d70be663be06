package org.kmrank.score;

import org.ejml.data.DMatrixRMaj;

/**
 * One idea of what a course looks like: a covariance kernel between the groups of a design, up to its scale.
 *
 * @param isSignal whether such a course is what is asked for, and not one more way to be null
 */
public record Shape(DMatrixRMaj covariance, boolean isSignal) {
    public static Shape signal(DMatrixRMaj covariance) {
        return new Shape(covariance, true);
    }
}
