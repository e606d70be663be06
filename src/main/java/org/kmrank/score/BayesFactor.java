package org.kmrank.score;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.kmrank.engine.Likelihoods.Mixture;

/** A gene's likelihood under the signal components over that under the null ones, each side's weights summing to 1. */
final class BayesFactor {
    private BayesFactor() {}

    /** The two mixtures, for the genes of a set: that of signal, and that of the null. */
    static List<Mixture> sides(int set, boolean[] isSignal, double[] weights) {
        return Stream.of(true, false)
                .map(side -> {
                    double total = total(side, isSignal, weights);
                    double[] own = new double[weights.length];
                    Arrays.setAll(own, c -> isSignal[c] == side ? weights[c] / total : 0);
                    return new Mixture(set, own);
                })
                .toList();
    }

    static double[] logs(double[] ofSignal, double[] ofNull) {
        double[] logs = new double[ofSignal.length];
        for (int i = 0; i < logs.length; i++) {
            logs[i] = Math.log(ofSignal[i] / ofNull[i]);
        }
        return logs;
    }

    /** What a gene's log posterior odds have beyond its log Bayes factor. */
    static double logPriorOdds(boolean[] isSignal, double[] weights) {
        return Math.log(total(true, isSignal, weights) / total(false, isSignal, weights));
    }

    private static double total(boolean side, boolean[] isSignal, double[] weights) {
        double total = 0;
        for (int c = 0; c < weights.length; c++) {
            total += isSignal[c] == side ? weights[c] : 0;
        }
        return total;
    }
}
