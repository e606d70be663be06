package org.kmrank.prepare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.ValueColumns;
import org.kmrank.stats.Median;
import org.kmrank.stats.Subsample;

/**
 * Finds columns of one time and series that measure one biological sample. Taken for replicates, they would make the
 * noise seem tiny and every gene significant.
 */
final class TechnicalReplicates {
    record Pair(int first, int second) {}

    /** Bounds the work where a time has hundreds of replicates. */
    private static final int MOST_PARTNERS = 64;

    private static final int GENES_COMPARED = 4000;
    private static final int FEWEST_GENES = 100;
    private static final int FEWEST_IDENTICAL_VALUES = 10;

    /** Lanes of one library differ by up to this coefficient of variation beyond counting. */
    private static final double LANE_VARIATION = 0.01;

    private static final double TIGHTEST_VARIATION = 0.015;
    /** Counts that are too few to show this much show nothing. */
    private static final double CULTURE_VARIATION = 0.04;

    private static final double MOST_CHI_SQUARE = 1.5;
    /** A few genes, such as those of ribosomal RNA, are wild even between lanes. */
    private static final double WILD_CHI_SQUARE = 25;

    private static final double FEWEST_READS = 10;
    private static final double MOST_READS = 10_000;

    /** Real replicates are over half as far apart as the closest two neighbouring times. */
    private static final double NEARLY_IDENTICAL = 1.0 / 6;

    private TechnicalReplicates() {}

    static List<Pair> declared(RawTable table) {
        List<Pair> pairs = new ArrayList<>();
        Map<List<?>, Integer> firsts = new HashMap<>();
        for (int column = 0; column < table.columns().size(); column++) {
            RawTable.Column own = table.columns().get(column);
            Integer first =
                    own.library().isEmpty() ? null : firsts.putIfAbsent(List.of(own.library(), own.group()), column);
            if (first != null) {
                pairs.add(new Pair(first, column));
            }
        }
        return pairs;
    }

    static List<Pair> identical(RawTable table) {
        ValueColumns values = table.course().columns();
        return replicates(table).stream()
                .filter(pair -> values.compare(pair.first, pair.second) == 0)
                .filter(pair -> IntStream.range(0, values.rowCount())
                                .filter(row -> Math.abs(values.get(row, pair.first)) > 0)
                                .limit(FEWEST_IDENTICAL_VALUES)
                                .count()
                        == FEWEST_IDENTICAL_VALUES)
                .toList();
    }

    /**
     * The pairs whose counts agree to Poisson error. Each is judged leniently and then all together strictly, as one
     * missed pair would set the noise, and in shallow data a few cultures agree by chance.
     */
    static List<Pair> withinCountingError(RawTable table) {
        List<Pair> candidates = replicates(table);
        double[][] counts = candidates.isEmpty() ? new double[0][] : someGenes(table.course());
        List<Pair> pairs = new ArrayList<>();
        double dispersions = 0;
        double variances = 0;
        double[][] few = glance(counts);
        for (Pair pair : candidates) {
            if (Excess.of(few[pair.first], few[pair.second]).meanChiSquare > 2 * MOST_CHI_SQUARE) {
                continue;
            }
            Excess excess = Excess.of(counts[pair.first], counts[pair.second]);
            if (excess.meanChiSquare < MOST_CHI_SQUARE && isOfLanes(excess.dispersion, 4 * excess.error)) {
                pairs.add(pair);
                dispersions += excess.dispersion;
                variances += excess.error * excess.error;
            }
        }
        double margin = 3 * Math.sqrt(variances) / pairs.size();
        double dispersion = dispersions / pairs.size();
        // Among many cultures the tightest two may pass for lanes, so a few pairs must be beyond doubt.
        double ruledOut = 2 * columnsIn(pairs) >= columnsIn(candidates) ? CULTURE_VARIATION : TIGHTEST_VARIATION;
        return isOfLanes(dispersion, margin) && Math.max(0, dispersion) + margin < ruledOut * ruledOut
                ? pairs
                : List.of();
    }

    private static long columnsIn(List<Pair> pairs) {
        return pairs.stream()
                .flatMapToInt(pair -> IntStream.of(pair.first, pair.second))
                .distinct()
                .count();
    }

    private static boolean isOfLanes(double dispersion, double margin) {
        return dispersion < LANE_VARIATION * LANE_VARIATION + margin;
    }

