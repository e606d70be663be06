package org.kmrank.bench;

import org.ejml.data.DMatrixRMaj;
import org.ejml.simple.SimpleMatrix;
import org.kmrank.data.TimeCourse;
import org.kmrank.model.StateSpaceModel;

/**
 * The textbook Kalman filter, one cell at a time. It shares nothing with a back end, and unlike the dense smoother it
 * can take a whole genome.
 */
final class PlainFilter {
    private PlainFilter() {}

    /** Of a course that has one sample at each step. */
    static double logLikelihood(TimeCourse course, StateSpaceModel model) {
        SimpleMatrix F = SimpleMatrix.wrap(model.F());
        SimpleMatrix y = new SimpleMatrix(model.mu());
        SimpleMatrix P = SimpleMatrix.wrap(model.Sigma());
        double logLikelihood = 0;
        for (int t = 0; t < course.timeCount(); t++) {
            y = F.mult(y);
            P = F.mult(P).mult(F.transpose()).plus(SimpleMatrix.wrap(model.Q()));
            for (int gene = 0; gene < course.geneCount(); gene++) {
                if (!Double.isNaN(course.value(gene, t))) {
                    logLikelihood += condition(y.getDDRM().data, P.getDDRM(), model, gene, course.value(gene, t));
                }
            }
        }
        return logLikelihood;
    }

    /** Updates the state's mean y and covariance P by one cell z, and returns that cell's log density. */
    private static double condition(double[] y, DMatrixRMaj P, StateSpaceModel model, int gene, double z) {
        int m = y.length;
        double[] G = model.G().data;
        double[] Pg = new double[m];
        double variance = model.R()[gene];
        double innovation = z;
        for (int i = 0; i < m; i++) {
            for (int j = 0; j < m; j++) {
                Pg[i] += P.data[i * m + j] * G[gene * m + j];
            }
            variance += G[gene * m + i] * Pg[i];
            innovation -= G[gene * m + i] * y[i];
        }
        double precision = 1 / variance;
        for (int i = 0; i < m; i++) {
            y[i] += Pg[i] * innovation * precision;
            for (int j = 0; j < m; j++) {
                P.data[i * m + j] -= Pg[i] * Pg[j] * precision;
            }
        }
        return -(Math.log(2 * Math.PI * variance) + innovation * innovation * precision) / 2;
    }
}
