package org.kmrank.curves;

/** Fitted curves as departures from a baseline: a gene's own course from its first time, a difference from 0. */
public final class Departures {
    private final GeneCurves curves;
    private final double[] times;
    private final boolean isFromFirst;
    private final Sinusoids sinusoids;

    private Departures(GeneCurves curves, double[] times, boolean isFromFirst) {
        this.curves = curves;
        this.times = times;
        this.isFromFirst = isFromFirst;
        sinusoids = new Sinusoids(times);
    }

    /** Takes the time of each point. */
    public static Departures fromFirst(GeneCurves curves, double[] times) {
        return new Departures(curves, times, true);
    }

    /** Takes curves that are differences between two series, and the time of each point. */
    public static Departures fromZero(GeneCurves differences, double[] times) {
        return new Departures(differences, times, false);
    }

    public double[] times() {
        return times;
    }

    Sinusoids sinusoids() {
        return sinusoids;
    }

    public double[] of(int gene) {
        double[] course = new double[times.length];
        for (int t = 0; t < course.length; t++) {
            course[t] = value(gene, t);
        }
        return course;
    }

    public double value(int gene, int t) {
        return curves.value(gene, t) - (isFromFirst ? curves.value(gene, 0) : 0);
    }

    public double se(int gene, int t) {
        return isFromFirst ? curves.seOfChange(gene, t) : curves.se(gene, t);
    }

    /**
     * The root mean square error of a departure, were the gene known to respond. A faint responder is drawn towards 0 with
     * the null genes, and its plain error would say that it is surely there. Null components add nothing to the
     * departure's first two moments, so those of a responder are these over the chance that the gene is one.
     */
    double seIfResponding(int gene, int t) {
        double square = Math.pow(value(gene, t), 2);
        double variance = Math.pow(se(gene, t), 2);
        double oddsOfNull = Math.exp(-curves.evidence().logOdds()[gene]);
        return Math.sqrt(variance + oddsOfNull * Math.max(0, variance - square));
    }
}
