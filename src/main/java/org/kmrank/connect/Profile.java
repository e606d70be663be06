package org.kmrank.connect;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.kmrank.connect.ConnectSettings.Scaling;
import org.kmrank.data.GeneScales;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Series;
import org.kmrank.data.Tasks;
import org.kmrank.data.TimeCourse;
import org.kmrank.stats.Winsorising;

/**
 * A gene of one series, as it is fitted.
 *
 * @param values one for each sample, NaN where the cell is missing or the gene was set aside; never written to
 * @param outliers by sample, how far each winsorised cell lay from its present value, on the scale of the values
 */
public record Profile(String gene, double[] values, SortedMap<Integer, Double> outliers) {
    /** How many outliers were winsorised. */
    public int tamedCells() {
        return outliers.size();
    }

    static List<Profile> of(Series series, int[] rows, Scaling scaling, Tasks tasks) {
        GroupLevels levels = new GroupLevels(series.course().sampling());
        Profile[] genes = new Profile[rows.length];
        tasks.forEachIndex(rows.length, i -> genes[i] = of(series, rows[i], levels, scaling));
        return List.of(genes);
    }

    private static Profile of(Series series, int row, GroupLevels levels, Scaling scaling) {
        TimeCourse course = series.course().select(new int[] {row});
        String gene = course.genes().getFirst();
        double[] values = course.row(0);
        if (series.statuses().get(row) != GeneStatus.OK) {
            Arrays.fill(values, Double.NaN);
            return new Profile(gene, values, Collections.emptySortedMap());
        }
        levels.remove(values);
        if (scaling == Scaling.NONE) {
            return new Profile(gene, values, Collections.emptySortedMap());
        }
        double[] measured = values.clone();
        SortedMap<Integer, Double> outliers = new TreeMap<>();
        if (scaling == Scaling.TAME_AND_STANDARDISE && Winsorising.apply(values, course.sampling()::timeIndex) > 0) {
            IntStream.range(0, values.length)
                    .filter(s -> Math.abs(measured[s] - values[s]) > 0)
                    .forEach(s -> outliers.put(s, measured[s] - values[s]));
            // An outlier has shifted the level of its group.
            levels.remove(values);
        }
        TimeCourse cleaned = course.withValues(values);
        GeneScales scales = GeneScales.of(cleaned);
        outliers.replaceAll((_, excess) -> excess / scales.deviation()[0]);
        return new Profile(gene, scales.standardise(cleaned).values(), outliers);
    }

    boolean isSetAside() {
        return Double.isNaN(meanSquare());
    }

    /** Over the observed cells; NaN if there is none. */
    double meanSquare() {
        double sum = 0;
        int count = 0;
        for (double value : values) {
            if (!Double.isNaN(value)) {
                sum += value * value;
                count++;
            }
        }
        return sum / count;
    }

    /** The values scaled to a mean square of 1. */
    double[] normalised() {
        double factor = 1 / Math.sqrt(meanSquare());
        double[] scaled = new double[values.length];
        Arrays.setAll(scaled, s -> factor * values[s]);
        return scaled;
    }
}
