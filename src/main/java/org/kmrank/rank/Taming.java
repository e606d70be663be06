package org.kmrank.rank;

import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.stats.Median;

/**
 * Keeps single wild cells from deciding a rank: each cell is pulled to within three robust deviations of the median of
 * itself and its observed neighbours. Steps, and values on which replicates agree, stay as they are.
 */
final class Taming {
    private static final double DEVIATIONS = 3;
    /** The median of |x - y| for two standard normal values. */
    private static final double MEDIAN_DIFFERENCE = 0.9539;
    /** The robust deviation is at least this share of the ordinary one, as a gene of mostly equal values has none. */
    private static final double LEAST_SPREAD = 0.1;

    private Taming() {}

    /** The tamed genes, centred. */
    static TimeCourse apply(TimeCourse course, Workers workers) {
        int width = course.sampleCount();
        double[] values = course.values().clone();
        workers.forEachIndex(course.geneCount(), gene -> tameObserved(values, gene * width, width));
        return course.withValues(values);
    }

    private static void tameObserved(double[] values, int from, int width) {
        double[] seen = new double[width];
        int count = 0;
        for (int cell = from; cell < from + width; cell++) {
            if (!Double.isNaN(values[cell])) {
                seen[count++] = values[cell];
            }
        }
        double[] tamed = new double[count];
        tame(seen, count, tamed);
        for (int cell = from, i = 0; cell < from + width; cell++) {
            if (!Double.isNaN(values[cell])) {
                values[cell] = tamed[i++];
            }
        }
    }

    private static void tame(double[] x, int count, double[] out) {
        double squares = centre(x, count);
        double farthest = 0;
        for (int i = 0; i < count; i++) {
            int middle = Math.clamp(i, 1, count - 2);
            out[i] = median(x[middle - 1], x[middle], x[middle + 1]);
            farthest = Math.max(farthest, Math.abs(x[i] - out[i]));
        }
        double limit = Math.max(limit(x, count, farthest), DEVIATIONS * LEAST_SPREAD * Math.sqrt(squares / count));
        for (int i = 0; i < count; i++) {
            out[i] = Math.min(Math.max(x[i], out[i] - limit), out[i] + limit);
        }
        centre(out, count);
    }

    /** Three robust deviations; or infinity, without a median, if most steps show that they reach the farthest cell. */
    private static double limit(double[] x, int count, double farthest) {
        double[] limits = new double[count - 1];
        int reaching = 0;
        for (int i = 1; i < count; i++) {
            limits[i - 1] = Math.abs(x[i] - x[i - 1]) * (DEVIATIONS / MEDIAN_DIFFERENCE);
            reaching += limits[i - 1] >= farthest ? 1 : 0;
        }
        if (2 * reaching > limits.length) {
            return Double.POSITIVE_INFINITY;
        }
        return Median.of(limits);
    }

    /** Returns the sum of squares that is left. */
    private static double centre(double[] x, int count) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += x[i];
        }
        double mean = sum / count;
        double squares = 0;
        for (int i = 0; i < count; i++) {
            x[i] -= mean;
            squares += x[i] * x[i];
        }
        return squares;
    }

    private static double median(double a, double b, double c) {
        return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    }
}
