package org.kmrank.quality;

import org.kmrank.data.Sample;

/**
 * One sample of one series. A baseline that series share has a check in each.
 *
 * @param weight how much it counted in the analysis: 1 for an ordinary sample, NaN for one that took no part
 * @param flag {@link #OK}, or what is wrong
 * @param depth its library's size relative to the others; NaN unless the values are counts
 * @param correlation the mean of those with its replicates or, if it has none, with the times beside it
 */
public record SampleCheck(Sample sample, double weight, String flag, double depth, double correlation) {
    public static final String OK = "ok";

    public boolean isOk() {
        return flag.equals(OK);
    }
}
