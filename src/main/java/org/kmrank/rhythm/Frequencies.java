package org.kmrank.rhythm;

import java.util.List;
import java.util.stream.IntStream;

/** A range of frequencies, in cycles per unit of time. */
public record Frequencies(double low, double high) {
    /** A series shows a rhythm coming back if it spans so many cycles. */
    private static final double CYCLES_TO_RETURN = 1.5;

    double middlePeriod() {
        return (1 / low + 1 / high) / 2;
    }

    boolean returnsWithin(double span) {
        return span * high >= CYCLES_TO_RETURN - 1e-9;
    }

    Frequencies times(double factor) {
        return new Frequencies(factor * low, factor * high);
    }

    /** In parts of equal ratio, about so wide unless that takes more than so many. */
    List<Frequencies> split(double width, int most) {
        int count = Math.clamp((long) Math.ceil((high - low) / width - 1e-9), 1, most);
        double ratio = Math.pow(high / low, 1.0 / count);
        return IntStream.range(0, count)
                .mapToObj(i -> new Frequencies(low * Math.pow(ratio, i), low * Math.pow(ratio, i + 1)))
                .toList();
    }

    /** Periods across the range and through its middle, about so far apart in frequency unless that takes over so many. */
    double[] periods(double width, int most) {
        double middle = middlePeriod();
        double step = Math.max(width / high, Math.log(high / low) / most);
        return IntStream.rangeClosed((int) (-Math.log(high * middle) / step), (int) (-Math.log(low * middle) / step))
                .mapToDouble(k -> middle * Math.exp(k * step))
                .toArray();
    }

    /** The correlation across a gap of a course whose spectrum is flat over this range. */
    double correlation(double gap) {
        double spread = Math.PI * (high - low) * gap;
        return Math.cos(Math.PI * (low + high) * gap) * (spread == 0 ? 1 : Math.sin(spread) / spread);
    }
}
