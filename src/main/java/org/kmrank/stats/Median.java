package org.kmrank.stats;

import java.util.Arrays;
import org.hipparchus.util.KthSelector;

/** The middle value, or the mean of the two middle ones. */
public final class Median {
    private Median() {}

    /** Leaves out NaN, and is NaN if nothing is left. The values stay as they are. */
    public static double of(double[] values) {
        return of(values, values.length);
    }

    /** The same for the first so many. */
    public static double of(double[] values, int length) {
        double[] seen = new double[length];
        int count = 0;
        for (int i = 0; i < length; i++) {
            seen[count] = values[i];
            count += Double.isNaN(values[i]) ? 0 : 1;
        }
        if (count == 0) {
            return Double.NaN;
        }
        seen = count == length ? seen : Arrays.copyOf(seen, count);
        double upper = new KthSelector().select(seen, null, count / 2);
        if (count % 2 == 1) {
            return upper;
        }
        // The lower middle is the upper one too, unless half of the values are below that.
        double lower = Double.NEGATIVE_INFINITY;
        int below = 0;
        for (double value : seen) {
            if (value < upper) {
                lower = value > lower ? value : lower;
                below++;
            }
        }
        return below < count / 2 ? upper : (upper + lower) / 2;
    }
}
