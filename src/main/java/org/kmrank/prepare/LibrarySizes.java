package org.kmrank.prepare;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.kmrank.data.InputException;
import org.kmrank.data.Libraries;
import org.kmrank.data.Tasks;
import org.kmrank.data.TimeCourse;
import org.kmrank.stats.Median;

/** Estimates the depths of sequencing libraries. */
final class LibrarySizes {
    private static final double FAILED_SHARE = 0.05;
    private static final double FEWEST_READS = 10;
    private static final double LARGEST_PER_MILLION_TOTAL = 2e6;

    /** The median of this many genes' ratios is good to about half a percent. */
    private static final int GENES_FOR_SIZES = 10_000;

    /** Neighbours in a row share their cache lines. */
    private static final int SAMPLES_OF_A_TASK = 16;

    private static final int GENES_FOR_LEVELS = 1000;

    private static final int FEWEST_GENES_FOR_LEVELS = 50;

    private LibrarySizes() {}

    static Libraries of(RawTable table, Tasks tasks) {
        TimeCourse counts = table.course();
        double[] totals = new double[counts.sampleCount()];
        boolean arePerMillion = arePerMillion(counts, totals);
        double usual = usual(totals, IntStream.range(0, totals.length).toArray());
        double[] sizes = new double[totals.length];
        Arrays.fill(sizes, Double.NaN);
        Libraries libraries = new Libraries(sizes, arePerMillion);
        // A library is judged within its series, as a whole series may be shallow.
        int[] good = table.seriesNames().stream()
                .map(table::columnsOf)
                .flatMapToInt(own -> {
                    double fewest = FAILED_SHARE * usual(totals, own);
                    return IntStream.of(own).filter(sample -> totals[sample] > fewest);
                })
                .distinct()
                .sorted()
                .toArray();
        double[] means = counted(counts, good, about(GENES_FOR_SIZES, counts), libraries.fewestReads(), tasks);
        double[] ratios = medianRatios(counts, good, means, tasks);
        // Where nearly all genes have too few reads, the ratios of the rest are chance, and the totals say more.
        long counted = Arrays.stream(means).filter(mean -> mean > 0).count();
        boolean hasRatios = Arrays.stream(ratios).noneMatch(Double::isNaN)
                && counted >= Math.min(FEWEST_GENES_FOR_LEVELS, counts.geneCount() / 4);
        for (int i = 0; i < good.length; i++) {
            sizes[good[i]] = hasRatios ? ratios[i] : totals[good[i]] / usual;
        }
        return libraries;
    }

    static boolean arePerMillion(TimeCourse counts) {
        return arePerMillion(counts, new double[counts.sampleCount()]);
    }

    private static boolean arePerMillion(TimeCourse counts, double[] totals) {
        boolean areWhole = true;
        for (int gene = 0; gene < counts.geneCount(); gene++) {
            areWhole &= tally(counts, gene, totals);
        }
        return !areWhole && usual(totals, IntStream.range(0, totals.length).toArray()) < LARGEST_PER_MILLION_TOTAL;
    }

    private static double usual(double[] totals, int[] samples) {
        return Median.of(IntStream.of(samples)
                .mapToDouble(s -> totals[s])
                .filter(total -> total > 0)
                .toArray());
    }

    /** Adds a gene's counts to the totals, and tells whether they are whole numbers. */
    private static boolean tally(TimeCourse counts, int gene, double[] totals) {
        boolean areWhole = true;
        double[] values = counts.values();
        for (int sample = 0; sample < totals.length; sample++) {
            double count = values[gene * totals.length + sample];
            if (count >= 0) {
                totals[sample] += count;
                areWhole = areWhole && count == Math.rint(count);
            } else if (count < 0) {
                throw new InputException("Gene " + counts.genes().get(gene) + " has the negative value " + count
                        + ", so these are not counts; use --transform log2 or none.");
            }
        }
        return areWhole;
    }

    /** The highest sample's overall level over the lowest's; 1 where too few genes are as high as counts. */
    static double levelRatio(TimeCourse values) {
        int[] samples = IntStream.range(0, values.sampleCount()).toArray();
        double[] means = counted(values, samples, about(GENES_FOR_LEVELS, values), FEWEST_READS, Tasks.IN_TURN);
        if (Arrays.stream(means).filter(mean -> mean > 0).count() < FEWEST_GENES_FOR_LEVELS) {
            return 1;
        }
        DoubleSummaryStatistics levels = Arrays.stream(medianRatios(values, samples, means, Tasks.IN_TURN))
                .filter(Double::isFinite)
                .summaryStatistics();
        return levels.getMax() / levels.getMin();
    }

    /** All the genes or, if there are over twice as many as wanted, a choice by id, which no order of rows changes. */
    static IntPredicate about(int wanted, TimeCourse course) {
        int oneIn = Math.max(1, course.geneCount() / wanted);
        return gene -> new SplittableRandom(course.genes().get(gene).hashCode()).nextInt(oneIn) == 0;
    }

    /** Each candidate's geometric mean; 0 for the other genes, and for those whose few reads make ratios coarse. */
    private static double[] counted(
            TimeCourse counts, int[] samples, IntPredicate isCandidate, double lowestMean, Tasks tasks) {
        double[] means = new double[counts.geneCount()];
        tasks.forEachGene(counts, gene -> {
            double mean = isCandidate.test(gene) ? geometricMean(counts, gene, samples) : 0;
            means[gene] = mean > lowestMean ? mean : 0;
        });
        return means;
    }

    /** Each sample's median, over genes, of its value divided by the gene's mean (DESeq's median of ratios). */
    private static double[] medianRatios(TimeCourse counts, int[] samples, double[] means, Tasks tasks) {
        int[] genes =
                IntStream.range(0, means.length).filter(gene -> means[gene] > 0).toArray();
        double[] medians = new double[samples.length];
        tasks.run(Math.ceilDiv(samples.length, SAMPLES_OF_A_TASK), task -> {
            int first = task * SAMPLES_OF_A_TASK;
            int[] some = Arrays.copyOfRange(samples, first, Math.min(samples.length, first + SAMPLES_OF_A_TASK));
            double[][] ratios = new double[some.length][genes.length];
            int[] seen = new int[some.length];
            for (int gene : genes) {
                addRatios(counts, gene, means[gene], some, ratios, seen);
            }
            for (int i = 0; i < some.length; i++) {
                medians[first + i] = Median.of(Arrays.copyOf(ratios[i], seen[i]));
            }
        });
        return medians;
    }

    private static void addRatios(
            TimeCourse counts, int gene, double mean, int[] samples, double[][] ratios, int[] seen) {
        for (int i = 0; i < samples.length; i++) {
            double ratio = counts.value(gene, samples[i]) / mean;
            if (!Double.isNaN(ratio)) {
                ratios[i][seen[i]++] = ratio;
            }
        }
    }

    /** Over the cells that are not missing; 0 if one is not positive. */
    private static double geometricMean(TimeCourse counts, int gene, int[] samples) {
        double sum = 0;
        int seen = 0;
        for (int sample : samples) {
            double count = counts.value(gene, sample);
            if (count <= 0) {
                return 0;
            }
            if (!Double.isNaN(count)) {
                sum += Math.log(count);
                seen++;
            }
        }
        return Math.exp(sum / seen);
    }
}
