package org.kmrank.simulate;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.kmrank.data.InputException;
import org.kmrank.stats.Ranks;

/**
 * How well scores find the genes that are known to be regulated.
 *
 * @param goodness ((n + 1) / 2 - mean rank of the r regulated genes) / ((n - r) / 2): 1 is perfect, 0 random, -1 the worst
 * @param hits the regulated genes within each of {@link #TOP_PERCENTS}
 */
public record Evaluation(int genes, int regulated, double goodness, int[] hits) {
    public static final List<Integer> TOP_PERCENTS = List.of(1, 5, 10, 20);

    /** Tied genes share their mean rank, and those without a score tie for last. */
    public static Evaluation of(double[] scores, boolean[] isRegulated) {
        int n = scores.length;
        double[] all = Ranks.of(scores);
        double[] ranks = IntStream.range(0, n)
                .filter(i -> isRegulated[i])
                .mapToDouble(i -> all[i])
                .toArray();
        int r = ranks.length;
        if (r == 0 || r == n) {
            throw new InputException((r == 0 ? "None" : "Every one")
                    + " of the ranked genes is regulated, so no order is better than another.");
        }
        double goodness = ((n + 1) / 2.0 - Arrays.stream(ranks).average().orElseThrow()) / ((n - r) / 2.0);
        int[] hits = TOP_PERCENTS.stream()
                .mapToInt(percent -> (int) Arrays.stream(ranks)
                        .filter(rank -> rank <= Math.round(n * (percent / 100.0)))
                        .count())
                .toArray();
        return new Evaluation(n, r, goodness, hits);
    }

    public static Evaluation of(List<String> genes, double[] scores, Set<String> truth) {
        boolean[] isRegulated = new boolean[genes.size()];
        for (int i = 0; i < isRegulated.length; i++) {
            isRegulated[i] = truth.contains(genes.get(i));
        }
        return of(scores, isRegulated);
    }
}
