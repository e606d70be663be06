package org.kmrank.stats;

import java.util.random.RandomGenerator;

/** Random orders. */
public final class Shuffles {
    private Shuffles() {}

    public static int[] permutation(int count, RandomGenerator random) {
        int[] order = new int[count];
        for (int i = 0; i < count; i++) {
            int j = random.nextInt(i + 1);
            order[i] = order[j];
            order[j] = i;
        }
        return order;
    }
}
