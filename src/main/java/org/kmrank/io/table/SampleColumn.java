package org.kmrank.io.table;

/**
 * A table's column of measurements.
 *
 * @param name the header, made unique if it is repeated
 * @param title what a GEO series matrix calls the sample, or empty
 */
public record SampleColumn(int index, String header, String name, String title) {}
