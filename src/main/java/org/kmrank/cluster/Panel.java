package org.kmrank.cluster;

import java.util.Arrays;
import java.util.List;
import org.kmrank.curves.Departures;

/**
 * The curves of one series, or its differences from another.
 *
 * @param places for each row of the input, its gene among the departures; -1 if it has none, and is taken as flat
 */
public record Panel(String series, Departures departures, int[] places) {
    /** A row's curves in all panels, side by side. */
    static Pattern pattern(List<Panel> panels, int row) {
        int points = 0;
        for (Panel panel : panels) {
            points += panel.departures.times().length;
        }
        double[] joined = new double[points];
        double variance = 0;
        int start = 0;
        for (Panel panel : panels) {
            int gene = panel.places[row];
            int length = panel.departures.times().length;
            if (gene >= 0) {
                System.arraycopy(panel.departures.outline(gene), 0, joined, start, length);
                variance += panel.departures.varianceOfOutline(gene);
            }
            start += length;
        }
        return Pattern.of(joined, variance);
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
