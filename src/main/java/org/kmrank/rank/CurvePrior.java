package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.Sampling;

/**
 * What a gene's curve may look like before its values are seen. Covariances are between times, in units of the gene's noise.
 *
 * @param components the first is the flat curve
 * @param artefacts the covariance of what is neither curve nor white noise
 */
record CurvePrior(List<Component> components, DMatrixRMaj artefacts) {
    private static final double FLAT_WEIGHT = 0.25;
    private static final double[] SIGNAL_TO_NOISE = {0.8, 4, 20, 100};
    /** A brief course lasts so many mean gaps, but no more than a share of the series, as few times are far apart. */
    private static final double BRIEF_GAPS = 2.5;

    private static final double BRIEF_SHARE = 1.0 / 8;
    private static final double LASTING_SHARE = 1.0 / 3;
    /** The regulators are themselves estimates, so even their closest follower may stray by this share. */
    private static final double STRAY = 0.1;
    /** Wide enough that an artefact is taken out nearly whole. */
    private static final double ARTEFACT_VARIANCE = 10;

    /** A curve has the covariance {@code strength * shape} with this probability. */
    record Component(double weight, double strength, DMatrixRMaj shape) {}

    /** Takes the regulators that curves may follow, and the artefacts that they must not. */
    static CurvePrior of(Sampling sampling, List<Regulator> followed, List<Regulator> removed) {
        int T = sampling.timeCount();
        double[] times = FitTimes.of(sampling).sampling().times();
        DMatrixRMaj brief = matern(times, Math.min(BRIEF_GAPS, BRIEF_SHARE * T));
        DMatrixRMaj lasting = matern(times, LASTING_SHARE * T);
        List<DMatrixRMaj> shapes = new ArrayList<>(List.of(brief, lasting));
        if (sampling.isReplicated()) {
            // Only replicates can tell a change between two neighbouring times from noise.
            shapes.add(CommonOps_DDRM.identity(T));
        }
        if (!followed.isEmpty()) {
            DMatrixRMaj shared = shared(followed, T);
            shapes.add(blend(shared, brief, STRAY));
            shapes.add(blend(shared, lasting, 0.5));
        }

        List<Component> components = new ArrayList<>(List.of(new Component(FLAT_WEIGHT, 0, brief)));
        for (DMatrixRMaj shape : shapes) {
            for (double strength : SIGNAL_TO_NOISE) {
                components.add(
                        new Component((1 - FLAT_WEIGHT) / shapes.size() / SIGNAL_TO_NOISE.length, strength, shape));
            }
        }
        DMatrixRMaj artefacts = new DMatrixRMaj(T, T);
        removed.forEach(artefact -> addOuter(artefacts, ARTEFACT_VARIANCE, artefact.trajectory()));
        return new CurvePrior(components, artefacts);
    }

    /** Matern's covariance of order 3/2. A rougher one would take noise for signal, and a smoother one rings at steps. */
    private static DMatrixRMaj matern(double[] times, double meanGaps) {
        int T = times.length;
        double length = meanGaps * (times[T - 1] - times[0]) / (T - 1);
        DMatrixRMaj K = new DMatrixRMaj(T, T);
        Arrays.setAll(K.data, at -> {
            double r = Math.sqrt(3) * Math.abs(times[at / T] - times[at % T]) / length;
            return (1 + r) * Math.exp(-r);
        });
        return K;
    }

    /** The regulators' second moment, each by its share, with a mean variance of 1. */
    private static DMatrixRMaj shared(List<Regulator> regulators, int T) {
        DMatrixRMaj K = new DMatrixRMaj(T, T);
        for (Regulator regulator : regulators) {
            boolean turns = regulator.quadrature().length > 0;
            addOuter(K, regulator.share() / (turns ? 2 : 1), regulator.trajectory());
            addOuter(K, regulator.share() / 2, regulator.quadrature());
        }
        CommonOps_DDRM.scale(T / CommonOps_DDRM.trace(K), K);
        return K;
    }

    private static void addOuter(DMatrixRMaj K, double weight, double[] course) {
        for (int a = 0; a < course.length; a++) {
            for (int b = 0; b < course.length; b++) {
                K.add(a, b, weight * course[a] * course[b]);
            }
        }
    }

    private static DMatrixRMaj blend(DMatrixRMaj first, DMatrixRMaj second, double shareOfSecond) {
        return CommonOps_DDRM.add(1 - shareOfSecond, first, shareOfSecond, second, null);
    }
}
