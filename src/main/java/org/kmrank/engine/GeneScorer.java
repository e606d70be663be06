package org.kmrank.engine;

import java.util.List;
import org.ejml.data.DMatrixRMaj;

/** A table of genes held by a back end, for the score's arithmetic. Each call takes a batch and answers in its order. */
public interface GeneScorer extends AutoCloseable {
    /**
     * What a mixture says of each gene of a set.
     *
     * @param logOdds the log of the weighted likelihoods of the signal components, over that of the others
     * @param signal the posterior mean of what a signal kernel takes off q, over d
     * @param noise the posterior mean of (nu s0^2 + q) / (d + nu)
     * @param freedom d
     */
    record Evidence(double[] logOdds, double[] signal, double[] noise, int[] freedom) {
        public static Evidence blank(int genes) {
            return new Evidence(new double[genes], new double[genes], new double[genes], new int[genes]);
        }

        /** Writes each gene at its place among more. */
        public void copyTo(Evidence all, int[] places) {
            for (int i = 0; i < places.length; i++) {
                all.logOdds[places[i]] = logOdds[i];
                all.signal[places[i]] = signal[i];
                all.noise[places[i]] = noise[i];
                all.freedom[places[i]] = freedom[i];
            }
        }
    }

    /**
     * The posterior curve of each gene of a set, a row each. The variances hold the doubt about the kernel, and leave out
     * the far smaller one about its level. What missing cells add is taken under the likeliest kernel.
     *
     * @param covariances of each point with the first
     */
    record Curves(Evidence evidence, DMatrixRMaj means, DMatrixRMaj variances, DMatrixRMaj covariances) {
        public static Curves blank(GeneSet set) {
            DMatrixRMaj means = new DMatrixRMaj(set.rows().length, set.model().points());
            return new Curves(Evidence.blank(set.rows().length), means, means.createLike(), means.createLike());
        }
    }

    /** Each gene's likelihood under each component. They stay with the back end, so take some thousands of genes. */
    Likelihoods weigh(List<GeneSet> sets);

    /** Takes a positive weight for each component. */
    List<Evidence> evidence(List<GeneSet> sets, double[] weights);

    Curves curves(GeneSet set, double[] weights);

    /** For each set, the sum of weight z z' / (|x|^2 - |nuisance' x|^2). Takes a weight for each gene of each set. */
    List<DMatrixRMaj> grams(List<GeneSet> sets, List<double[]> weights);

    @Override
    void close();
}
