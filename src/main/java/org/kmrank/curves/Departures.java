package org.kmrank.curves;

import java.util.Arrays;

/** Fitted curves as departures from a baseline: a gene's own course from its first time, a difference from 0. */
public final class Departures {
    private final GeneCurves curves;
    private final double[] times;
    private final boolean isFromFirst;
    private final Sinusoids sinusoids;

    private Departures(GeneCurves curves, double[] times, boolean isFromFirst, Sinusoids sinusoids) {
        this.curves = curves;
        this.times = times;
        this.isFromFirst = isFromFirst;
        this.sinusoids = sinusoids;
    }

    /** Takes the time of each point. */
    public static Departures fromFirst(GeneCurves curves, double[] times) {
        return new Departures(curves, times, true, new Sinusoids(times));
    }

    /** Takes curves that are differences between two series, and the time of each point. */
    public static Departures fromZero(GeneCurves differences, double[] times) {
        return new Departures(differences, times, false, new Sinusoids(times));
    }

    /** The same for each time by itself: noisier, but not drawn towards 0 or towards a smooth shape. */
    public Departures unsmoothed(Unsmoothed source, int[] genes) {
        return new Departures(source.of(genes), times, isFromFirst, sinusoids);
    }

    public double[] times() {
        return times;
    }

    Sinusoids sinusoids() {
        return sinusoids;
    }

    public double[] of(int gene) {
        double[] course = new double[times.length];
        curves.copyCourse(gene, course);
        for (int t = course.length - 1; isFromFirst && t >= 0; t--) {
            course[t] -= course[0];
        }
        return course;
    }

    public double value(int gene, int t) {
        return curves.value(gene, t) - (isFromFirst ? curves.value(gene, 0) : 0);
    }

    public double se(int gene, int t) {
        return isFromFirst ? curves.seOfChange(gene, t) : curves.se(gene, t);
    }

    double freedom(int gene) {
        return curves.freedom(gene);
    }

    /** The first point that can depart. */
    int firstFree() {
        return isFromFirst ? 1 : 0;
    }

    /** The curve for comparing shapes. A gene's own is taken about its mean, as its first time is no surer than another. */
    public double[] outline(int gene) {
        return isFromFirst ? Sinusoids.centred(of(gene)) : of(gene);
    }

    /** Summed over its points, by their median, so that a time without a value does not decide it. */
    public double varianceOfOutline(int gene) {
        return (times.length - firstFree()) * curves.usualVariance(gene);
    }

    /** When a course of such departures first gets half as far as it ever does; for a rhythm, its first peak. */
    public double timing(double[] course) {
        double peak = sinusoids.firstPeak(course, Double.POSITIVE_INFINITY);
        if (!Double.isNaN(peak)) {
            return peak;
        }
        double[] sizes = Arrays.stream(course).map(Math::abs).toArray();
        double half = Arrays.stream(sizes).max().orElseThrow() / 2;
        int t = 0;
        while (sizes[t] < half) {
            t++;
        }
        return t == 0 ? times[0] : times[t] - (times[t] - times[t - 1]) * (sizes[t] - half) / (sizes[t] - sizes[t - 1]);
    }

    /**
     * The root mean square error of a departure, were the gene known to respond. A faint responder is drawn towards 0 with
     * the null genes, and its plain error would say that it is surely there. Null components add nothing to the
     * departure's first two moments, so those of a responder are these over the chance that the gene is one.
     */
    double seIfResponding(int gene, int t) {
        double square = value(gene, t) * value(gene, t);
        double se = se(gene, t);
        double variance = se * se;
        double oddsOfNull = Math.exp(-curves.evidence().logOdds()[gene]);
        return Math.sqrt(variance + oddsOfNull * Math.max(0, variance - square));
    }
}
