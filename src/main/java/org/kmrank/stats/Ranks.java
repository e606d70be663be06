package org.kmrank.stats;

/** Orders and ranks of numbers, without boxing them. */
public final class Ranks {
    private static final int DIGIT_BITS = 11;

    private Ranks() {}

    /** The indices from the largest value to the smallest, ties in their own order, and NaN last. */
    public static int[] descending(double[] values) {
        // The JDK sorts no indices. A stable radix sort does, and is faster than a sort and a search for each.
        long[] keys = new long[values.length];
        int[] order = new int[values.length];
        for (int i = 0; i < values.length; i++) {
            // Unsigned, these bits are in the order of the negated values.
            long bits = Double.doubleToLongBits(0.0 - values[i]);
            keys[i] = bits ^ (bits >> 63 | Long.MIN_VALUE);
            order[i] = i;
        }
        for (int shift = 0; shift < Long.SIZE; shift += DIGIT_BITS) {
            order = sortByDigit(order, keys, shift);
        }
        return order;
    }

    private static int[] sortByDigit(int[] order, long[] keys, int shift) {
        int mask = (1 << DIGIT_BITS) - 1;
        int[] starts = new int[mask + 2];
        for (long key : keys) {
            starts[((int) (key >>> shift) & mask) + 1]++;
        }
        for (int digit = 1; digit <= mask; digit++) {
            starts[digit] += starts[digit - 1];
        }
        int[] sorted = new int[order.length];
        for (int index : order) {
            sorted[starts[(int) (keys[index] >>> shift) & mask]++] = index;
        }
        return sorted;
    }

    /** Ranks from 1 for the largest value. Ties share their mean rank, and NaN ties for last. */
    public static double[] of(double[] values) {
        int[] order = descending(values);
        double[] ranks = new double[values.length];
        for (int from = 0, to = 0; from < order.length; from = to) {
            while (to < order.length && Double.compare(values[order[to]] + 0.0, values[order[from]] + 0.0) == 0) {
                to++;
            }
            for (int i = from; i < to; i++) {
                ranks[order[i]] = (from + 1 + to) / 2.0;
            }
        }
        return ranks;
    }

    /** Spearman's correlation of two rankings as {@link #of} gives them; 0 if either is all ties. */
    public static double correlation(double[] a, double[] b) {
        double middle = (a.length + 1) / 2.0;
        double ab = 0;
        double aa = 0;
        double bb = 0;
        for (int i = 0; i < a.length; i++) {
            ab += (a[i] - middle) * (b[i] - middle);
            aa += (a[i] - middle) * (a[i] - middle);
            bb += (b[i] - middle) * (b[i] - middle);
        }
        return aa * bb == 0 ? 0 : ab / Math.sqrt(aa * bb);
    }

    /** How many of the ascending values come before the key, in the order of {@link Double#compare}. */
    public static int countBelow(double[] sorted, double key) {
        return countBelow(sorted, 0, sorted.length, key);
    }

    /** The same, where the answer is known to lie between two counts. */
    public static int countBelow(double[] sorted, int low, int high, double key) {
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (Double.compare(sorted[middle], key) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
