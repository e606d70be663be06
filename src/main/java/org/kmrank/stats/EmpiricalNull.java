package org.kmrank.stats;

import java.util.Arrays;
import java.util.PriorityQueue;

/**
 * The p of some observed statistics, as the share of a null's draws that reach each. Where too few do, p comes from an
 * exponential tail fitted to the largest draws. Memory does not grow with the draws. Not for several threads at once.
 */
public final class EmpiricalNull {
    /** From this count up, p is the share of the draws. */
    private static final int TRUSTED_COUNT = 10;

    // The tail is one draw in so many, within these bounds.
    private static final int DRAWS_PER_TAIL = 200;
    private static final int SHORTEST_TAIL = 50;
    private static final int LONGEST_TAIL = 200;
    /** A draw that is the observed data again must count, whatever the rounding. */
    private static final double TIE = 1e-6;

    private final double[] observed;
    private final double[] thresholds;
    /** How many draws reach each threshold but not the next. */
    private final long[] between;

    private final PriorityQueue<Double> largest = new PriorityQueue<>();
    private long draws;

    /** A statistic that is NaN gets a p of NaN. */
    public EmpiricalNull(double... observed) {
        this.observed = observed.clone();
        thresholds = Arrays.stream(observed)
                .filter(statistic -> !Double.isNaN(statistic))
                .map(statistic -> statistic - TIE)
                .sorted()
                .distinct()
                .toArray();
        between = new long[thresholds.length];
    }

    /** Takes draws of the null, and leaves out NaN. */
    public EmpiricalNull add(double... statistics) {
        for (double statistic : statistics) {
            if (!Double.isNaN(statistic)) {
                addOne(statistic);
            }
        }
        return this;
    }

    /** A draw below this changes no p but by being counted. It never falls. */
    public double floor() {
        if (largest.size() <= LONGEST_TAIL) {
            return Double.NEGATIVE_INFINITY;
        }
        return thresholds.length == 0 ? largest.element() : Math.min(thresholds[0], largest.element());
    }

    /** Counts draws that are known only to lie below the {@link #floor}. */
    public void addBelowFloor(long count) {
        draws += count;
    }

    private void addOne(double statistic) {
        draws++;
        int found = Arrays.binarySearch(thresholds, statistic);
        int highestReached = found >= 0 ? found : -found - 2;
        if (highestReached >= 0) {
            between[highestReached]++;
        }
        if (largest.size() <= LONGEST_TAIL) {
            largest.add(statistic);
        } else if (statistic > largest.element()) {
            largest.remove();
            largest.add(statistic);
        }
    }

    /** How many draws reach the lowest of the observed statistics. */
    public long reaching() {
        return Arrays.stream(between).sum();
    }

    /** The p of each observed statistic, in their order. It is never 0, and never rises with the statistic. */
    public double[] p() {
        return p(0);
    }

    /** As {@link #p()}, with a fitted tail that falls no faster than {@code exp(-x / leastTailScale)}. */
    public double[] p(double leastTailScale) {
        long[] reaching = between.clone();
        for (int i = reaching.length - 2; i >= 0; i--) {
            reaching[i] += reaching[i + 1];
        }
        int length = Math.clamp(draws / DRAWS_PER_TAIL, SHORTEST_TAIL, LONGEST_TAIL);
        double[] tail = largest.stream()
                .mapToDouble(Double::doubleValue)
                .sorted()
                .skip(Math.max(0, largest.size() - length - 1))
                .toArray();
        double excess = Arrays.stream(tail).map(value -> value - tail[0]).sum();
        boolean hasTail = tail.length > length && excess >= TIE * length;
        double scale = Math.max(leastTailScale, excess / length);
        return Arrays.stream(observed)
                .map(statistic -> {
                    if (Double.isNaN(statistic)) {
                        return statistic;
                    }
                    long count = reaching[Arrays.binarySearch(thresholds, statistic - TIE)];
                    if (count >= TRUSTED_COUNT || !hasTail) {
                        return (count + 1.0) / (draws + 1);
                    }
                    // An exponential, averaged over what the tail leaves open about its scale.
                    double beyond = statistic - TIE - tail[tail.length - TRUSTED_COUNT];
                    double p = (TRUSTED_COUNT + 1.0) / (draws + 1) * Math.pow(1 + beyond / (scale * length), -length);
                    return Math.max(p, Double.MIN_NORMAL);
                })
                .toArray();
    }
}
