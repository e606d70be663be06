package org.kmrank.stats;

import java.util.function.DoublePredicate;

/** Unlike a root finder, it needs no change of sign: the answer may be either end. */
public final class Bisection {
    private static final int HALVINGS = 50;

    private Bisection() {}

    /** Where a condition that holds at first stops holding. */
    public static double lastWhere(DoublePredicate holds, double from, double to) {
        double low = from;
        double high = to;
        for (int halving = 0; halving < HALVINGS; halving++) {
            double middle = (low + high) / 2;
            if (holds.test(middle)) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return (low + high) / 2;
    }
}
