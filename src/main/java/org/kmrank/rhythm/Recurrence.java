package org.kmrank.rhythm;

import static org.kmrank.stats.Orthonormal.dot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.kmrank.stats.Orthonormal;
import org.kmrank.stats.Ranks;

/** Whether some courses are seen to come back, and after how long. Each course has a figure for each of these times. */
public record Recurrence(double[] times) {
    /** With its 95% interval. */
    public record Period(double best, double low, double high) {}

    /** A period is sought within this factor of a guess, in so many steps each way. */
    private static final double REACH = 1.6;

    private static final int STEPS = 100;
    /** A level, a trend, a cosine, a sine and their period. */
    private static final int PARAMETERS = 5;

    private static final double CHI_SQUARE_95 = 3.84;

    /** So much of a cycle, and so many times, must be seen twice. */
    private static final double LEAST_CYCLES = 1.0 / 3;

    private static final int FEWEST_TIMES = 3;
    /** The smaller of the two passes has this share of the other's size. */
    private static final double LEAST_SIZE = 0.15;

    /**
     * By the profile likelihood of a wave on a trend; empty if that sets no bounds. The courses share their samples and so
     * their errors, and count as one.
     */
    public Optional<Period> periodNear(double guess, List<double[]> courses) {
        double[] ones = new double[times.length];
        Arrays.fill(ones, 1);
        Orthonormal trend = Orthonormal.of(times.length, List.of(ones, times));
        double[] periods = IntStream.rangeClosed(-STEPS, STEPS)
                .mapToDouble(k -> guess * Math.pow(REACH, (double) k / STEPS))
                .toArray();
        double total = 0;
        for (double[] course : courses) {
            double[] left = course.clone();
            trend.removeFrom(left);
            total += dot(left, left);
        }
        double[] squares = new double[periods.length];
        int best = STEPS;
        for (int k = 0; k < periods.length; k++) {
            Waves waves = new Waves(periods[k], times, ones, trend);
            squares[k] = total;
            for (double[] course : courses) {
                squares[k] -= waves.fit(course).explained();
            }
        }
        for (int k = 0; k < periods.length; k++) {
            best = squares[k] < squares[best] ? k : best;
        }
        double limit = squares[best] * Math.exp(CHI_SQUARE_95 / (times.length - PARAMETERS));
        int low = best;
        int high = best;
        while (low >= 0 && squares[low] <= limit) {
            low--;
        }
        while (high < periods.length && squares[high] <= limit) {
            high++;
        }
        return times.length > PARAMETERS && low >= 0 && low < high && high < periods.length
                ? Optional.of(new Period(periods[best], periods[low], periods[high]))
                : Optional.empty();
    }

    /**
     * The correlation of the courses with themselves a period later, wherever the samples are close enough to show a wave;
     * 0 if too little is seen twice.
     */
    public double correlation(List<double[]> courses, double period) {
        List<int[]> pairs = new ArrayList<>();
        for (int t = 0; t < times.length && times[t] + period <= times[times.length - 1]; t++) {
            int after = Ranks.countBelow(times, times[t] + period);
            if (times[after] - times[after - 1] < period / 2) {
                pairs.add(new int[] {t, after});
            }
        }
        int n = pairs.size();
        if (n < FEWEST_TIMES || times[times.length - 1] - times[0] < (1 + LEAST_CYCLES) * period) {
            return 0;
        }
        double first = 0;
        double second = 0;
        double common = 0;
        double[] early = new double[n];
        double[] late = new double[n];
        for (double[] x : courses) {
            for (int i = 0; i < n; i++) {
                int t = pairs.get(i)[0];
                int after = pairs.get(i)[1];
                double back = (times[after] - times[t] - period) / (times[after] - times[after - 1]);
                early[i] = x[t];
                late[i] = x[after] + back * (x[after - 1] - x[after]);
            }
            first += covariation(early, early);
            second += covariation(late, late);
            common += covariation(early, late);
        }
        return Math.min(first, second) > LEAST_SIZE * LEAST_SIZE * Math.max(first, second)
                ? common / Math.sqrt(first * second)
                : 0;
    }

    private static double covariation(double[] x, double[] y) {
        double sumX = 0;
        double sumY = 0;
        for (int i = 0; i < x.length; i++) {
            sumX += x[i];
            sumY += y[i];
        }
        return dot(x, y) - sumX * sumY / x.length;
    }
}
