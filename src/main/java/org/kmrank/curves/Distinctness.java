package org.kmrank.curves;

import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.Tasks;
import org.kmrank.score.Measurements;
import org.kmrank.stats.Eigensystem;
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

    private Distinctness() {}

    /** Takes curves over the groups of the genes' design. */
    public static double[] of(GeneCurves curves, Measurements genes, Tasks tasks) {
        int T = curves.points();
        double[] even = new double[T];
        Arrays.fill(even, 1);
        double[] trust = even.clone();
        Arrays.stream(genes.groupsOfShortResponses()).forEach(group -> trust[group] = OF_ONE_SAMPLE);
        Eigensystem common = commonCourses(curves, genes, even);
        DMatrixRMaj discounts = CommonOps_DDRM.transpose(
                common.map(l -> Math.sqrt(1 - 1 / Math.sqrt(1 + l))).scaledVectors(), null);
        double[] shares = new double[genes.geneCount()];
        tasks.forEachIndex(shares.length, gene -> {
            double[] whole = centred(curves, gene, even);
            double[] trusted = centred(curves, gene, trust);
            double kept = Orthonormal.dot(trusted, trusted);
            for (int j = 0; j < discounts.numRows; j++) {
                double along = 0;
                for (int t = 0; t < T; t++) {
                    along += discounts.data[j * T + t] * trusted[t];
                }
                kept -= along * along;
            }
            shares[gene] = kept > 0 ? kept / Orthonormal.dot(whole, whole) : 1;
        });
        return shares;
    }

    private static Eigensystem commonCourses(GeneCurves curves, Measurements genes, double[] even) {
        int T = even.length;
        int[] some = Subsample.spread(genes.geneCount(), ENOUGH_GENES);
        DMatrixRMaj standardised = new DMatrixRMaj(some.length, T);
        // As many imagined noise genes as there are times keep a few genes from discounting themselves.
        double noise = T;
        for (int i = 0; i < some.length; i++) {
            double own = curves.evidence().noise()[some[i]];
            double variance = curves.evidence().signal()[some[i]] + own;
            double[] course = centred(curves, some[i], even);
            for (int t = 0; t < T; t++) {
                standardised.set(i, t, course[t] / genes.unit(some[i]) / Math.sqrt(variance));
            }
            noise += own / variance;
        }
        DMatrixRMaj moments = CommonOps_DDRM.multTransA(standardised, standardised, null);
        CommonOps_DDRM.divide(moments, noise);
        Eigensystem all = Eigensystem.of(moments);
        return all.first(all.above(FAINTEST).rank());
    }

    /** About its weighted mean, and times the roots of the weights. */
    private static double[] centred(GeneCurves curves, int gene, double[] weights) {
        double sum = 0;
        double total = 0;
        for (int t = 0; t < weights.length; t++) {
            sum += weights[t] * curves.value(gene, t);
            total += weights[t];
        }
        double[] course = new double[weights.length];
        for (int t = 0; t < weights.length; t++) {
            course[t] = (curves.value(gene, t) - sum / total) * Math.sqrt(weights[t]);
        }
        return course;
    }
}
