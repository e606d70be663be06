package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Partition;
import org.kmrank.engine.RandomUse;
import org.kmrank.fit.BatchFitter.HankelQuery;
import org.kmrank.model.Method;

/** Chooses the number of regulators of each partition from its Hankel values. */
final class DimensionRule {
    /** The paper counts the values that reach this share of the largest. */
    private static final double PAPER_SHARE = 0.8;

    /**
     * The default counts those above the mean largest value of so many partitions shuffled in time, within limits. It
     * looks at no more partitions than that: they are drawn at random, so the others are like them.
     */
    private static final int SHUFFLES = 5;

    /** Larger matrices cost the cube of their side and differ less, so it takes only as many as have about so many rows. */
    private static final int ROWS = 500;

    private static final int FEWEST = 3;
    private static final int MOST = 12;

    private final Method method;
    private final int T;
    private final List<Partition> partitions;
    private final List<HankelQuery> queries = new ArrayList<>();

    /** Takes centred genes for the paper's rule, and standardised ones for the default. */
    DimensionRule(TimeCourse course, List<Partition> all, RankSettings settings) {
        method = settings.method();
        T = course.timeCount();
        int examined =
                all.isEmpty() ? 0 : Math.clamp(ROWS / Math.min(T, all.getFirst().size()), 1, SHUFFLES);
        partitions = method == Method.PAPER ? all : all.subList(0, Math.min(all.size(), examined));
        for (Partition genes : partitions) {
            // The default's few are cut out, as the courses of a batch are copied into one table.
            queries.add(
                    method == Method.PAPER
                            ? new HankelQuery(course, genes, settings.lag())
                            : new HankelQuery(
                                    course.select(genes.rows()), Partition.first(genes.size()), settings.lag()));
        }
        SplittableRandom random = RandomUse.HANKEL_NOISE.random(settings.seed());
        for (int shuffle = 0; method == Method.DEFAULT && shuffle < examined; shuffle++) {
            Partition genes = partitions.get(shuffle % partitions.size());
            queries.add(new HankelQuery(
                    shuffled(course, genes.rows(), random), Partition.first(genes.size()), settings.lag()));
        }
    }

    List<HankelQuery> queries() {
        return queries;
    }

    /** Takes the answers to the queries. */
    List<HankelSpectrum> choose(List<double[]> answers) {
        double noise = answers.stream()
                .skip(partitions.size())
                .mapToDouble(values -> values[0])
                .average()
                .orElse(Double.NaN);
        List<HankelSpectrum> spectra = new ArrayList<>();
        for (int p = 0; p < partitions.size(); p++) {
            double[] values = answers.get(p);
            spectra.add(method == Method.PAPER ? byShareOfLargest(values) : againstNoise(values, noise));
        }
        return spectra;
    }

    private HankelSpectrum byShareOfLargest(double[] values) {
        double threshold = PAPER_SHARE * values[0];
        long count = Arrays.stream(values)
                .filter(value -> value >= threshold && value > 0)
                .count();
        return new HankelSpectrum(values, threshold, Math.clamp(count, 1, Math.min(T - 1, RankSettings.MAX_DIMENSION)));
    }

    private HankelSpectrum againstNoise(double[] values, double noise) {
        long count = Arrays.stream(values).filter(value -> value > noise).count();
        int most = Math.min(Math.min(Math.clamp(T / 3, FEWEST, MOST), T - 2), values.length);
        return new HankelSpectrum(values, noise, (int) Math.min(most, Math.max(FEWEST, count)));
    }

    /** The given genes, each with its observed values in a random order. Missing cells stay where they are. */
    private static TimeCourse shuffled(TimeCourse course, int[] rows, SplittableRandom random) {
        TimeCourse shuffled = course.select(rows);
        double[] values = shuffled.values();
        int width = course.sampleCount();
        int[] observed = new int[width];
        for (int from = 0; from < values.length; from += width) {
            int seen = 0;
            for (int cell = from; cell < from + width; cell++) {
                if (!Double.isNaN(values[cell])) {
                    observed[seen++] = cell;
                    int other = observed[random.nextInt(seen)];
                    double value = values[cell];
                    values[cell] = values[other];
                    values[other] = value;
                }
            }
        }
        return shuffled;
    }
}