    /**
     * How much more two libraries differ than counting explains. Given a gene's n = a + b reads and the first library's
     * share p, chi² = (a - np)² / (np(1 - p)) has the mean 1 + dispersion * m, where m = 2np(1 - p).
     */
    private record Excess(double meanChiSquare, double dispersion, double error) {
        static Excess of(double[] a, double[] b) {
            double readsOfA = 0;
            double reads = 0;
            for (int gene = 0; gene < a.length; gene++) {
                if (a[gene] + b[gene] < 2 * MOST_READS) {
                    readsOfA += a[gene];
                    reads += a[gene] + b[gene];
                }
            }
            double p = readsOfA / reads;
            int genes = 0;
            double chiSquares = 0;
            double excess = 0;
            double squares = 0;
            for (int gene = 0; gene < a.length; gene++) {
                double n = a[gene] + b[gene];
                double m = 2 * n * p * (1 - p);
                if (m >= FEWEST_READS && m <= MOST_READS) {
                    double chiSquare = Math.min(2 * (a[gene] - n * p) * (a[gene] - n * p) / m, WILD_CHI_SQUARE);
                    genes++;
                    chiSquares += chiSquare;
                    excess += m * (chiSquare - 1);
                    squares += m * m;
                }
            }
            return new Excess(
                    genes < FEWEST_GENES ? Double.NaN : chiSquares / genes, excess / squares, Math.sqrt(2 / squares));
        }
    }

    /** The pairs whose logarithms differ far less than those of any two neighbouring times of a series do. */
    static List<Pair> nearlyIdentical(RawTable table) {
        List<Pair> candidates = replicates(table);
        if (candidates.isEmpty()) {
            return candidates;
        }
        double[][] logs = someGenes(table.course());
        double closest = table.seriesNames().stream()
                .map(table::columnsOf)
                .flatMapToDouble(own -> IntStream.range(1, own.length)
                        .filter(i -> table.course().sampling().timeIndex(own[i])
                                != table.course().sampling().timeIndex(own[i - 1]))
                        .mapToDouble(i -> distance(logs[own[i - 1]], logs[own[i]])))
                .filter(distance -> distance > 0)
                .min()
                .orElse(0);
        // A glance at a few genes dismisses most pairs, which among hundreds of replicates are very many.
        double[][] few = glance(logs);
        return candidates.stream()
                .filter(pair -> !(distance(few[pair.first], few[pair.second]) > 2 * NEARLY_IDENTICAL * closest))
                .filter(pair -> distance(logs[pair.first], logs[pair.second]) < NEARLY_IDENTICAL * closest)
                .toList();
    }

    /** The median absolute deviation of the differences. Genes that are zero in both say nothing. */
    private static double distance(double[] a, double[] b) {
        double[] differences = new double[a.length];
        int seen = 0;
        for (int gene = 0; gene < a.length; gene++) {
            differences[seen] = a[gene] - b[gene];
            seen += Math.abs(differences[seen]) > 0 ? 1 : 0;
        }
        if (seen < FEWEST_GENES) {
            return Double.NaN;
        }
        double[] deviations = Arrays.copyOf(differences, seen);
        double offset = Median.of(deviations);
        Arrays.setAll(deviations, gene -> Math.abs(deviations[gene] - offset));
        return Median.of(deviations);
    }

    private static List<Pair> replicates(RawTable table) {
        return IntStream.range(0, table.columns().size())
                .boxed()
                .collect(Collectors.groupingBy(
                        column -> table.columns().get(column).group(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(own -> IntStream.range(0, own.size())
                        .boxed()
                        .flatMap(i -> own.stream()
                                .skip(i + 1L)
                                .limit(MOST_PARTNERS)
                                .map(other -> new Pair(own.get(i), other))))
                .toList();
    }

    private static double[][] glance(double[][] samples) {
        return Arrays.stream(samples)
                .map(genes -> Arrays.stream(Subsample.spread(genes.length, 2 * FEWEST_GENES))
                        .mapToDouble(gene -> genes[gene])
                        .toArray())
                .toArray(double[][]::new);
    }

    /** An array for each sample. */
    private static double[][] someGenes(TimeCourse course) {
        int[] genes = IntStream.range(0, course.geneCount())
                .filter(LibrarySizes.about(GENES_COMPARED, course))
                .toArray();
        double[][] columns = new double[course.sampleCount()][genes.length];
        for (int i = 0; i < genes.length; i++) {
            for (int sample = 0; sample < columns.length; sample++) {
                columns[sample][i] = course.value(genes[i], sample);
            }
        }
        return columns;
    }
}
