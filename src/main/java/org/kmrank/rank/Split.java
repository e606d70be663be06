package org.kmrank.rank;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.engine.Partition;

/**
 * One random division of the genes into near-equal partitions.
 *
 * @param order all genes in the random order from which the partitions were cut
 */
record Split(int index, int[] order, List<Partition> partitions) {
    /** The splits that the settings ask for, with at least so many partitions where there are genes enough. */
    static List<Split> draw(int geneCount, int fewestPartitions, RankSettings settings) {
        long wanted = Math.max(fewestPartitions, geneCount / settings.partitionSize());
        int count = Math.clamp(wanted, 1, geneCount);
        return IntStream.range(0, settings.partitionings())
                .mapToObj(index -> {
                    int[] order = Shuffles.permutation(geneCount, RandomUse.SPLIT.random(settings.seed(), index));
                    return new Split(
                            index,
                            order,
                            IntStream.range(0, count)
                                    .mapToObj(p -> cut(order, p, count))
                                    .toList());
                })
                .toList();
    }

    private static Partition cut(int[] order, long p, int count) {
        int[] rows =
                Arrays.copyOfRange(order, (int) (p * order.length / count), (int) ((p + 1) * order.length / count));
        // In the table's order, a partition is read from memory front to back.
        Arrays.sort(rows);
        return new Partition(rows);
    }
}
