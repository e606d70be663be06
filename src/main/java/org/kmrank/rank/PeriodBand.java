package org.kmrank.rank;

import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeGrid;
import org.kmrank.rhythm.Frequencies;

/** The periods of the one rhythm that a user asks about, in the unit of the times. */
public record PeriodBand(double low, double high) {
    public PeriodBand {
        if (!(low > 0 && low <= high && Double.isFinite(high))) {
            throw new InputException("--period needs 0 < LOW <= HIGH, not " + low + ".." + high + ".");
        }
    }

    /** Reads {@code LOW..HIGH}, or one period. */
    public static PeriodBand parse(String text) {
        int dots = text.indexOf("..");
        try {
            return dots < 0
                    ? new PeriodBand(Double.parseDouble(text), Double.parseDouble(text))
                    : new PeriodBand(
                            Double.parseDouble(text.substring(0, dots)), Double.parseDouble(text.substring(dots + 2)));
        } catch (NumberFormatException problem) {
            throw new InputException("--period takes two numbers such as 20..28, not '" + text + "'.", problem);
        }
    }

    /** Refuses times that can't show such a rhythm. */
    public void check(Sampling sampling) {
        double step = TimeGrid.of(sampling).step();
        double span = sampling.time(sampling.timeCount() - 1) - sampling.time(0);
        if (low > 2 * span) {
            throw new InputException(
                    "--period %s is over twice as long as the series, %s; give it in the unit of the times."
                            .formatted(this, (float) span));
        }
        if (high < 2 * step * (1 - 1e-9)) {
            throw new InputException("--period %s is shorter than two steps of %s, so these times can't show it."
                    .formatted(this, (float) step));
        }
    }

    public Frequencies frequencies() {
        return new Frequencies(1 / high, 1 / low);
    }

    @Override
    public String toString() {
        return low + ".." + high;
    }
}
