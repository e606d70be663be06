package org.kmrank.cluster;

import java.util.List;

/**
 * Genes whose fitted curves have one shape and direction, whatever their size.
 *
 * @param genes how many
 * @param courses one for each series
 */
public record Cluster(int genes, List<Course> courses) {
    /** The mean and the standard deviation of the genes' departures from their baseline, in the unit of the values. */
    public record Course(String series, double[] times, double[] mean, double[] sd) {}
}
