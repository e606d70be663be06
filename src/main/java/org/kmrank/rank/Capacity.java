package org.kmrank.rank;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.kmrank.data.Experiment;
import org.kmrank.data.Heap;
import org.kmrank.data.InputException;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.model.Method;
import org.kmrank.quality.Quality;
import org.kmrank.score.Design;
import org.kmrank.score.LongSeries;
import org.kmrank.stats.Bisection;

/** Refuses, before any work, a ranking or a comparison that could not finish. */
public final class Capacity {
    private static final long PROGRAM = 16 << 20;
    private static final int STEPS = 100;
    private static final int GENES_OF_CHECKS = 4000;

    /** The likelihoods of made-up genes under all the noises that subjects bring to a comparison. */
    private static final long OF_SUBJECTS = 90 << 20;

    /**
     * The heap that a gene takes with its curves and report. These figures and those of kernels are fitted to the smallest
     * heaps in which tall, wide and replicated tables ran.
     */
    private record GeneBytes(double ofSample, double ofTime, double own) {
        double of(TimeCourse course) {
            return ofSample * course.sampleCount() + ofTime * course.timeCount() + own;
        }
    }

    private static final GeneBytes DEFAULT = new GeneBytes(42, 24, 1000);
    private static final GeneBytes PAPER = new GeneBytes(28, 0, 300);
    private static final GeneBytes COMPARISON = new GeneBytes(45, 31, 700);

    private Capacity() {}

    public static void check(Experiment experiment, RankSettings settings) {
        check(experiment, settings, Heap.ALL.bytes());
    }

    static void check(Experiment experiment, RankSettings settings, long heap) {
        List<Series> all = experiment.series();
        all.forEach(series -> settings.check(series.course().sampling()));
        if (settings.period() != null) {
            all.forEach(series -> checkTimes(
                    "--period takes %d times a series", series.course().timeCount()));
        }
        // The report holds the genes of all series at once, but kernels are worked on series by series.
        double ofKernels = all.stream()
                .mapToDouble(series -> ofKernels(series.course(), settings.period() != null))
                .max()
                .orElseThrow();
        boolean isDefault = settings.method() == Method.DEFAULT;
        checkHeap("rank", all, isDefault ? DEFAULT : PAPER, ofKernels, heap);
    }

    public static void checkComparison(Experiment experiment) {
        checkComparison(experiment, Heap.ALL.bytes());
    }

    static void checkComparison(Experiment experiment, long heap) {
        List<Series> all = experiment.series();
        int times = all.stream().mapToInt(series -> series.course().timeCount()).sum();
        int samples =
                all.stream().mapToInt(series -> series.course().sampleCount()).sum();
        checkTimes("compare takes %d times over all series", times);
        boolean hasSubjects =
                all.stream().anyMatch(series -> new Design(series.course().sampling()).hasSubjects());
        checkHeap("compare", all, COMPARISON, ofMatrices(times, samples) + (hasSubjects ? OF_SUBJECTS : 0), heap);
    }

    private static void checkTimes(String limit, int times) {
        if (times > LongSeries.MOST_TIMES_OF_MATRICES) {
            throw new InputException(limit.formatted(LongSeries.MOST_TIMES_OF_MATRICES) + ", not " + times
                    + "; choose fewer with --columns.");
        }
    }

    private static void checkHeap(String verb, List<Series> all, GeneBytes ofGene, double ofKernels, long heap) {
        double ofGenes = all.stream()
                .mapToDouble(series -> series.usableRows().length * ofGene.of(series.course()))
                .sum();
        int samples =
                all.stream().mapToInt(series -> series.course().sampleCount()).sum();
        // Samples are checked on some thousands of genes, and their correlations are shown unless they are very many.
        double ofChecks = 24.0 * samples * Math.min(all.getFirst().course().geneCount(), GENES_OF_CHECKS);
        double fixed = PROGRAM + ofChecks + (samples > Quality.MOST_SAMPLES ? 0 : 24.0 * samples * samples);
        // Genes and kernels peak at different moments.
        DoubleUnaryOperator bytes =
                share -> fixed + Math.max(share * ofGenes, ofKernels) + Math.min(share * ofGenes, ofKernels) / 2;
        if (bytes.applyAsDouble(1) > heap) {
            Series largest = Collections.max(
                    all, Comparator.comparingInt(series -> series.course().sampleCount()));
            int genes = largest.usableRows().length;
            double share = Bisection.lastWhere(part -> bytes.applyAsDouble(part) <= heap, 0, 1);
            throw new InputException("There is memory to %s about %d genes of %d samples, not %d; %s."
                    .formatted(
                            verb,
                            (long) (Math.floor(share * STEPS) * genes / STEPS),
                            largest.course().sampleCount(),
                            genes,
                            Heap.howToGetMore((long) bytes.applyAsDouble(1))));
        }
    }

    /** What the work on one series takes beyond its results: copies of its values, and its kernels. */
    static long bytesAtWork(TimeCourse course) {
        return (long) (4.0 * Double.BYTES * course.values().length + ofKernels(course, true));
    }

    private static double ofKernels(TimeCourse course, boolean mayNeedMatrices) {
        boolean hasFilters = mayNeedMatrices
                ? course.timeCount() > LongSeries.MOST_TIMES_OF_MATRICES
                : LongSeries.suits(course.sampling(), course.geneCount());
        if (!hasFilters) {
            return ofMatrices(course.timeCount(), course.sampleCount());
        }
        // Each filter keeps the innovations of every level of a subject or batch.
        return (16_000 + 4000.0 * new Design(course.sampling()).levels().rank()) * course.sampleCount();
    }

    private static double ofMatrices(double T, double S) {
        return 700 * T * T + 525 * S * T;
    }
}
