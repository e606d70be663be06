package org.kmrank.stats;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Unit vectors of which no two share an axis, as the levels of a factor. One array holds them all, however many they are.
 *
 * @param classes for each axis, the vector that it is in, or -1
 */
public record Disjoint(int[] classes, double[] values, int count) {
    public static final Disjoint NONE = new Disjoint(new int[0], new double[0], 0);

    /** The parts of a column in each of so many classes. A class in which it is 0 gives none. */
    public static Disjoint of(double[] column, int[] classes, int count) {
        double[] squares = new double[count];
        for (int i = 0; i < classes.length; i++) {
            if (classes[i] >= 0) {
                squares[classes[i]] += column[i] * column[i];
            }
        }
        int[] numbers = new int[count];
        int rank = 0;
        for (int c = 0; c < count; c++) {
            numbers[c] = squares[c] > 0 ? rank++ : -1;
        }
        int[] kept = Arrays.stream(classes).map(c -> c < 0 ? -1 : numbers[c]).toArray();
        double[] values = new double[classes.length];
        Arrays.setAll(values, i -> kept[i] < 0 ? 0 : column[i] / Math.sqrt(squares[classes[i]]));
        return rank == 0 ? NONE : new Disjoint(kept, values, rank);
    }

    void removeFrom(double[] x) {
        // The first part is that of the axes in no class, which is 0.
        double[] parts = new double[1 + count];
        for (int i = 0; i < classes.length; i++) {
            parts[1 + classes[i]] += values[i] * x[i];
        }
        for (int i = 0; i < classes.length; i++) {
            x[i] -= parts[1 + classes[i]] * values[i];
        }
    }

    double squaresWithin(double[] column, int[] axes) {
        Map<Integer, Double> parts = new HashMap<>();
        for (int i : count == 0 ? new int[0] : axes) {
            parts.merge(classes[i], values[i] * column[i], Double::sum);
        }
        return parts.values().stream().mapToDouble(part -> part * part).sum();
    }
}
