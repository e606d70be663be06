package org.kmrank.data;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs numbered tasks that stand alone, on as many threads as the caller allows. */
@FunctionalInterface
public interface Tasks {
    Tasks IN_TURN = (count, task) -> IntStream.range(0, count).forEach(task);

    /** Fewer cells are done before threads have paid for themselves. */
    int CELLS_WORTH_THREADS = 2_000_000;

    int INDICES_OF_A_TASK = 1024;

    void run(int count, IntConsumer task);

    /** These threads for a large course, and none for a small one. */
    default Tasks ifWorthwhile(TimeCourse course) {
        return course.values().length < CELLS_WORTH_THREADS ? IN_TURN : this;
    }

    /** Does a small piece of work for every index from 0. */
    default void forEachIndex(int count, IntConsumer work) {
        run(Math.ceilDiv(count, INDICES_OF_A_TASK), task -> {
            int end = Math.min(count, (task + 1) * INDICES_OF_A_TASK);
            for (int index = task * INDICES_OF_A_TASK; index < end; index++) {
                work.accept(index);
            }
        });
    }

    default void forEachGene(TimeCourse course, IntConsumer work) {
        forEachIndex(course.geneCount(), work);
    }
}
