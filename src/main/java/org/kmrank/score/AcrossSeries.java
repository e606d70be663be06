package org.kmrank.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Sample;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.score.SampleWeights.Entry;
import org.kmrank.stats.Subsample;

/** The samples that are misplaced among all the series of an experiment, which one series alone may not show. */
public final class AcrossSeries {
    /** The work grows with the cube of this. Beyond it, each series is judged only by itself. */
    private static final int MOST_SAMPLES = 300;

    private static final int GENES = 2000;

    private AcrossSeries() {}

    /** For each series, weights of 0 and 1. */
    public static List<SampleWeights> misplaced(Experiment experiment) {
        List<Series> all = experiment.series();
        int[] shared = IntStream.range(
                        0, all.size() == 1 ? 0 : experiment.genes().size())
                .filter(row -> all.stream().allMatch(series -> series.statuses().get(row) == GeneStatus.OK))
                .toArray();
        int samples =
                all.stream().mapToInt(series -> series.course().sampleCount()).sum();
        if (!experiment.isOnOneScale() || shared.length < SampleWeights.FEWEST_GENES || samples > MOST_SAMPLES) {
            return all.stream()
                    .map(series -> SampleWeights.equal(series.course().sampling()))
                    .toList();
        }
        int[] rows = Arrays.stream(Subsample.spread(shared.length, GENES))
                .map(i -> shared[i])
                .toArray();
        List<Series> parts = all.stream()
                .map(series -> new Series(
                        series.name(),
                        series.course().select(rows),
                        Collections.nCopies(rows.length, GeneStatus.OK),
                        series.transform(),
                        series.libraries()))
                .toList();
        TimeCourse joined = experiment.joined(parts).course();
        List<Entry> found =
                SampleWeights.misplaced(joined, new Design(joined.sampling())).entries();
        return parts.stream().map(part -> own(part, joined, found)).toList();
    }

    /** Names may repeat or be missing, so a sample is known by its time, its series and its values. */
    private static SampleWeights own(Series part, TimeCourse joined, List<Entry> found) {
        TimeCourse course = part.course();
        List<Entry> entries =
                new ArrayList<>(SampleWeights.equal(course.sampling()).entries());
        for (int j = 0; j < found.size(); j++) {
            Entry entry = found.get(j);
            String series = entry.sample().series();
            for (int s = 0; !entry.fault().isEmpty() && s < entries.size(); s++) {
                Sample sample = entries.get(s).sample();
                if (sample.time() == entry.sample().time()
                        && (series.isEmpty() || series.equals(part.name()))
                        && Arrays.equals(column(course, s), column(joined, j))) {
                    entries.set(s, new Entry(sample, entry.weight(), entry.fault()));
                }
            }
        }
        return new SampleWeights(entries);
    }

    private static double[] column(TimeCourse course, int sample) {
        return course.columns().select(new int[] {sample}).values();
    }
}
