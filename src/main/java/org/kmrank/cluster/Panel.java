package org.kmrank.cluster;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.kmrank.curves.Departures;
import org.kmrank.curves.Unsmoothed;
import org.kmrank.data.Tasks;

/** The curves of one series, or its differences from another. */
public final class Panel {
    /**
     * What shapes are compared by. Smoothing would bend faint genes more than strong ones, and so part them.
     *
     * @param places for each row of the input, its place among these, or -1
     * @param variances the sum of each one's points'
     */
    private record Outlines(int[] places, double[] values, double[] variances) {}

    final Departures departures;
    private final String series;
    private final int[] places;
    /** Gives those of at least these rows. */
    private final Function<int[], Outlines> outlines;

    /**
     * Outlines are worked out for the genes that are called. But one panel of many makes them for all genes at once, as
     * it would otherwise hold its table while the others are worked on.
     *
     * @param places for each row of the input, its gene among the departures; -1 if it has none, and is taken as flat
     */
    public Panel(
            String series, Departures departures, Unsmoothed source, int[] places, boolean isOneOfMany, Tasks tasks) {
        this.series = series;
        this.departures = departures;
        this.places = places;
        if (isOneOfMany) {
            Outlines all = outlinesOf(IntStream.range(0, places.length).toArray(), source, tasks);
            outlines = _ -> all;
        } else {
            outlines = rows -> outlinesOf(rows, source, tasks);
        }
    }

    /** For any of these rows, its outlines in all panels, side by side. */
    static IntFunction<Pattern> patterns(List<Panel> panels, int[] rows) {
        List<Outlines> all =
                panels.stream().map(panel -> panel.outlines.apply(rows)).toList();
        int[] points = panels.stream()
                .mapToInt(panel -> panel.departures.times().length)
                .toArray();
        int total = IntStream.of(points).sum();
        return row -> {
            double[] joined = new double[total];
            double variance = 0;
            for (int i = 0, start = 0; i < points.length; start += points[i++]) {
                Outlines own = all.get(i);
                int place = own.places[row];
                if (place >= 0) {
                    System.arraycopy(own.values, place * points[i], joined, start, points[i]);
                    variance += own.variances[place];
                }
            }
            return Pattern.of(joined, variance);
        };
    }

    private Outlines outlinesOf(int[] rows, Unsmoothed source, Tasks tasks) {
        int points = departures.times().length;
        int[] known = IntStream.of(rows).filter(row -> places[row] >= 0).toArray();
        Outlines out =
                new Outlines(new int[places.length], new double[known.length * points], new double[known.length]);
        Arrays.fill(out.places, -1);
        if (known.length > 0) {
            Departures own = departures.unsmoothed(
                    source, IntStream.of(known).map(row -> places[row]).toArray());
            tasks.forEachIndex(known.length, i -> {
                out.places[known[i]] = i;
                System.arraycopy(own.outline(i), 0, out.values, i * points, points);
                out.variances[i] = own.varianceOfOutline(i);
            });
        }
        return out;
    }

    /** Of those of these rows that have a curve; NaN where they are too few. */
    Cluster.Course course(int[] rows) {
        double[] times = departures.times();
        int[] genes = Arrays.stream(rows)
                .map(row -> places[row])
                .filter(gene -> gene >= 0)
                .toArray();
        double[] mean = new double[times.length];
        double[] sd = new double[times.length];
        for (int gene : genes) {
            double[] course = departures.of(gene);
            for (int t = 0; t < times.length; t++) {
                mean[t] += course[t];
                sd[t] += course[t] * course[t];
            }
        }
        for (int t = 0; t < times.length; t++) {
            mean[t] /= genes.length;
            sd[t] = Math.sqrt(Math.max(0, sd[t] - genes.length * mean[t] * mean[t]) / (genes.length - 1));
        }
        return new Cluster.Course(series, times, mean, sd);
    }
}
