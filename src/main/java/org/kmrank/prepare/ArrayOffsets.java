package org.kmrank.prepare;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.kmrank.data.GeneScales;
import org.kmrank.data.TimeCourse;
import org.kmrank.stats.Median;
import org.kmrank.stats.Subsample;

/**
 * Arrays that were not normalised shift all genes alike, which looks like a regulator that the whole genome follows. A
 * response of most genes in one direction moves the median too, but then the other genes get worse by taking it off.
 */
public final class ArrayOffsets {
    /** A panel of chosen genes may well respond as one. */
    private static final int FEWEST_GENES = 500;
    /** So many genes, evenly spread over the table, tell the offsets. */
    private static final int ENOUGH_GENES = 3000;
    /** The share of genes whose variance must fall. It is a half by chance. */
    private static final double IMPROVED = 0.7;

    private ArrayOffsets() {}

    /** The genes less each sample's median, if nearly all genes share those medians. */
    public static Optional<TimeCourse> remove(TimeCourse course) {
        int n = course.geneCount();
        if (n < FEWEST_GENES) {
            return Optional.empty();
        }
        TimeCourse some = course.select(Subsample.spread(n, ENOUGH_GENES));
        TimeCourse centred = GeneScales.of(some).centre(some);
        int S = course.sampleCount();
        double[] offsets = IntStream.range(0, S)
                .mapToDouble(sample -> median(centred, sample))
                .toArray();
        long improved = IntStream.range(0, centred.geneCount())
                .filter(gene -> improves(centred.row(gene), offsets))
                .count();
        if (improved < IMPROVED * centred.geneCount()) {
            return Optional.empty();
        }
        double[] values = course.values().clone();
        Arrays.setAll(values, cell -> values[cell] - offsets[cell % S]);
        return Optional.of(course.withValues(values));
    }

    private static double median(TimeCourse course, int sample) {
        double[] column = new double[course.geneCount()];
        Arrays.setAll(column, gene -> course.value(gene, sample));
        double median = Median.of(column);
        return Double.isNaN(median) ? 0 : median;
    }

    private static boolean improves(double[] x, double[] offsets) {
        double change = 0;
        for (int sample = 0; sample < x.length; sample++) {
            change += Double.isNaN(x[sample]) ? 0 : offsets[sample] * (offsets[sample] - 2 * x[sample]);
        }
        return change < 0;
    }
}
