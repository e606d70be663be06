package org.kmrank.bench;

import java.util.function.LongSupplier;
import java.util.stream.DoubleStream;
import org.kmrank.stats.Median;

/**
 * Takes every time that {@code kmrank bench} and the check of a card report.
 *
 * @param clock in nanoseconds
 */
public record Stopwatch(LongSupplier clock) {
    public static final Stopwatch REAL = new Stopwatch(System::nanoTime);

    private static final double NANOSECOND = 1e-9;

    /** Repeats the work for at least so many seconds, and at least once, and returns the seconds that it takes. */
    public double round(Runnable work, double seconds) {
        long start = clock.getAsLong();
        long runs = 0;
        double spent;
        do {
            work.run();
            runs++;
            spent = (clock.getAsLong() - start) * NANOSECOND;
        } while (spent < seconds);
        return spent / runs;
    }

    /** The median of some rounds, for work that is already warm. */
    public double median(Runnable work, int rounds, double seconds) {
        return Median.of(
                DoubleStream.generate(() -> round(work, seconds)).limit(rounds).toArray());
    }
}
