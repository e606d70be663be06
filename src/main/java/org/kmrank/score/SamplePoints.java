package org.kmrank.score;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.GeneScales;
import org.kmrank.data.TimeCourse;
import org.kmrank.score.Design.Factor;
import org.kmrank.stats.Eigensystem;
import org.kmrank.stats.LeadingEigenvectors;
import org.kmrank.stats.Median;
import org.kmrank.stats.Orthonormal;
import org.kmrank.stats.Subsample;

/** The samples as points in the first principal components of some genes, each in units of its own noise. */
final class SamplePoints {
    private static final int MOST_GENES = 2000;
    private static final int FEWEST_GENES = 300;
    /** Fewer genes are taken of many samples, to keep to so many products. */
    private static final double PRODUCTS = 1e8;

    /** A gene's noise is measured without its worst samples, as a swap spoils up to four. */
    private static final int MOST_DROPPED = 4;
    /** A gene's noise is taken as at least this share of its variance, so that no few genes decide. */
    private static final double LEAST_NOISE = 0.02;

    private SamplePoints() {}

    /** A vector over the samples for each component, largest first. */
    static List<double[]> of(TimeCourse course, Design design, Orthonormal fitted, double[] free, int count) {
        int S = design.size();
        TimeCourse some = course.select(
                Subsample.spread(course.geneCount(), Math.clamp((long) (PRODUCTS / S / S), FEWEST_GENES, MOST_GENES)));
        some = GeneScales.of(some).standardise(some);
        double[][] profiles = new double[S][some.geneCount()];
        double[] squares = new double[S];
        for (int gene = 0; gene < some.geneCount(); gene++) {
            double[] x = filled(some.row(gene), design.groupOfSample());
            double scale = 1 / Math.sqrt(LEAST_NOISE + noise(x, fitted, free));
            double[] residual = fitted.residual(x);
            for (int s = 0; s < S; s++) {
                profiles[s][gene] = scale * x[s];
                squares[s] += scale * scale * residual[s] * residual[s];
            }
        }
        // A noisier series would take all the components, and leave their scatter fewer degrees of freedom than it
        // seems.
        double[] spreads = spreadsOfSeries(squares, free, design.series());
        for (int s = 0; s < S; s++) {
            CommonOps_DDRM.divide(DMatrixRMaj.wrap(1, some.geneCount(), profiles[s]), spreads[s]);
        }
        Eigensystem components = LeadingEigenvectors.of(profiles, count);
        DMatrixRMaj scores = components.map(Math::sqrt).scaledVectors();
        CommonOps_DDRM.multRows(spreads, scores);
        return IntStream.range(0, components.rank())
                .mapToObj(k -> CommonOps_DDRM.extractColumn(scores, k, null).data)
                .toList();
    }

    /** For each sample, the deviation of the median one of its series, over that of the median one of all. */
    private static double[] spreadsOfSeries(double[] squares, double[] free, Factor series) {
        double[] variances = new double[squares.length];
        Arrays.setAll(variances, s -> free[s] > 1 - SampleWeights.MOST_LEVERAGE ? squares[s] / free[s] : Double.NaN);
        double usual = Median.of(variances);
        double[] ratios = new double[series.count()];
        Arrays.setAll(
                ratios,
                of -> Median.of(Arrays.stream(series.members(of))
                                .mapToDouble(s -> variances[s])
                                .toArray())
                        / usual);
        return Arrays.stream(series.classes())
                .mapToDouble(of -> ratios[of] > 0 && Double.isFinite(ratios[of]) ? Math.sqrt(ratios[of]) : 1)
                .toArray();
    }

    /** A missing cell gets the mean of its replicates, so that it speaks for the label, or else the gene's. */
    private static double[] filled(double[] x, Factor groups) {
        double[] sums = new double[groups.count()];
        int[] seen = new int[groups.count()];
        int[] group = groups.classes();
        for (int s = 0; s < x.length; s++) {
            sums[group[s]] += Double.isNaN(x[s]) ? 0 : x[s];
            seen[group[s]] += Double.isNaN(x[s]) ? 0 : 1;
        }
        for (int s = 0; s < x.length; s++) {
            x[s] = Double.isNaN(x[s]) ? sums[group[s]] / Math.max(1, seen[group[s]]) : x[s];
        }
        return x;
    }

    private static double noise(double[] x, Orthonormal fitted, double[] free) {
        double[] squares = fitted.residual(x);
        for (int s = 0; s < x.length; s++) {
            squares[s] *= squares[s] / Math.max(free[s], 1 - SampleWeights.MOST_LEVERAGE);
        }
        Arrays.sort(squares);
        int kept = x.length - Math.min(MOST_DROPPED, x.length / 4);
        double sum = 0;
        for (int s = 0; s < kept; s++) {
            sum += squares[s];
        }
        return sum / kept;
    }
}
