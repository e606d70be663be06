package org.kmrank.score;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.score.Design.Factor;
import org.kmrank.stats.Median;

/**
 * Keeps single wild cells from deciding a score or a curve: each cell is winsorised to within three robust deviations of
 * the median of itself and its two neighbours in its series. Steps, and values on which replicates agree, stay as they are.
 * So does a response that lasts one sample, if it is shared: wild cells fall on all samples alike, and a response on one.
 *
 * @param shortResponses the groups in which such a response was kept
 * @param restsOn for each gene, the sample that holds most of its variance, or -1
 */
record Outliers(TimeCourse winsorised, int[] shortResponses, int[] restsOn) {
    private static final double DEVIATIONS = 3;
    /** The median of |x - y| for two standard normal values. */
    private static final double MEDIAN_DIFFERENCE = 0.9539;
    /** The robust deviation is at least this share of the ordinary one, as a gene of mostly equal values has none. */
    private static final double LEAST_SPREAD = 0.1;

    private static final int FEWEST_CELLS = 4;
    /** A shared response is in at least so many genes, which stand out one way so many times as far in all as elsewhere. */
    private static final int FEWEST_SHARING = 5;

    private static final double EXCESS = 3;
    /** A gene rests on a sample without which this share of its variance is gone. */
    private static final double MOST_VARIANCE = 0.8;

    /** Takes the values, and the same without the levels of subjects and batches. */
    static Outliers of(TimeCourse course, TimeCourse level, Design design, double[] weights, Workers workers) {
        int S = design.size();
        Factor series = design.series();
        List<int[]> ofSeries =
                IntStream.range(0, series.count()).mapToObj(series::members).toList();
        double[] deviations = Arrays.stream(weights).map(w -> 1 / Math.sqrt(w)).toArray();
        double[] cuts = new double[course.values().length];
        int[] restsOn = new int[course.geneCount()];
        workers.forEachGene(course, gene -> {
            double[] x = level.row(gene);
            ofSeries.forEach(samples -> cut(x, samples, deviations, cuts, gene * S));
            restsOn[gene] = dominantSample(x);
        });
        int[] spared = sharedResponses(cuts, design, weights);
        for (int from = 0; from < cuts.length; from += S) {
            for (int s : spared) {
                cuts[from + s] = 0;
            }
            for (int cell = from; cell < from + S; cell++) {
                cuts[cell] = course.values()[cell] - cuts[cell];
            }
        }
        int[] groups = design.groupOfSample().classes();
        return new Outliers(
                course.withValues(cuts),
                Arrays.stream(spared).map(s -> groups[s]).toArray(),
                restsOn);
    }

    /** Writes how far each cell of one series lies beyond its limit. */
    private static void cut(double[] values, int[] samples, double[] deviations, double[] cuts, int from) {
        int[] seen = new int[samples.length];
        double[] x = new double[samples.length];
        int count = 0;
        for (int s : samples) {
            seen[count] = s;
            x[count] = values[s];
            count += Double.isNaN(values[s]) ? 0 : 1;
        }
        if (count < FEWEST_CELLS) {
            return;
        }
        double[] departures = new double[count];
        double farthest = 0;
        for (int i = 0; i < count; i++) {
            int middle = Math.clamp(i, 1, count - 2);
            departures[i] = x[i] - median(x[middle - 1], x[middle], x[middle + 1]);
            farthest = Math.max(farthest, Math.abs(departures[i]));
        }
        double limit = limit(x, count, farthest);
        for (int i = 0; limit < farthest && i < count; i++) {
            double own = limit * deviations[seen[i]];
            cuts[from + seen[i]] = departures[i] - Math.clamp(departures[i], -own, own);
        }
    }

    /** Infinity, which spares the median, if most steps show that the limit is beyond the farthest cell. */
    private static double limit(double[] x, int count, double farthest) {
        double[] limits = new double[count - 1];
        int reaching = 0;
        for (int i = 1; i < count; i++) {
            limits[i - 1] = Math.abs(x[i] - x[i - 1]) * (DEVIATIONS / MEDIAN_DIFFERENCE);
            reaching += limits[i - 1] >= farthest ? 1 : 0;
        }
        if (2 * reaching > limits.length) {
            return Double.POSITIVE_INFINITY;
        }
        double mean = Arrays.stream(x, 0, count).sum() / count;
        double variance = Arrays.stream(x, 0, count)
                        .map(value -> (value - mean) * (value - mean))
                        .sum()
                / count;
        return Math.max(Median.of(limits), DEVIATIONS * LEAST_SPREAD * Math.sqrt(variance));
    }

    /** Only a sample without replicates can hold one, and not one that is noisy in the typical gene too. */
    private static int[] sharedResponses(double[] cuts, Design design, double[] weights) {
        int S = design.size();
        double[] up = new double[S];
        double[] down = new double[S];
        int[] counts = new int[S];
        for (int from = 0; from < cuts.length; from += S) {
            for (int s = 0; s < S; s++) {
                double cut = cuts[from + s];
                up[s] += cut > 0 ? cut : 0;
                down[s] -= cut < 0 ? cut : 0;
                counts[s] += cut == 0 ? 0 : 1;
            }
        }
        double total = Arrays.stream(up).sum() + Arrays.stream(down).sum();
        Factor groups = design.groupOfSample();
        return IntStream.range(0, S)
                .filter(s -> counts[s] >= FEWEST_SHARING)
                .filter(s -> Math.max(up[s], down[s]) > EXCESS * (total - up[s] - down[s]) / (S - 1))
                .filter(s -> weights[s] == 1 && groups.members(groups.classes()[s]).length == 1)
                .toArray();
    }

    private static int dominantSample(double[] x) {
        double sum = 0;
        int seen = 0;
        for (double value : x) {
            sum += Double.isNaN(value) ? 0 : value;
            seen += Double.isNaN(value) ? 0 : 1;
        }
        double mean = sum / seen;
        double squares = 0;
        double largest = 0;
        int sample = -1;
        for (int s = 0; s < x.length; s++) {
            double square = Double.isNaN(x[s]) ? 0 : (x[s] - mean) * (x[s] - mean);
            squares += square;
            if (square > largest) {
                largest = square;
                sample = s;
            }
        }
        return largest * seen / (seen - 1) > MOST_VARIANCE * squares ? sample : -1;
    }

    private static double median(double a, double b, double c) {
        return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    }
}
