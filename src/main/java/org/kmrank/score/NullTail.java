package org.kmrank.score;

import org.kmrank.stats.Ranks;

/** The chance that a null gene's log Bayes factor reaches a value, from draws that each stand for a share of the null. */
final class NullTail {
    /** So many of the largest draws are too sparse to tell the tail by, and only count. */
    private static final int SPARSE = 30;

    /** With few samples many draws are alike, and rounding must not decide such a tie. */
    private static final double TIE = 1e-9;

    /** A search starts from a bucket. Each doubling of the distance from the least value has so many, as a power of 2. */
    private static final int BUCKET_BITS = 9;

    private static final int BUCKETS = 8 << BUCKET_BITS;

    /** Ascending. */
    private final double[] values;

    private final double[] logTails;
    /** For each bucket, how many values lie in those before it. */
    private final int[] before = new int[BUCKETS + 1];

    NullTail(double[] draws, double[] shares) {
        int[] order = Ranks.descending(draws);
        int N = order.length;
        values = new double[N - SPARSE];
        logTails = new double[N - SPARSE];
        double total = 0;
        for (double share : shares) {
            total += share;
        }
        double tail = 0;
        for (int i = 0; i < N; i++) {
            tail += shares[order[i]];
            if (i >= SPARSE) {
                values[N - 1 - i] = draws[order[i]];
                logTails[N - 1 - i] = Math.log(Math.clamp(tail / total, Double.MIN_NORMAL, 1));
            }
        }
        for (double value : values) {
            before[bucket(value) + 1]++;
        }
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            before[bucket + 1] += before[bucket];
        }
    }

    private int bucket(double value) {
        double distance = value < values[0] ? 1 : 1 + (value - values[0]);
        long bits = Double.doubleToLongBits(distance) - Double.doubleToLongBits(1);
        return (int) Math.min(BUCKETS - 1, bits >> (Double.PRECISION - 1 - BUCKET_BITS));
    }

    double logP(double logFactor) {
        int bucket = bucket(logFactor - TIE);
        int above = Ranks.countBelow(values, before[bucket], before[bucket + 1], logFactor - TIE);
        if (above == 0) {
            return 0;
        }
        int below = above - 1;
        if (above == values.length) {
            // A Bayes factor has a mean of 1 under its null, so its tail falls as its reciprocal.
            return logTails[below] - (logFactor - values[below]);
        }
        double between = (logFactor - TIE - values[below]) / (values[above] - values[below]);
        return logTails[below] + between * (logTails[above] - logTails[below]);
    }
}
