package org.kmrank.cluster;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.curves.Departures;
import org.kmrank.curves.Unsmoothed;
import org.kmrank.data.Tasks;

/**
 * The curves of one series, or its differences from another.
 *
 * @param outlines what shapes are compared by. Smoothing would bend faint genes more than strong ones, and so part them
 * @param places for each row of the input, its gene among the departures; -1 if it has none, and is taken as flat
 */
public record Panel(String series, Departures departures, Unsmoothed outlines, int[] places) {
    /** Of some rows: each one's outline, and the sum of its points' variances. */
    private record Outlines(double[] values, double[] variances, int points) {}

    /** For each of these rows, its outlines in all panels, side by side. */
    static IntFunction<Pattern> patterns(List<Panel> panels, int[] rows, Tasks tasks) {
        Outlines[] all = new Outlines[panels.size()];
        tasks.run(all.length, i -> all[i] = panels.get(i).outlinesOf(rows, tasks));
        int points = Stream.of(all).mapToInt(Outlines::points).sum();
        return i -> {
            double[] joined = new double[points];
            double variance = 0;
            int start = 0;
            for (Outlines own : all) {
                System.arraycopy(own.values, i * own.points, joined, start, own.points);
                variance += own.variances[i];
                start += own.points;
            }
            return Pattern.of(joined, variance);
        };
    }

    private Outlines outlinesOf(int[] rows, Tasks tasks) {
        int points = departures.times().length;
        Outlines out = new Outlines(new double[rows.length * points], new double[rows.length], points);
        int[] known = IntStream.range(0, rows.length)
                .filter(i -> places[rows[i]] >= 0)
                .toArray();
        if (known.length > 0) {
            Departures own = departures.unsmoothed(
                    outlines, IntStream.of(known).map(i -> places[rows[i]]).toArray());
            tasks.forEachIndex(known.length, k -> {
                System.arraycopy(own.outline(k), 0, out.values, known[k] * points, points);
                out.variances[known[k]] = own.varianceOfOutline(k);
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
