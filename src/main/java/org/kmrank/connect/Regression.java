package org.kmrank.connect;

import static org.kmrank.stats.Orthonormal.dot;

import java.util.stream.IntStream;
import org.kmrank.data.Sampling;
import org.kmrank.engine.PairScan;

/**
 * One pair under the model of Cui et al., on the samples that both genes have.
 *
 * <pre>
 * y_t = x_t beta_t + u_t          u_t ~ N(0, s^2)
 * beta_t = beta_(t-1) + p_t       p_t ~ N(0, s^2 Q gap)
 * </pre>
 *
 * The filters carry lambda, the information about beta in units of 1 / s^2, and eta, which is lambda times beta's
 * estimate. The diffuse start is exactly 0 for both, and a first x near 0 loses no digits.
 */
final class Regression {
    private static final double LARGE = 1e150;

    private final Timeline timeline;
    private final double[] gaps;
    // Both are 0 in a sample that either gene lacks, which then tells the filters nothing.
    private final double[] x;
    private final double[] y;
    private final boolean[] isShared;
    private final int n;
    private final double xx;
    private final double xy;
    private final double yy;

    /** What the likelihood needs of a forward pass. The residual is (n - 1) s^2. */
    private record Totals(double residual, double logDeterminant) {}

    Regression(Timeline timeline, double[] source, double[] target) {
        this.timeline = timeline;
        gaps = timeline.gaps();
        x = new double[gaps.length];
        y = new double[gaps.length];
        isShared = new boolean[gaps.length];
        int shared = 0;
        for (int s = 0; s < gaps.length; s++) {
            isShared[s] = !Double.isNaN(source[s]) && !Double.isNaN(target[s]);
            if (isShared[s]) {
                x[s] = source[s];
                y[s] = target[s];
                shared++;
            }
        }
        n = shared;
        xx = dot(x, x);
        xy = dot(x, y);
        yy = dot(y, y);
    }

    boolean canBeFitted() {
        return n >= PairScan.MIN_SHARED && xx > 0;
    }

    /** Whether a constant link leaves nothing but rounding, as between two copies of a gene. */
    boolean isExact() {
        return yy - xy * (xy / xx) <= PairScan.EXACT_FIT * yy;
    }

    /** -2 log L with s^2 profiled out, up to a constant that depends on n alone. */
    double deviance(double drift) {
        Totals totals = filter(drift);
        return (n - 1) * Math.log(totals.residual / (n - 1)) + totals.logDeterminant;
    }

    /** The part of the deviance that the target has no share in. */
    double logDeterminant(double drift) {
        return filter(drift).logDeterminant;
    }

    private Totals filter(double drift) {
        double lambda = 0;
        double eta = 0;
        double residual = 0;
        double determinant = 1;
        double logDeterminant = 0;
        for (int s = 0; s < x.length; s++) {
            double informed = lambda + x[s] * x[s];
            if (lambda > 0) {
                double error = y[s] - x[s] * (eta / lambda);
                residual += error * error * (lambda / informed);
            } else if (informed == 0) {
                residual += y[s] * y[s];
            }
            double spread = 1 + drift * gaps[s] * informed;
            double keep = 1 / spread;
            lambda = keep * informed;
            eta = keep * (eta + x[s] * y[s]);
            determinant *= spread;
            if (determinant > LARGE) {
                logDeterminant += Math.log(determinant);
                determinant = 1;
            }
        }
        return new Totals(residual, logDeterminant + Math.log(determinant * lambda));
    }

    /** Adds what the samples before each one say about its beta to what it and the later ones say. */
    Trajectory smooth(double drift) {
        double[] earlierLambda = new double[x.length];
        double[] earlierEta = new double[x.length];
        for (int s = 0; s + 1 < x.length; s++) {
            double informed = earlierLambda[s] + x[s] * x[s];
            double keep = 1 / (1 + drift * gaps[s] * informed);
            earlierLambda[s + 1] = keep * informed;
            earlierEta[s + 1] = keep * (earlierEta[s] + x[s] * y[s]);
        }
        Sampling sampling = timeline.sampling();
        double[] beta = new double[sampling.timeCount()];
        double[] se = new double[sampling.timeCount()];
        int[] shared = IntStream.range(0, x.length).filter(s -> isShared[s]).toArray();
        int degrees = n - 1 - timeline.levels().contrasts(shared).dimension();
        double variance = filter(drift).residual / Math.max(1, degrees);
        double lambda = 0;
        double eta = 0;
        for (int s = x.length - 1; s >= 0; s--) {
            double keep = 1 / (1 + drift * gaps[s] * lambda);
            lambda = keep * lambda + x[s] * x[s];
            eta = keep * eta + x[s] * y[s];
            double information = earlierLambda[s] + lambda;
            beta[sampling.timeIndex(s)] = (earlierEta[s] + eta) / information;
            se[sampling.timeIndex(s)] = Math.sqrt(variance / information);
        }
        return new Trajectory(sampling.times(), beta, se);
    }
}
