package org.kmrank.rank;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.stats.Eigensystem;
import org.kmrank.stats.Ranks;

/**
 * Decides how far the size of a gene's swings counts beside their regularity: the score is share * size^e. In a real
 * genome nearly every gene follows the regulators a little, the large swings are the ones that matter, and e is near 1.
 * Where variance is mostly noise that differs from gene to gene, e is 0.
 */
final class Amplitude {
    /** e rises from 0 to 1 between these rank correlations of share and variance. Mere added signal gives the first. */
    private static final double WEAK = 0.16;

    private static final double STRONG = 0.36;
    /** The correlation is first lowered by so many of its standard errors, which matters for a small panel. */
    private static final double CAUTION = 1.5;
    /** Replicates show how many genes are pure noise. With more than this share e fades, and with twice as many it is 0. */
    private static final double FEW_NOISE_GENES = 0.06;

    /** How much a direction of pure noise counts towards the size, and how strongly common directions are discounted. */
    private static final double NOISE_WEIGHT = 0.25;

    private static final double DISCOUNT = 0.75;

    private final double[] sizes;
    private final double[] varianceRanks;
    private final double[] covariate;
    private final boolean isModerated;
    private final boolean isRhythm;

    /**
     * Takes genes in a space of so many dimensions.
     *
     * @param isModerated whether the shares rest on a prior for the noise variance
     */
    Amplitude(Panel genes, int dimensions, boolean isModerated, boolean isRhythm, Workers workers) {
        this.isModerated = isModerated;
        this.isRhythm = isRhythm;
        double[] variances =
                IntStream.range(0, genes.size()).mapToDouble(genes::variance).toArray();
        varianceRanks = Ranks.of(variances);
        covariate = VarianceTilt.covariate(variances);
        double[] absolute = isRhythm ? variances : discountedVariances(genes, dimensions, workers);
        double median = absolute[Ranks.descending(absolute)[absolute.length / 2]];
        sizes = Arrays.stream(absolute).map(size -> size / median).toArray();
    }

    /**
     * A swing along a course that the whole genome follows, such as the drift after synchronisation, says less of a gene
     * than the same swing along a rarer one. So each principal direction is weighted by its eigenvalue l and the median l0:
     * (max(0, 1 - l0 / l) + 1/4) / l^(3/4).
     */
    private static double[] discountedVariances(Panel genes, int dimensions, Workers workers) {
        double[] even = new double[genes.size()];
        Arrays.fill(even, 1);
        int[] all = IntStream.range(0, genes.size()).toArray();
        DMatrixRMaj covariance = genes.weightedGram(all, even);
        // As many imagined white genes as there are samples keep a small panel's directions near equal.
        CommonOps_DDRM.addEquals(covariance, CommonOps_DDRM.identity(genes.width()));
        Eigensystem directions = Eigensystem.of(covariance);
        double noise = directions.values()[dimensions / 2];
        double[] weights = directions
                .map(l -> (Math.max(0, 1 - noise / l) + NOISE_WEIGHT) / Math.pow(l / noise, DISCOUNT))
                .values();

        GeneColumns.Basis vectors = new GeneColumns.Basis(directions.vectors());
        GeneColumns.Basis weighting = new GeneColumns.Basis(DMatrixRMaj.wrap(weights.length, 1, weights));
        double[] sizes = new double[genes.size()];
        workers.forEach(
                GeneColumns.chunks(all),
                rows -> GeneColumns.of(genes.values(), genes.width(), rows)
                        .project(vectors)
                        .square()
                        .project(weighting)
                        .copyTo(sizes, rows));
        Arrays.setAll(sizes, gene -> sizes[gene] / genes.freedom()[gene]);
        return sizes;
    }

    /** Takes the genes in a random order. */
    double[] scores(Mixture mixture, double e, int[] order, Workers workers) {
        // What the exponent or the prior already takes from the variance must not be taken again by the tilt.
        double[] scores = e == 1 || isModerated
                ? mixture.shares(workers)
                : new VarianceTilt(mixture, covariate, order).shares(1 - e, workers);
        Arrays.setAll(scores, gene -> scores[gene] * Math.pow(sizes[gene], e));
        return scores;
    }

    /** e, from a mixture that knows nothing of the genes' variances, and its shares. */
    double exponent(Mixture mixture, double[] shares) {
        double correlation = Ranks.correlation(Ranks.of(shares), varianceRanks) - CAUTION / Math.sqrt(sizes.length);
        double e = Math.clamp((correlation - WEAK) / (STRONG - WEAK), 0, 1);
        return isModerated && !isRhythm ? e * Math.clamp(2 - mixture.levelWeights()[0] / FEW_NOISE_GENES, 0, 1) : e;
    }
}
