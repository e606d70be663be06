package org.kmrank.score;

import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.Sampling;
import org.kmrank.score.Design.Factor;
import org.kmrank.score.Question.Disturbance;
import org.kmrank.stats.Eigensystem;

/**
 * Each subject may take a course of its own. Their mean is then no evidence of a course that all share, and they differ
 * by it between conditions too. What such courses look like is learned from the residuals, beside a slow drift.
 */
public final class OwnCourses {
    private static final double[] LEVELS = {0, 0.5, 3, 20};
    private static final int MOST_DIRECTIONS = 5;
    private static final double SHARE_OF_DRIFT = 0.3;

    private OwnCourses() {}

    /** One disturbance, or none where no subjects can be told from each other. Takes whose course each sample is on. */
    public static List<Disturbance> of(Measurements genes, Factor owners) {
        Design design = genes.design();
        if (!design.hasSubjects() || !design.isReplicated()) {
            return List.of();
        }
        Sampling sampling = design.sampling();
        int T = sampling.timeCount();
        Eigensystem moments = Eigensystem.of(secondMoment(genes, owners));
        // White noise adds the same to every eigenvalue but the last, which the subjects' levels have emptied.
        DMatrixRMaj learned =
                moments.above(Math.max(0, moments.values()[T - 2])).normalised().toMatrix();
        DMatrixRMaj drift = Eigensystem.of(centred(new TimeKernels(sampling).slow()))
                .normalised()
                .toMatrix();
        Eigensystem courses = Eigensystem.of(
                        CommonOps_DDRM.add(1 - SHARE_OF_DRIFT, learned, SHARE_OF_DRIFT, drift, null))
                .above(0);
        courses = courses.first(Math.min(courses.rank(), MOST_DIRECTIONS)).normalised();

        DMatrixRMaj roots = courses.map(value -> Math.sqrt(T * value)).scaledVectors();
        return List.of(new Disturbance(sampling.overSamples(roots.numCols, roots.data), owners, LEVELS));
    }

    /** Between times, over genes and owners. */
    private static DMatrixRMaj secondMoment(Measurements genes, Factor owners) {
        Sampling sampling = genes.design().sampling();
        int T = sampling.timeCount();
        List<double[]> residuals = Residuals.of(
                        genes.winsorised(), genes.design().allButNoise(), genes.weights())
                .genes();
        DMatrixRMaj moment = new DMatrixRMaj(T, T);
        for (double[] gene : residuals) {
            DMatrixRMaj courses = new DMatrixRMaj(owners.count(), T);
            for (int s = 0; s < gene.length; s++) {
                courses.add(owners.classes()[s], sampling.timeIndex(s), Double.isNaN(gene[s]) ? 0 : gene[s]);
            }
            CommonOps_DDRM.multAddTransA(courses, courses, moment);
        }
        return centred(moment);
    }

    private static DMatrixRMaj centred(DMatrixRMaj K) {
        DMatrixRMaj centring = CommonOps_DDRM.identity(K.numRows);
        CommonOps_DDRM.add(centring, -1.0 / K.numRows);
        return CommonOps_DDRM.mult(CommonOps_DDRM.mult(centring, K, null), centring, null);
    }
}
