package org.kmrank.api;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import org.kmrank.data.Experiment;
import org.kmrank.data.Series;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Monitor;
import org.kmrank.rank.RankSettings;

/**
 * One call of an {@link Analyser}, which can be run on any back end, and again.
 *
 * @param kind jobs of one kind take a time in proportion to their size
 * @param size roughly all its floating-point operations; 0 if no card could pay
 * @param flops those of its fits or its scan
 * @param piece makes a job like it of about a given share of its size, as far as it can be cut
 */
record Job<T>(
        String kind, double size, double flops, BiFunction<Backend, Monitor, T> work, DoubleFunction<Job<T>> piece) {
    /** A job that {@link BackendChoice#AUTO} leaves to the processor. */
    static <T> Job<T> ofHost(BiFunction<Backend, Monitor, T> work) {
        return new Job<>("", 0, 0, work, _ -> ofHost(work));
    }

    /** What keeps a card busy differs with the number of samples, and between one long table and many short ones. */
    static String kind(String work, List<Series> series) {
        int samples = series.getFirst().course().sampleCount();
        return work + ", " + Integer.highestOneBit(samples) + "+ samples, " + (series.size() < 8 ? "few" : "many")
                + " series";
    }

    static String kind(String work, RankSettings settings) {
        return work + " " + settings.method() + " " + settings.fit().innovation()
                + (settings.period() == null ? "" : " period");
    }

    /** About this share of an experiment: the first series if it may lose some, and genes from all over the table. */
    static Experiment piece(Experiment experiment, double share, boolean mayLoseSeries) {
        List<Series> all = experiment.series();
        int kept = mayLoseSeries ? (int) Math.ceil(share * all.size()) : all.size();
        return new Experiment(
                all.stream()
                        .limit(kept)
                        .map(series -> piece(series, share * all.size() / kept))
                        .toList(),
                List.of());
    }

    static Series piece(Series series, double share) {
        int[] rows = spread(series.course().geneCount(), share).toArray();
        return new Series(
                series.name(),
                series.course().select(rows),
                Arrays.stream(rows).mapToObj(series.statuses()::get).toList(),
                series.transform(),
                series.libraries());
    }

    /** This share of so many places, evenly spread. */
    static IntStream spread(int count, double share) {
        int kept = (int) Math.min(count, Math.ceil(share * count));
        return IntStream.range(0, kept).map(i -> (int) ((long) i * count / kept));
    }
}
