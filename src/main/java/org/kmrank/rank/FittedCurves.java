package org.kmrank.rank;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kmrank.cluster.Panel;
import org.kmrank.curves.Departures;
import org.kmrank.curves.GeneCurves;
import org.kmrank.data.Series;

/**
 * The course of each gene of one series at the sampled times, without its noise, its wild cells and the levels of its
 * subjects and batches. Figures are in the unit of the values, and NaN for a gene that was set aside.
 */
public final class FittedCurves {
    private final Series series;
    private final @Nullable GeneCurves curves;
    private final @Nullable Departures departures;
    /** For each row of the input, its place among the usable genes, or -1. */
    private final int[] places;

    FittedCurves(Series series, @Nullable GeneCurves curves) {
        this.series = series;
        this.curves = curves;
        places = series.usablePlaces();
        departures = curves == null
                ? null
                : Departures.fromFirst(curves, series.course().sampling().times());
    }

    /** Of the usable genes; null if the series is too long for curves. */
    @Nullable
    Departures departures() {
        return departures;
    }

    /** The same for clustering. */
    Stream<Panel> panel() {
        return Stream.ofNullable(departures).map(own -> new Panel(series.name(), own, places));
    }

    public Series series() {
        return series;
    }

    /** The curve of a row of the input. */
    public double[] fitted(int gene) {
        return overTimes(t -> fitted(gene, t));
    }

    /** The same at one time's index. */
    public double fitted(int gene, int t) {
        return curves == null || places[gene] < 0 ? Double.NaN : curves.value(places[gene], t);
    }

    /** The standard errors of a curve. */
    public double[] se(int gene) {
        return overTimes(t -> se(gene, t));
    }

    /** The same at one time's index. */
    public double se(int gene, int t) {
        return curves == null || places[gene] < 0 ? Double.NaN : curves.se(places[gene], t);
    }

    private double[] overTimes(IntToDoubleFunction figure) {
        double[] figures = new double[series.course().timeCount()];
        Arrays.setAll(figures, figure);
        return figures;
    }
}
