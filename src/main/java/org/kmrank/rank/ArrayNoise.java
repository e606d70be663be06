package org.kmrank.rank;

import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.simple.SimpleMatrix;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.stats.Eigensystem;

/**
 * The covariance between samples of a gene that is not regulated, in units of its noise: some arrays are noisier than
 * others, and artefacts that flip sign from array to array are shared by many genes.
 *
 * @param variances of each sample, with a mean of 1
 * @param artefacts their covariance between times
 * @param noiseShare the share of a typical gene's variance that the fits leave unexplained
 */
record ArrayNoise(Sampling sampling, double[] variances, Eigensystem artefacts, double noiseShare) {
    /** With fewer times, a flipping mode can't be told from a response, nor a noisy array from a missed regulator. */
    static final int ENOUGH_TIMES = 10;

    private static final double LEAST_NOISE_SHARE = 0.1;
    /** The share of a typical gene's variance below which an artefact is let be. */
    private static final double LEAST_ARTEFACT = 0.015;
    /** So many genes tell an array's variance to within 2%. */
    private static final int ENOUGH_GENES = 5000;

    static ArrayNoise of(TimeCourse standardised, FittedSignal signal, Split split) {
        int T = standardised.timeCount();
        DMatrixRMaj whole = CommonOps_DDRM.add(signal.regulated(), signal.alternating(), null);
        double noiseShare = Math.max(LEAST_NOISE_SHARE, 1 - CommonOps_DDRM.trace(whole) / T);
        // Fits to pure noise find modes of about this size.
        double chance = Math.sqrt((double) T / split.partitions().getFirst().size());
        Eigensystem artefacts = Eigensystem.of(signal.alternating())
                .map(value -> value / noiseShare)
                .above(chance);
        artefacts =
                artefacts.first(artefacts.above(LEAST_ARTEFACT * T / noiseShare).rank());
        TimeCourse sample =
                standardised.select(Arrays.copyOf(split.order(), Math.min(ENOUGH_GENES, standardised.geneCount())));
        return new ArrayNoise(standardised.sampling(), ArrayVariances.of(sample), artefacts, noiseShare);
    }

    /** The symmetric matrix that makes such noise white, within the range of a projection. */
    DMatrixRMaj whitening(DMatrixRMaj projection) {
        SimpleMatrix P = SimpleMatrix.wrap(projection);
        SimpleMatrix covariance = SimpleMatrix.diag(variances)
                .plus(SimpleMatrix.wrap(Kernel.overSamples(artefacts.toMatrix(), sampling)));
        return Eigensystem.of(P.mult(covariance).mult(P).getDDRM())
                .above(0)
                .map(value -> 1 / Math.sqrt(value))
                .toMatrix();
    }

    /** Centred genes less the artefacts' expected part of each. */
    TimeCourse withoutArtefacts(TimeCourse centred, Workers workers) {
        if (artefacts.rank() == 0) {
            return centred;
        }
        SimpleMatrix identity = SimpleMatrix.identity(sampling.sampleCount());
        SimpleMatrix covariance = identity.plus(SimpleMatrix.wrap(Kernel.overSamples(artefacts.toMatrix(), sampling)));
        double[] cleaned =
                Panel.of(centred, covariance.invert().getDDRM(), 0, workers).values();
        Arrays.setAll(cleaned, cell -> Double.isNaN(centred.values()[cell]) ? Double.NaN : cleaned[cell]);
        return centred.withValues(cleaned);
    }
}
