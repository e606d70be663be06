package org.kmrank.engine;

import java.util.List;

/** The likelihoods of some sets of genes under each component, each gene's relative to its largest. */
public interface Likelihoods extends AutoCloseable {
    /** A weight for each component, for the genes of one set. */
    record Mixture(int set, double[] weights) {}

    /**
     * For each pool of sets, how common each component is. Each step of EM sets w_c in proportion to
     * imagined_c + sum_i w_c L_ci / sum_k w_k L_ki, and the first starts from the imagined genes alone.
     */
    List<double[]> learn(List<int[]> pools, double[] imagined, int steps);

    /** For each mixture, sum_c w_c L_ci of each gene of its set. */
    List<double[]> mix(List<Mixture> mixtures);

    @Override
    void close();
}
