package org.kmrank.engine.cpu.em;

import java.util.Arrays;
import java.util.List;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Partition;
import org.kmrank.engine.cpu.simd.GeneColumns;

/** A partition's genes in blocks, shared by its restarts. Only the blocks of incomplete genes pay for missing cells. */
record PackedPartition(
        TimeCourse course,
        Partition partition,
        List<GeneBlock> complete,
        List<GeneBlock> incomplete,
        MissingCells missing) {
    private static final int[] NONE = {};

    static PackedPartition of(TimeCourse course, Partition partition) {
        int n = partition.size();
        int[][] missingTimes = new int[n][];
        int[] room = new int[course.sampleCount()];
        int[] complete = new int[n];
        long[] keys = new long[n];
        int lacking = 0;
        for (int member = 0; member < n; member++) {
            missingTimes[member] = missingTimes(course, partition.row(member), room);
            if (missingTimes[member].length == 0) {
                complete[member - lacking] = member;
            } else {
                keys[lacking++] = pattern(missingTimes[member]) << Integer.SIZE | member;
            }
        }
        Arrays.sort(keys, 0, lacking);
        int[] incomplete = new int[lacking];
        Arrays.setAll(incomplete, place -> (int) keys[place]);
        int[][] ofIncomplete = new int[lacking][];
        Arrays.setAll(ofIncomplete, place -> missingTimes[incomplete[place]]);
        return new PackedPartition(
                course,
                partition,
                blocks(course, partition, Arrays.copyOf(complete, n - lacking), missingTimes),
                blocks(course, partition, incomplete, missingTimes),
                MissingCells.of(ofIncomplete, course.timeCount()));
    }

    private static int[] missingTimes(TimeCourse course, int row, int[] room) {
        double[] values = course.values();
        int count = 0;
        for (int sample = 0; sample < room.length; sample++) {
            if (Double.isNaN(values[row * room.length + sample])) {
                room[count++] = course.sampling().timeIndex(sample);
            }
        }
        return count == 0 ? NONE : Arrays.copyOf(room, count);
    }

    /** Orders by the number of missing cells and by the first two, so that the genes of a vector share their terms. */
    private static long pattern(int[] times) {
        return (times.length % 1024L) << 20 | (times[0] % 1024) << 10 | times[Math.min(1, times.length - 1)] % 1024;
    }

    private static List<GeneBlock> blocks(TimeCourse course, Partition partition, int[] members, int[][] missingTimes) {
        return GeneColumns.chunks(members).stream()
                .map(chunk -> new GeneBlock(course, partition, chunk, missingTimes))
                .toList();
    }
}
