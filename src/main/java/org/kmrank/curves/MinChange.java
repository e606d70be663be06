package org.kmrank.curves;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.hipparchus.special.Beta;
import org.kmrank.data.InputException;
import org.kmrank.data.Tasks;
import org.kmrank.stats.CombinedP;

/**
 * Tests the null that a gene departs from its baseline by no more than a threshold X, at any time. Each time has the p of
 * McCarthy and Smyth (2009), for its departure d with the error s and Student's t:
 *
 * <pre>
 * p = P(t > (|d| - X) / s) + P(t > (|d| + X) / s)
 * </pre>
 *
 * Simes's rule joins the times, so a lasting change pays little for their number. The departures are unsmoothed, as those
 * of a fitted curve are drawn towards 0, which would halve the power.
 */
public final class MinChange {
    private MinChange() {}

    /** Refuses a threshold that is no size. */
    public static void check(double threshold) {
        if (!(threshold >= 0 && Double.isFinite(threshold))) {
            throw new InputException(
                    "--min-change must be a size of 0 or more, which serves both directions, not " + threshold + ".");
        }
    }

    /** Takes each gene's p against no change. That null lies within this one and allows for shared noise, so no p falls. */
    public static double[] p(
            double[] ofNoChange, Departures departures, Unsmoothed source, double threshold, Tasks tasks) {
        if (threshold == 0) {
            return ofNoChange;
        }
        Departures unsmoothed = departures.unsmoothed(
                source, IntStream.range(0, ofNoChange.length).toArray());
        return tasks.figures(ofNoChange.length, gene -> Math.max(ofNoChange[gene], p(unsmoothed, gene, threshold)));
    }

    private static double p(Departures departures, int gene, double threshold) {
        double freedom = departures.freedom(gene);
        double[] course = departures.of(gene);
        double[] p = new double[course.length];
        Arrays.fill(p, 1);
        for (int t = 0; t < p.length; t++) {
            double size = Math.abs(course[t]);
            if (size > threshold) {
                double se = departures.se(gene, t);
                p[t] = tail((size - threshold) / se, freedom) + tail((size + threshold) / se, freedom);
            }
        }
        return CombinedP.simes(Arrays.copyOfRange(p, departures.firstFree(), p.length));
    }

    /** For a positive t, without the rounding of one less the distribution. */
    private static double tail(double t, double freedom) {
        return Beta.regularizedBeta(freedom / (freedom + t * t), freedom / 2, 0.5) / 2;
    }
}
