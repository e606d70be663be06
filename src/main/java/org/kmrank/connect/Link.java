package org.kmrank.connect;

import java.util.Arrays;
import org.kmrank.data.Sampling;

/**
 * The regression of a target on a source in one series. The numbers are NaN if the two share too few samples.
 *
 * @param series empty if the input has one unnamed series
 * @param statistic twice the log-likelihood ratio against a constant link
 */
public record Link(String series, Sampling sampling, Profile source, Profile target, double drift, double statistic) {
    public boolean isFitted() {
        return !Double.isNaN(statistic);
    }

    /** Whether the link shows no change at all, so that its p is 1. */
    boolean isConstant() {
        return statistic == 0;
    }

    /** Smooths anew at each call, so that a long list of links stays small. */
    public Trajectory trajectory() {
        if (!isFitted()) {
            double[] unknown = new double[sampling.timeCount()];
            Arrays.fill(unknown, Double.NaN);
            return new Trajectory(sampling.times(), unknown, unknown.clone());
        }
        return new Regression(Timeline.of(sampling), source.values(), target.values()).smooth(drift);
    }
}
