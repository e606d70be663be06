package org.kmrank.score;

import static org.ejml.dense.fixed.CommonOps_DDF2.mult;
import static org.ejml.dense.fixed.CommonOps_DDF2.multTransA;
import static org.ejml.dense.fixed.CommonOps_DDF2.multTransB;
import static org.kmrank.stats.Orthonormal.addScaled;
import static org.kmrank.stats.Orthonormal.dot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrix2x2;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.Solver.Curve;
import org.kmrank.engine.Solver.Fit;
import org.kmrank.score.LongSeries.Chain;
import org.kmrank.stats.LogSum;

/**
 * Kalman's filter and smoother for one component of a {@link LongSeries}, and for all genes that lack the same cells. The
 * filter whitens: it turns values of the covariance I + c K into independent innovations. Least squares on those of the
 * nuisance is then generalised least squares.
 */
final class Kalman {
    /** A column of which a smaller share of the squares is left adds nothing. */
    private static final double REDUNDANT = 1e-14;

    private final LongSeries series;
    private final Chain chain;

    /** For each sample, the first row of the state's covariance P before it is seen, and 1 / deviation of its innovation. */
    private final double[] variance;

    private final double[] covariance;
    private final double[] scale;

    /** Orthonormal innovations of mixes of the nuisance, and the mean of each mix over the samples. */
    private final List<double[]> nuisance = new ArrayList<>();

    private final double[] means;
    private final double logDeterminant;
    private volatile @Nullable Curve doubt;

    /** Takes the level, and a gene for the cells that it lacks. */
    Kalman(LongSeries series, Chain chain, double c, double[] gene) {
        this.series = series;
        this.chain = chain;
        variance = new double[gene.length];
        covariance = new double[gene.length];
        scale = new double[gene.length];
        LogSum logs = new LogSum();
        // M is what the samples so far have taken off the state's covariance.
        DMatrix2x2 M = new DMatrix2x2();
        DMatrix2x2 AM = new DMatrix2x2();
        for (int s = 0; s < gene.length; s++) {
            mult(chain.steps()[s], M, AM);
            multTransB(AM, chain.steps()[s], M);
            variance[s] = c * chain.variances()[s] - M.a11;
            covariance[s] = -M.a12;
            if (!Double.isNaN(gene[s])) {
                double weight = series.roots()[s] * series.roots()[s];
                double F = 1 + weight * variance[s];
                logs.add(F);
                scale[s] = 1 / Math.sqrt(F);
                M.a11 += variance[s] * variance[s] * weight / F;
                M.a12 += variance[s] * covariance[s] * weight / F;
                M.a21 = M.a12;
                M.a22 += covariance[s] * covariance[s] * weight / F;
            }
        }
        means = new double[series.levels().size()];
        for (double[] column : series.levels()) {
            double[] e = innovations(column);
            double before = dot(e, e);
            double mean = dot(series.level(), column) - removeNuisance(e);
            double squares = dot(e, e);
            if (squares > REDUNDANT * before) {
                logs.add(squares);
                means[nuisance.size()] = mean / Math.sqrt(squares);
                Arrays.setAll(e, s -> e[s] / Math.sqrt(squares));
                nuisance.add(e);
            }
        }
        logDeterminant = logs.total();
    }

    /** How many directions of the nuisance the gene's cells show. */
    int nuisanceRank() {
        return nuisance.size();
    }

    /** Standardised, and 0 in a missing cell, where x may be any finite number. */
    private double[] innovations(double[] x) {
        DMatrix2x2[] steps = chain.steps();
        double[] roots = series.roots();
        double[] e = new double[x.length];
        double first = 0;
        double second = 0;
        for (int s = 0; s < x.length; s++) {
            DMatrix2x2 A = steps[s];
            // The update's factors do not wait for the state, so the next sample is started sooner.
            double gain = roots[s] * scale[s] * scale[s];
            double ofFirst = variance[s] * gain;
            double ofSecond = covariance[s] * gain;
            double b1 = roots[s] * A.a11;
            double b2 = roots[s] * A.a12;
            e[s] = scale[s] * (x[s] - b1 * first - b2 * second);
            double next = (A.a11 - ofFirst * b1) * first + ((A.a12 - ofFirst * b2) * second + ofFirst * x[s]);
            second = (A.a22 - ofSecond * b2) * second + ((A.a21 - ofSecond * b1) * first + ofSecond * x[s]);
            first = next;
        }
        return e;
    }

    /** The reverse: replaces innovations by the values that have them. */
    void colour(double[] e) {
        double[] expected = expected(e);
        Arrays.setAll(e, s -> series.roots()[s] * expected[s] + e[s] / scale[s]);
    }

