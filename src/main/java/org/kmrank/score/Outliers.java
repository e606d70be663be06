package org.kmrank.score;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.data.Tasks;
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
        int[][] ofSeries =
                IntStream.range(0, series.count()).mapToObj(series::members).toArray(int[][]::new);
        double[] deviations = Arrays.stream(weights).map(w -> 1 / Math.sqrt(w)).toArray();
        double[] values = course.values().clone();
        int[] restsOn = new int[course.geneCount()];
        Cuts[] stretches = new Cuts[Math.ceilDiv(restsOn.length, Tasks.INDICES_OF_A_TASK)];
        workers.forEachStretch(restsOn.length, (from, to) -> {
            Cuts cuts = new Cuts(deviations);
            for (int gene = from; gene < to; gene++) {
                for (int[] samples : ofSeries) {
                    cuts.cut(level.values(), samples, values, gene * S);
                }
                restsOn[gene] = dominantSample(level.values(), gene * S, S);
            }
            stretches[from / Tasks.INDICES_OF_A_TASK] = cuts;
        });
        int[] spared = sharedResponses(Stream.of(stretches).reduce(new Cuts(deviations), Cuts::add), design, weights);
        for (int s : spared) {
            workers.forEachGene(course, gene -> values[gene * S + s] = course.value(gene, s));
        }
        int[] groups = design.groupOfSample().classes();
        return new Outliers(
                course.withValues(values),
                Arrays.stream(spared).map(s -> groups[s]).toArray(),
                restsOn);
    }

    /** Winsorises gene after gene, and sums how far and how often each sample was beyond its limits. */
    private static final class Cuts {
        final double[] up;
        final double[] down;
        final int[] counts;
        private final double[] deviations;
        /** The observed cells of the gene and series at hand, their samples, and how far each is from its neighbours. */
        private final double[] x;

        private final int[] seen;
        private final double[] departures;
        private final double[] steps;

        Cuts(double[] deviations) {
            this.deviations = deviations;
            int S = deviations.length;
            up = new double[S];
            down = new double[S];
            counts = new int[S];
            x = new double[S];
            seen = new int[S];
            departures = new double[S];
            steps = new double[S];
        }

        /** Takes off the values how far each cell of one series lies beyond its limit. The gene's row starts here. */
        void cut(double[] level, int[] samples, double[] values, int from) {
            int count = 0;
            for (int s : samples) {
                seen[count] = s;
                x[count] = level[from + s];
                count += Double.isNaN(level[from + s]) ? 0 : 1;
            }
            if (count < FEWEST_CELLS) {
                return;
            }
            double farthest = 0;
            for (int i = 0; i < count; i++) {
                int middle = i == 0 ? 1 : i == count - 1 ? i - 1 : i;
                departures[i] = x[i] - median(x[middle - 1], x[middle], x[middle + 1]);
                farthest = Math.abs(departures[i]) > farthest ? Math.abs(departures[i]) : farthest;
            }
            double limit = limit(count, farthest);
            for (int i = 0; limit < farthest && i < count; i++) {
                int s = seen[i];
                double beyond = Math.abs(departures[i]) - limit * deviations[s];
                if (beyond > 0) {
                    values[from + s] -= Math.copySign(beyond, departures[i]);
                    (departures[i] > 0 ? up : down)[s] += beyond;
                    counts[s]++;
                }
            }
        }

        /** Infinity, which spares the median, if most steps show that the limit is beyond the farthest cell. */
        private double limit(int count, double farthest) {
            int reaching = 0;
            double sum = x[0];
            for (int i = 1; i < count; i++) {
                steps[i - 1] = Math.abs(x[i] - x[i - 1]) * (DEVIATIONS / MEDIAN_DIFFERENCE);
                reaching += steps[i - 1] >= farthest ? 1 : 0;
                sum += x[i];
            }
            if (2 * reaching > count - 1) {
                return Double.POSITIVE_INFINITY;
            }
            double mean = sum / count;
            double squares = 0;
            for (int i = 0; i < count; i++) {
                squares += (x[i] - mean) * (x[i] - mean);
            }
            return Math.max(Median.of(steps, count - 1), DEVIATIONS * LEAST_SPREAD * Math.sqrt(squares / count));
        }

        Cuts add(Cuts more) {
            for (int s = 0; s < counts.length; s++) {
                up[s] += more.up[s];
                down[s] += more.down[s];
                counts[s] += more.counts[s];
            }
            return this;
        }
    }

    /** Only a sample without replicates can hold one, and not one that is noisy in the typical gene too. */
    private static int[] sharedResponses(Cuts cuts, Design design, double[] weights) {
        int S = design.size();
        double[] up = cuts.up;
        double[] down = cuts.down;
        double total = Arrays.stream(up).sum() + Arrays.stream(down).sum();
        Factor groups = design.groupOfSample();
        return IntStream.range(0, S)
                .filter(s -> cuts.counts[s] >= FEWEST_SHARING)
                .filter(s -> Math.max(up[s], down[s]) > EXCESS * (total - up[s] - down[s]) / (S - 1))
                .filter(s -> weights[s] == 1 && groups.members(groups.classes()[s]).length == 1)
                .toArray();
    }

    private static int dominantSample(double[] values, int from, int S) {
        double sum = 0;
        int seen = 0;
        for (int cell = from; cell < from + S; cell++) {
            if (!Double.isNaN(values[cell])) {
                sum += values[cell];
                seen++;
            }
        }
        double mean = sum / seen;
        double squares = 0;
        double largest = 0;
        int sample = -1;
        for (int s = 0; s < S; s++) {
            double square = (values[from + s] - mean) * (values[from + s] - mean);
            squares += Double.isNaN(square) ? 0 : square;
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
