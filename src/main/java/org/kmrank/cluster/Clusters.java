package org.kmrank.cluster;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.data.Remark;
import org.kmrank.data.Tasks;
import org.kmrank.stats.Orthonormal;
import org.kmrank.stats.Subsample;

/**
 * The called genes, grouped by the shape of their curves in all series together.
 *
 * @param all the earliest first
 * @param numbers for each row of the input, its cluster's place in that list, from 1; 0 if it is in none
 */
public record Clusters(List<Cluster> all, int[] numbers, List<Remark> remarks) {
    private static final int MOST = 100;
    /** The shapes are found in so many genes, and the others only assigned. */
    private static final int ENOUGH_GENES = 1500;

    private record Found(int[] rows, Cluster cluster, double timing) {}

    /** Refuses a number of clusters that can't be asked for. */
    public static void check(@Nullable Integer count) {
        if (count != null && (count < 1 || count > MOST)) {
            throw new InputException("--clusters must be from 1 to %d, not %d.".formatted(MOST, count));
        }
    }

    /** Takes the number of rows of the input, which of them are called, and the number of clusters or null to choose it. */
    public static Clusters of(
            List<Panel> panels, int rowCount, IntPredicate isCalled, @Nullable Integer count, Tasks tasks) {
        int[] called = IntStream.range(0, rowCount).filter(isCalled).toArray();
        IntFunction<Pattern> patterns = Panel.patterns(panels, called);
        List<Centre> centres = Grouping.centres(
                Arrays.stream(Subsample.spread(called.length, ENOUGH_GENES))
                        .mapToObj(i -> patterns.apply(called[i]))
                        .toList(),
                count,
                tasks);
        int[] nearest = new int[rowCount];
        tasks.forEachIndex(
                called.length,
                i -> nearest[called[i]] =
                        Centre.assign(patterns.apply(called[i]), centres, new double[centres.size()]));
        Found[] all = new Found[centres.size()];
        tasks.run(
                all.length,
                k -> all[k] = describe(
                        panels,
                        Arrays.stream(called).filter(row -> nearest[row] == k).toArray()));
        List<Found> found = Stream.of(all)
                .filter(one -> one.rows.length > 0)
                .sorted(Comparator.comparingDouble(Found::timing))
                .toList();
        int[] numbers = new int[rowCount];
        for (int k = 0; k < found.size(); k++) {
            for (int row : found.get(k).rows) {
                numbers[row] = k + 1;
            }
        }
        return new Clusters(
                found.stream().map(Found::cluster).toList(),
                numbers,
                count == null || found.size() == count
                        ? List.of()
                        : List.of(Remark.warning("--clusters asked for %d, but the called genes (%d) fill only %d."
                                .formatted(count, called.length, found.size()))));
    }

    /** A cluster is timed in the series where it moves most. */
    private static Found describe(List<Panel> panels, int[] rows) {
        List<Cluster.Course> courses =
                panels.stream().map(panel -> panel.course(rows)).toList();
        double most = 0;
        double timing = 0;
        for (int i = 0; i < panels.size(); i++) {
            double[] mean = courses.get(i).mean();
            if (Orthonormal.dot(mean, mean) / mean.length > most) {
                most = Orthonormal.dot(mean, mean) / mean.length;
                timing = panels.get(i).departures.timing(mean);
            }
        }
        return new Found(rows, new Cluster(rows.length, courses), timing);
    }
}
