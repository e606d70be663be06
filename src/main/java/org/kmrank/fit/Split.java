package org.kmrank.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.kmrank.engine.Partition;
import org.kmrank.engine.RandomUse;
import org.kmrank.stats.Shuffles;

/**
 * One partition of one random division of the genes. Every division keeps to the same folds, so that each fold's genes
 * can be scored by fits that never saw them.
 *
 * @param partitioning the division's number
 * @param index the partition's number within it
 */
public record Split(int partitioning, int index, int fold, Partition genes) {
    /** The genes dealt at random into so many folds, or one a fold if they are fewer. Each fold's rows are ascending. */
    public static List<int[]> folds(int geneCount, int wanted, long seed) {
        int[] order = Shuffles.permutation(geneCount, RandomUse.FOLDS.random(seed));
        int count = Math.min(wanted, geneCount);
        return IntStream.range(0, count)
                .mapToObj(fold -> cut(order, fold, count))
                .toList();
    }

    /** So many divisions of each fold into near-equal partitions, of at least this size where the fold allows. */
    public static List<Split> draw(List<int[]> folds, int partitionSize, int partitionings, long seed) {
        List<Split> splits = new ArrayList<>();
        for (int partitioning = 0; partitioning < partitionings; partitioning++) {
            SplittableRandom random = RandomUse.SPLIT.random(seed, partitioning);
            int index = 0;
            for (int fold = 0; fold < folds.size(); fold++) {
                int[] rows = folds.get(fold);
                int[] order = Arrays.stream(Shuffles.permutation(rows.length, random))
                        .map(i -> rows[i])
                        .toArray();
                int count = Math.max(1, rows.length / partitionSize);
                for (int p = 0; p < count; p++) {
                    splits.add(new Split(partitioning, index++, fold, new Partition(cut(order, p, count))));
                }
            }
        }
        return splits;
    }

    private static int[] cut(int[] order, long p, int count) {
        int[] rows =
                Arrays.copyOfRange(order, (int) (p * order.length / count), (int) ((p + 1) * order.length / count));
        // In the table's order, a partition is read from memory front to back.
        Arrays.sort(rows);
        return rows;
    }
}
