package org.kmrank.rank;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.kmrank.curves.GeneCurves;
import org.kmrank.data.Series;

/**
 * The course of each gene of one series at the sampled times, without its noise, its wild cells and the levels of its
 * subjects and batches. Figures are in the unit of the values, and NaN for a gene that was set aside.
 */
public final class FittedCurves {
    private final Series series;
    private final @Nullable GeneCurves curves;
    /** For each row of the input, its place among the usable genes, or -1. */
    private final int[] places;

    FittedCurves(Series series, @Nullable GeneCurves curves) {
        this.series = series;
        this.curves = curves;
        places = series.usablePlaces();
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
