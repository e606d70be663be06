package org.kmrank.stats;

import java.util.stream.IntStream;

/** Some of the genes, where a few thousand tell what all would. */
public final class Subsample {
    private Subsample() {}

    /** At most so many indices below a count, evenly spread. */
    public static int[] spread(int count, int most) {
        int taken = Math.min(count, most);
        return IntStream.range(0, taken)
                .map(i -> (int) ((long) i * count / taken))
                .toArray();
    }
}
