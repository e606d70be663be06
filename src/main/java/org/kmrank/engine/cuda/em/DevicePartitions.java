package org.kmrank.engine.cuda.em;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.kmrank.engine.Partition;
import org.kmrank.engine.cuda.runtime.DeviceArray;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.runtime.Kernel;
import org.kmrank.engine.cuda.runtime.Matrices;
import org.kmrank.engine.cuda.runtime.Program;
import org.kmrank.engine.cuda.runtime.Struct;

/**
 * The partitions of a wave on the card, each padded with members that have no cells.
 *
 * @param sums for each partition, the sum of each member's cells at each time
 * @param struct the {@code Partitions} of {@code wave.cuh}
 */
public record DevicePartitions(Matrices sums, boolean missCells, Struct struct) {
    public static final Program PROGRAM = new Program("gather.cu", 128);

    private static final int NO_ROW = -1;

    /** Takes the items of numbered lists. */
    private interface ListSink {
        void add(int list, int item);
    }

    static DevicePartitions gather(Gpu gpu, DeviceCourse course, WavePlan plan, DeviceMemory memory) {
        List<Partition> partitions = plan.partitions;
        int count = partitions.size();
        int ld = plan.ld();
        int T = course.timeCount();
        Matrices sums = Matrices.allocate(memory, ld, T, count);
        DeviceArray.Doubles squares = memory.doubles((long) count * ld);
        DeviceArray.Doubles counts = memory.doubles((long) count * ld);

        int[] rows = paddedRows(partitions, ld);
        DeviceArray.Ints deviceRows = memory.ints(rows);
        Kernel gather = gpu.kernels.get(PROGRAM, "gather");
        gather.launch(gather.blocksFor(ld), count, course.struct(), deviceRows, ld, sums.values(), squares, counts);

        int[][] missingTimes = course.missingTimes();
        int[] gappy = course.missesCells() ? placesWithMissingCells(rows, missingTimes) : new int[0];
        Struct incomplete = lists(memory, count, sink -> {
            for (int place : gappy) {
                sink.add(place / ld, place % ld);
            }
        });
        Struct absent = lists(memory, Math.multiplyExact(count, T), sink -> {
            for (int place : gappy) {
                for (int t : missingTimes[rows[place]]) {
                    sink.add(place / ld * T + t, place % ld);
                }
            }
        });
        return new DevicePartitions(sums, gappy.length > 0, Struct.of(deviceRows, squares, counts, incomplete, absent));
    }

    /** The rows of the partitions, one after the other, each filled up to a length with members that have no cells. */
    static int[] paddedRows(List<Partition> partitions, int length) {
        int[] rows = new int[Math.multiplyExact(partitions.size(), length)];
        Arrays.fill(rows, NO_ROW);
        for (int p = 0; p < partitions.size(); p++) {
            System.arraycopy(
                    partitions.get(p).rows(),
                    0,
                    rows,
                    p * length,
                    partitions.get(p).size());
        }
        return rows;
    }

    private static int[] placesWithMissingCells(int[] rows, int[][] missingTimes) {
        return IntStream.range(0, rows.length)
                .filter(place -> rows[place] != NO_ROW && missingTimes[rows[place]].length > 0)
                .toArray();
    }

    /** The {@code Lists} of {@code wave.cuh}. The items are asked for twice: to count them, and to place them. */
    private static Struct lists(DeviceMemory memory, int listCount, Consumer<ListSink> items) {
        int[] starts = new int[listCount + 1];
        items.accept((list, _) -> starts[list + 1]++);
        for (int list = 0; list < listCount; list++) {
            starts[list + 1] = Math.addExact(starts[list + 1], starts[list]);
        }
        int[] next = starts.clone();
        int[] placed = new int[starts[listCount]];
        items.accept((list, item) -> placed[next[list]++] = item);
        return Struct.of(memory.ints(starts), memory.ints(placed));
    }
}
