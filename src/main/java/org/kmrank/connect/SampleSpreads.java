package org.kmrank.connect;

import java.util.Arrays;
import java.util.List;
import org.kmrank.data.GeneScales;
import org.kmrank.data.Sampling;
import org.kmrank.data.Tasks;
import org.kmrank.data.TimeCourse;

/**
 * How far the genes stray from their means in each sample. Where they stray far, both genes of a pair do, and their
 * chance ratio there looks like a change of link. So a null must stray as far in the same samples.
 */
final class SampleSpreads {
    /** Even spreads count for so many genes, which keeps a few genes from passing their own noise off as the samples'. */
    private static final int PRIOR_GENES = 10;

    private SampleSpreads() {}

    /** The root mean square of the standardised genes in each sample. */
    static double[] of(List<Profile> genes, Sampling sampling, Tasks tasks) {
        TimeCourse course = new TimeCourse(
                genes.stream().map(Profile::gene).toList(),
                sampling,
                Rows.join(genes.stream().map(Profile::values).toList()));
        double[] cells = GeneScales.of(course, tasks).standardise(course, tasks).values();
        int width = sampling.sampleCount();
        double[] squares = new double[width];
        int[] counts = new int[width];
        for (int row = 0; row < cells.length; row += width) {
            for (int s = 0; s < width; s++) {
                if (!Double.isNaN(cells[row + s])) {
                    squares[s] += cells[row + s] * cells[row + s];
                    counts[s]++;
                }
            }
        }
        double[] spreads = new double[width];
        Arrays.setAll(spreads, s -> Math.sqrt((squares[s] + PRIOR_GENES) / (counts[s] + PRIOR_GENES)));
        return spreads;
    }
}
