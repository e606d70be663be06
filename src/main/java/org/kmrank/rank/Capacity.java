package org.kmrank.rank;

import java.util.Collections;
import java.util.Comparator;
import java.util.stream.LongStream;
import org.kmrank.data.Experiment;
import org.kmrank.data.Heap;
import org.kmrank.data.InputException;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.model.Method;
import org.kmrank.quality.Quality;

/** Refuses, before any work, a ranking that could not finish. */
public final class Capacity {
    /** Each kernel of a score or a curve is decomposed as a matrix of times by times, which takes minutes at this size. */
    public static final int MOST_TIMES = 1000;

    private static final long PROGRAM = 16 << 20;
    private static final int STEPS = 100;

    private Capacity() {}

    public static void check(Experiment experiment, RankSettings settings) {
        check(experiment, settings, Heap.ALL.bytes());
    }

    static void check(Experiment experiment, RankSettings settings, long heap) {
        boolean isDefault = settings.method() == Method.DEFAULT;
        for (Series series : experiment.series()) {
            TimeCourse course = series.course();
            settings.check(course.sampling());
            if (isDefault && course.timeCount() > MOST_TIMES) {
                throw new InputException(
                        "The default method takes %d times a series, not %d; choose fewer with --columns, or use --method paper."
                                .formatted(MOST_TIMES, course.timeCount()));
            }
        }
        long needed = bytes(experiment, isDefault, 1);
        if (needed > heap) {
            Series largest = Collections.max(
                    experiment.series(),
                    Comparator.comparingInt(series -> series.course().sampleCount()));
            int genes = largest.usableRows().length;
            long fitting = LongStream.range(0, STEPS)
                            .filter(step -> bytes(experiment, isDefault, (double) step / STEPS) <= heap)
                            .max()
                            .orElse(0)
                    * genes
                    / STEPS;
            throw new InputException("There is memory to rank about %d genes of %d samples, not %d; %s."
                    .formatted(fitting, largest.course().sampleCount(), genes, Heap.howToGetMore(needed)));
        }
    }

    /** What the work on one series takes beyond its results: copies of its values, and its kernels. */
    static long bytesAtWork(TimeCourse course) {
        return (long) (4.0 * Double.BYTES * course.values().length + ofKernels(course));
    }

    private static double ofKernels(TimeCourse course) {
        return 1100 * Math.pow(course.timeCount(), 2) + 125 * Math.pow(course.sampleCount(), 2);
    }

    /**
     * The heap that a ranking with its curves and report takes, for some share of the genes. The figures are fitted to
     * the smallest heaps in which tall, wide and replicated tables ran.
     */
    private static long bytes(Experiment experiment, boolean isDefault, double share) {
        double ofGenes = 0;
        double ofKernels = 0;
        double samples = 0;
        for (Series series : experiment.series()) {
            double S = series.course().sampleCount();
            double T = series.course().timeCount();
            // The report holds the genes of all series at once, but kernels are worked on series by series.
            ofGenes += share * series.usableRows().length * (isDefault ? 45 * S + 62 * T + 1400 : 28 * S + 300);
            ofKernels = Math.max(ofKernels, isDefault ? ofKernels(series.course()) : 0);
            samples += S;
        }
        double ofChecks = 24 * Math.pow(Math.min(samples, Quality.MOST_SAMPLES), 2);
        // The two peak at different moments.
        return (long) (PROGRAM + ofChecks + Math.max(ofGenes, ofKernels) + Math.min(ofGenes, ofKernels) / 2);
    }
}
