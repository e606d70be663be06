package org.kmrank.stats;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Pulls a gene's outliers in to three robust deviations from its median. */
public final class Winsorising {
    private static final double LIMIT = 3;
    /** Short series often have sound cells between the two, and clipping those makes the test miss changes. */
    private static final double OUTLYING = 4;

    private static final double NORMAL_DEVIATION_PER_MEDIAN_DEVIATION = 1.4826;

    private Winsorising() {}

    /** Whether over half of the cells are equal, so that no deviation says which of the others are outliers. */
    public static boolean lacksSpread(double[] values) {
        return robustDeviation(values, Median.of(values)) == 0;
    }

    /** Changes the values in place, and returns how many. A cell may go as far out as another of its time does. */
    public static int apply(double[] values, IntUnaryOperator timeOf) {
        double median = Median.of(values);
        double reach = LIMIT * robustDeviation(values, median);
        if (reach == 0) {
            return 0;
        }
        double[] measured = values.clone();
        int clipped = 0;
        for (int s = 0; s < values.length; s++) {
            if (Math.abs(measured[s] - median) > OUTLYING / LIMIT * reach) {
                double low = median - reach;
                double high = median + reach;
                for (int other = 0; other < values.length; other++) {
                    if (other != s
                            && timeOf.applyAsInt(other) == timeOf.applyAsInt(s)
                            && !Double.isNaN(measured[other])) {
                        low = Math.min(low, measured[other]);
                        high = Math.max(high, measured[other]);
                    }
                }
                values[s] = Math.clamp(measured[s], low, high);
                clipped += values[s] == measured[s] ? 0 : 1;
            }
        }
        return clipped;
    }

    /**
     * From the median deviation, or from the root mean square of the cells within its limit if that is larger. In a
     * short series the median alone is often too small.
     */
    private static double robustDeviation(double[] values, double median) {
        double[] distances = new double[values.length];
        Arrays.setAll(distances, s -> Math.abs(values[s] - median));
        double rough = NORMAL_DEVIATION_PER_MEDIAN_DEVIATION * Median.of(distances);
        double squares = 0;
        int count = 0;
        for (double distance : distances) {
            if (distance <= LIMIT * rough) {
                squares += distance * distance;
                count++;
            }
        }
        return Math.max(rough, Math.sqrt(squares / (count - 1)));
    }
}
