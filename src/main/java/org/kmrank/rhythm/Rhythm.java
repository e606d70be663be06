package org.kmrank.rhythm;

/**
 * The wave that fits one gene in one series, with standard errors. All are NaN where the gene's cells can't tell it.
 *
 * @param phase the time of a peak, from 0 up to the period
 * @param amplitude half the way from trough to peak, in the unit of the values
 */
public record Rhythm(double period, double phase, double phaseSe, double amplitude, double amplitudeSe) {
    public static final Rhythm UNKNOWN = new Rhythm(Double.NaN, Double.NaN, Double.NaN, Double.NaN, Double.NaN);
}
