package org.kmrank.rank;

import org.kmrank.data.Experiment;
import org.kmrank.data.Heap;
import org.kmrank.data.InputException;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.model.Method;

/** Refuses, before any work, a ranking that could not finish. */
public final class Capacity {
    /** Each kernel of a score or a curve is decomposed as a matrix of times by times, which takes minutes at this size. */
    static final int MOST_TIMES = 1000;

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
            // The working copies of each value, and what is kept of each gene. Both are lower bounds, from small heaps.
            long bytesOfAGene = isDefault ? 64L * course.sampleCount() + 900 : 28L * course.sampleCount() + 300;
            long genes = series.usableRows().length;
            if (genes * bytesOfAGene > heap) {
                throw new InputException("There is memory to rank about %d genes of %d samples, not %d; %s."
                        .formatted(
                                heap / bytesOfAGene,
                                course.sampleCount(),
                                genes,
                                Heap.howToGetMore(genes * bytesOfAGene)));
            }
        }
    }
}
