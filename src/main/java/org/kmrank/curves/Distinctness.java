package org.kmrank.curves;

import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.Tasks;
import org.kmrank.score.Measurements;
import org.kmrank.stats.Eigensystem;
import org.kmrank.stats.LeadingEigenvectors;
import org.kmrank.stats.Orthonormal;
import org.kmrank.stats.Subsample;

/**
 * How much of a curve's size says something of its own gene, from 0 to 1. A swing along a course that the whole genome
 * follows, such as the drift after synchronisation, says less than the same swing along a rarer one. So a principal
 * direction that holds l times the typical gene's noise counts (1 + l)^(-1/2). A response that one sample alone shows
 * may be that sample's fault, and counts a quarter.
 */
public final class Distinctness {
    private static final double OF_ONE_SAMPLE = 0.25;
    private static final int ENOUGH_GENES = 2400;
    /** A direction with a smaller l counts in full. */
    private static final double FAINTEST = 0.1;

    private static final int MOST_OF_A_LONG_SERIES = 16;

    private Distinctness() {}

    /** Each gene's signal, times the share of it that is distinct. Takes curves over the groups of the genes' design. */
    public static double[] sizes(GeneCurves curves, Measurements genes, Tasks tasks) {
        int T = curves.points();
        double[] trust = new double[T];
        Arrays.fill(trust, 1);
        Arrays.stream(genes.groupsOfShortResponses()).forEach(group -> trust[group] = OF_ONE_SAMPLE);
        double total = Arrays.stream(trust).sum();
        // Each times the roots of the trust, as a course is before it is taken along them.
        DMatrixRMaj discounts = CommonOps_DDRM.transpose(
                commonCourses(curves, genes)
                        .map(l -> Math.sqrt(1 - 1 / Math.sqrt(1 + l)))
                        .scaledVectors(),
                null);
        CommonOps_DDRM.multCols(discounts, Arrays.stream(trust).map(Math::sqrt).toArray());
        double[][] directions = discounts.get2DData();
        double[] sizes = new double[genes.geneCount()];
        tasks.forEachStretch(sizes.length, (from, to) -> {
            double[] course = new double[T];
            for (int gene = from; gene < to; gene++) {
                centre(curves, gene, course);
                double whole = Orthonormal.dot(course, course);
                double trustedMean = Orthonormal.dot(course, trust) / total;
                double kept = 0;
                for (int t = 0; t < T; t++) {
                    course[t] -= trustedMean;
                    kept += trust[t] * course[t] * course[t];
                }
                for (double[] direction : directions) {
                    double along = Orthonormal.dot(direction, course);
                    kept -= along * along;
                }
                sizes[gene] = (kept > 0 ? kept / whole : 1) * curves.evidence().signal()[gene];
            }
        });
        return sizes;
    }

    private static Eigensystem commonCourses(GeneCurves curves, Measurements genes) {
        int T = curves.points();
        double[] course = new double[T];
        int[] some = Subsample.spread(genes.geneCount(), ENOUGH_GENES);
        DMatrixRMaj standardised = new DMatrixRMaj(some.length, T);
        // As many imagined noise genes as there are times keep a few genes from discounting themselves.
        double noise = T;
        for (int i = 0; i < some.length; i++) {
            double own = curves.evidence().noise()[some[i]];
            double variance = curves.evidence().signal()[some[i]] + own;
            centre(curves, some[i], course);
            double scale = 1 / genes.unit(some[i]) / Math.sqrt(variance);
            for (int t = 0; t < T; t++) {
                standardised.set(i, t, course[t] * scale);
            }
            noise += own / variance;
        }
        CommonOps_DDRM.divide(standardised, Math.sqrt(noise));
        Eigensystem all = genes.design().isLong()
                ? LeadingEigenvectors.of(
                        CommonOps_DDRM.transpose(standardised, null).get2DData(), MOST_OF_A_LONG_SERIES)
                : Eigensystem.of(CommonOps_DDRM.multTransA(standardised, standardised, null));
        return all.first(all.above(FAINTEST).rank());
    }

    /** Writes a gene's curve about its mean. */
    private static void centre(GeneCurves curves, int gene, double[] course) {
        curves.copyCourse(gene, course);
        double sum = 0;
        for (double value : course) {
            sum += value;
        }
        double mean = sum / course.length;
        for (int t = 0; t < course.length; t++) {
            course[t] -= mean;
        }
    }
}