    /** The course at each sample, as the innovations before it foretell it. */
    private double[] expected(double[] e) {
        double[] expected = new double[e.length];
        double first = 0;
        double second = 0;
        for (int s = 0; s < e.length; s++) {
            DMatrix2x2 A = chain.steps()[s];
            expected[s] = A.a11 * first + A.a12 * second;
            double learned = series.roots()[s] * scale[s] * e[s];
            second = A.a21 * first + A.a22 * second + covariance[s] * learned;
            first = expected[s] + variance[s] * learned;
        }
        return expected;
    }

    /** Returns the mean over the samples of the mix that it took off. */
    private double removeNuisance(double[] e) {
        double mean = 0;
        for (int j = 0; j < nuisance.size(); j++) {
            double part = dot(nuisance.get(j), e);
            addScaled(-part, nuisance.get(j), e);
            mean += part * means[j];
        }
        return mean;
    }

    /** Takes a gene with 0 in its missing cells, and the least that q may be. */
    Fit fit(double[] x, double faint) {
        double[] e = innovations(x);
        removeNuisance(e);
        return new KalmanFit(this, x, Math.max(faint, dot(e, e)), logDeterminant);
    }

    private record KalmanFit(Kalman filter, double[] x, double squares, double logDeterminant) implements Fit {
        @Override
        public Curve curve(int points) {
            double[] e = filter.innovations(x);
            double mean = filter.removeNuisance(e);
            double[] course = filter.smoothed(e);
            Arrays.setAll(course, t -> course[t] + mean);
            Curve doubt = filter.doubt();
            return new Curve(course, doubt.variances(), doubt.covariances());
        }
    }

    /** The posterior mean of the course at each time, given these innovations. */
    private double[] smoothed(double[] e) {
        double[] roots = series.roots();
        double[] later = new double[e.length];
        // Backwards, r is what the samples from here on say of the state.
        double first = 0;
        double second = 0;
        for (int s = e.length - 1; s >= 0; s--) {
            double seen = roots[s] * scale[s];
            first += seen * (e[s] - seen * (variance[s] * first + covariance[s] * second));
            later[s] = variance[s] * first + covariance[s] * second;
            DMatrix2x2 A = chain.steps()[s];
            double before = A.a11 * first + A.a21 * second;
            second = A.a12 * first + A.a22 * second;
            first = before;
        }
        double[] expected = expected(e);
        double[] course = new double[series.sampling().timeCount()];
        for (int s = 0; s < e.length; s++) {
            course[series.sampling().timeIndex(s)] = expected[s] + later[s];
        }
        return course;
    }

    /** A curve of 0 with the variances of any gene's: those of the course, and those that the nuisance adds. */
    private Curve doubt() {
        Curve known = doubt;
        if (known == null) {
            known = doubtOfCourse();
            for (int j = 0; j < nuisance.size(); j++) {
                double[] h = smoothed(nuisance.get(j));
                for (int t = 0; t < h.length; t++) {
                    known.variances()[t] += (h[t] - means[j]) * (h[t] - means[j]);
                    known.covariances()[t] += (h[t] - means[j]) * (h[0] - means[j]);
                }
            }
            doubt = known;
        }
        return known;
    }

    /** With N the information of the samples from s on, the course's covariance with the state s is P_0 L_0' ... L_(s-1)' (I - N P). */
    private Curve doubtOfCourse() {
        int S = scale.length;
        int T = series.sampling().timeCount();
        Curve curve = new Curve(new double[T], new double[T], new double[T]);
        DMatrix2x2[] L = new DMatrix2x2[S];
        double[][] NP = new double[S][];
        DMatrix2x2 N = new DMatrix2x2();
        DMatrix2x2 NL = new DMatrix2x2();
        for (int s = S - 1; s >= 0; s--) {
            double seen = Math.pow(series.roots()[s] * scale[s], 2);
            L[s] = new DMatrix2x2();
            DMatrix2x2 update = new DMatrix2x2(1 - variance[s] * seen, 0, -covariance[s] * seen, 1);
            mult(chain.steps()[Math.min(s + 1, S - 1)], update, L[s]);
            mult(N, L[s], NL);
            multTransA(L[s], NL, N);
            N.a11 += seen;
            NP[s] = new double[] {
                N.a11 * variance[s] + N.a12 * covariance[s], N.a21 * variance[s] + N.a22 * covariance[s]
            };
        }
        double first = variance[0];
        double second = covariance[0];
        for (int s = 0; s < S; s++) {
            int t = series.sampling().timeIndex(s);
            curve.variances()[t] = variance[s] * (1 - NP[s][0]) - covariance[s] * NP[s][1];
            curve.covariances()[t] = first * (1 - NP[s][0]) - second * NP[s][1];
            double next = L[s].a11 * first + L[s].a12 * second;
            second = L[s].a21 * first + L[s].a22 * second;
            first = next;
        }
        return curve;
    }
}
