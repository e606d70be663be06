package org.kmrank.curves;

/**
 * What one gene does, as read off its fitted curve, in the units of the values and the times. The curve is a posterior
 * mean, which has already given up what chance added to it, so its largest departure needs no correction for being picked.
 *
 * @param change the largest departure from the baseline, with its sign
 * @param amplitude half the curve's range or, where a period was asked for, that of the gene's rhythm
 * @param peakTime when the curve is highest, and for a rhythm its first peak; NaN if it is flat or goes down
 */
public record Effect(
        double change, double changeSe, double changeTime, Response shape, double amplitude, double peakTime) {
    public static final Effect NONE =
            new Effect(Double.NaN, Double.NaN, Double.NaN, Response.UNKNOWN, Double.NaN, Double.NaN);

    /** A change within so many standard errors is none, unless a test has called the gene. */
    private static final double CLEAR = 2;

    public static Effect of(Departures departures, int gene, boolean isCalled) {
        double[] course = departures.of(gene);
        double[] times = departures.times();
        int high = 0;
        int low = 0;
        for (int t = 1; t < course.length; t++) {
            high = course[t] > course[high] ? t : high;
            low = course[t] < course[low] ? t : low;
        }
        int furthest = course[high] >= -course[low] ? high : low;
        double change = course[furthest];
        double se = departures.seIfResponding(gene, furthest);
        double range = course[high] - course[low];
        if (Math.abs(change) <= (isCalled ? 0 : CLEAR * se)) {
            return new Effect(change, se, times[furthest], Response.FLAT, range / 2, Double.NaN);
        }
        // By a third of the range, as rhythms fade. Each cycle has two turns, and the ends may hide three.
        int turns = turns(course, range / 3);
        double firstPeak = turns < 2 ? Double.NaN : departures.sinusoids().firstPeak(course, (turns + 3) / 2.0);
        Response shape =
                Double.isNaN(firstPeak) ? shape(course, change, se, course[high + low - furthest]) : Response.RHYTHMIC;
        double peakTime =
                switch (shape) {
                    case RHYTHMIC -> firstPeak;
                    case DOWN, TRANSIENT_DOWN -> Double.NaN;
                    default -> course[high] > Math.abs(change) / 2 ? times[high] : Double.NaN;
                };
        return new Effect(change, se, times[furthest], shape, range / 2, peakTime);
    }

    /** A further move counts if it is over half of the largest, by more than the error of that. */
    private static Response shape(double[] course, double change, double se, double otherExtreme) {
        double move = Math.abs(change) / 2 + se;
        if (-otherExtreme * Math.signum(change) > move || turns(course, move) > 1) {
            return Response.COMPLEX;
        }
        if (course[course.length - 1] / change < 0.5) {
            return change > 0 ? Response.TRANSIENT_UP : Response.TRANSIENT_DOWN;
        }
        return change > 0 ? Response.UP : Response.DOWN;
    }

    /** The peaks and troughs that are reached and left by more than this swing. */
    private static int turns(double[] course, double swing) {
        int legs = 0;
        int direction = 0;
        double high = course[0];
        double low = course[0];
        for (double value : course) {
            high = Math.max(high, value);
            low = Math.min(low, value);
            if (high - low > swing) {
                legs++;
                direction = value == high ? 1 : -1;
            }
            // The next turn is measured from the furthest point of this leg.
            if (direction != 0 && value == (direction > 0 ? high : low)) {
                high = value;
                low = value;
            }
        }
        return Math.max(0, legs - 1);
    }

    public Effect withAmplitude(double other) {
        return new Effect(change, changeSe, changeTime, shape, other, peakTime);
    }
}
