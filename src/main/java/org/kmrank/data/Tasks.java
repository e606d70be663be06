package org.kmrank.data;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs numbered tasks that stand alone, on as many threads as the caller allows. */
@FunctionalInterface
public interface Tasks {
    Tasks IN_TURN = (count, task) -> IntStream.range(0, count).forEach(task);

    /** Fewer cells are done before threads have paid for themselves. */
    int CELLS_WORTH_THREADS = 2_000_000;

    int GENES_OF_A_TASK = 1024;

    void run(int count, IntConsumer task);

    /** These threads for a large course, and none for a small one. */
    default Tasks ifWorthwhile(TimeCourse course) {
        return course.values().length < CELLS_WORTH_THREADS ? IN_TURN : this;
    }

    default void forEachGene(TimeCourse course, IntConsumer work) {
        int genes = course.geneCount();
        run(Math.ceilDiv(genes, GENES_OF_A_TASK), task -> {
            for (int gene = task * GENES_OF_A_TASK; gene < Math.min(genes, (task + 1) * GENES_OF_A_TASK); gene++) {
                work.accept(gene);
            }
        });
    }
}
