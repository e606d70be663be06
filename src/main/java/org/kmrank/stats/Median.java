package org.kmrank.stats;

import java.util.Arrays;
import org.hipparchus.util.KthSelector;

/** The middle value, or the mean of the two middle ones. */
public final class Median {
    private Median() {}

    /** Leaves out NaN, and is NaN if nothing is left. The values stay as they are. */
    public static double of(double[] values) {
        double[] seen = new double[values.length];
        int count = 0;
        for (double value : values) {
            seen[count] = value;
            count += Double.isNaN(value) ? 0 : 1;
        }
        if (count == 0) {
            return Double.NaN;
        }
        seen = Arrays.copyOf(seen, count);
        KthSelector selector = new KthSelector();
        double upper = selector.select(seen, null, count / 2);
        return count % 2 == 1 ? upper : (upper + selector.select(seen, null, count / 2 - 1)) / 2;
    }
}
