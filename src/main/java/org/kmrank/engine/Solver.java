package org.kmrank.engine;

import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.CourseModel.Kernel;

/**
 * The equations of a {@link CourseModel} for a design that is too large for matrices over its samples, and whose structure
 * takes their place. Noises are given by their numbers, and variances are in units of s^2.
 */
public interface Solver {
    /** One gene under one noise. */
    interface Gene {
        /** d. */
        int freedom();

        /** No kernel leaves less of q. */
        double leastSquares();

        /** Without a kernel. */
        Fit flat();

        /** For the number of each of the kernel's levels. */
        IntFunction<Fit> fits(Kernel kernel);
    }

    /** One gene under one component. */
    interface Fit {
        /** q. */
        double squares();

        /** What -2 log L has beside its term in q. */
        double logDeterminant();

        Curve curve(int points);
    }

    /** A posterior curve, with the covariance of each point and the first. */
    record Curve(double[] means, double[] variances, double[] covariances) {}

    /** d, for a gene that lacks no cell. */
    int freedom();

    /** Under each of the first so many noises. Takes NaN in a missing cell. */
    Gene[] solve(double[] x, int noises);

    /**
     * The same gene with no more of a course than its subjects agree on, where they are enough to say.
     *
     * @param best its likeliest fit of a signal kernel, under this noise
     * @param variance s^2 in that fit
     */
    default Gene[] agreed(double[] x, Gene[] gene, int noise, Fit best, double variance) {
        return gene;
    }

    /** Under white noise, after a {@link GeneSet.Rotation} with this basis and to these squares. */
    Gene turn(double[] x, DMatrixRMaj basis, double squares);

    /** A made-up gene of one noise. */
    double[] draw(int noise, RandomGenerator random);

    /** Adds a made-up course of one of that noise's kernels. */
    void addCourse(double[] x, int noise, Kernel kernel, double level, RandomGenerator random);
}
