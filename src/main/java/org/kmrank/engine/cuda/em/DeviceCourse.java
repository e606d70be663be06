package org.kmrank.engine.cuda.em;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.TimeGrid;
import org.kmrank.engine.GapLadder;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Struct;

/**
 * A time course on the card.
 *
 * @param missingTimes for each gene, the time of each cell that it misses
 * @param struct the {@code Course} of {@code course.cuh}
 */
record DeviceCourse(Sampling sampling, GapLadder ladder, int[][] missingTimes, boolean missesCells, Struct struct) {
    private static final int[] NONE = {};

    static DeviceCourse upload(TimeCourse course, DeviceMemory memory, Workers workers) {
        Sampling sampling = course.sampling();
        GapLadder ladder = GapLadder.of(TimeGrid.of(sampling));
        int[] firstSample = new int[course.timeCount() + 1];
        for (int t = 0; t < course.timeCount(); t++) {
            firstSample[t + 1] = firstSample[t] + sampling.replicates(t);
        }
        int[] timeOfSample = IntStream.range(0, course.sampleCount())
                .map(sampling::timeIndex)
                .toArray();
        int[] rungs = ladder.rungs().stream()
                .flatMapToInt(rung -> IntStream.of(rung.steps(), rung.first(), rung.second(), rung.uses()))
                .toArray();
        Struct struct = Struct.of(
                memory.doubles(course.values()),
                memory.ints(firstSample),
                memory.ints(timeOfSample),
                memory.ints(rungs),
                memory.ints(ladder.rungOfTime()),
                course.sampleCount(),
                course.timeCount(),
                ladder.rungs().size());
        int[][] missingTimes = new int[course.geneCount()][];
        workers.forEachIndex(missingTimes.length, gene -> missingTimes[gene] = missingTimes(course, gene));
        boolean missesCells = Arrays.stream(missingTimes).anyMatch(times -> times.length > 0);
        return new DeviceCourse(sampling, ladder, missingTimes, missesCells, struct);
    }

    int timeCount() {
        return sampling.timeCount();
    }

    int rungCount() {
        return ladder.rungs().size();
    }

    private static int[] missingTimes(TimeCourse course, int gene) {
        double[] values = course.values();
        int samples = course.sampleCount();
        int[] found = NONE;
        int count = 0;
        for (int sample = 0; sample < samples; sample++) {
            if (Double.isNaN(values[gene * samples + sample])) {
                found = count == 0 ? new int[samples] : found;
                found[count++] = course.sampling().timeIndex(sample);
            }
        }
        return count == 0 ? NONE : Arrays.copyOf(found, count);
    }
}
