package org.kmrank.data;

import java.util.function.IntConsumer;
import java.util.function.IntToDoubleFunction;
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

    /** Work on the indices from one to just before another, which may share its scratch buffers among them. */
    interface Stretch {
        void accept(int from, int to);
    }

    /** Cuts the indices from 0 into stretches, in the same places for any number of threads. */
    default void forEachStretch(int count, Stretch work) {
        run(
                Math.ceilDiv(count, INDICES_OF_A_TASK),
                task -> work.accept(task * INDICES_OF_A_TASK, Math.min(count, (task + 1) * INDICES_OF_A_TASK)));
    }

    /** Does a small piece of work for every index from 0. */
    default void forEachIndex(int count, IntConsumer work) {
        forEachStretch(count, (from, to) -> {
            for (int index = from; index < to; index++) {
                work.accept(index);
            }
        });
    }

    /** A figure for every index from 0. */
    default double[] figures(int count, IntToDoubleFunction figure) {
        double[] figures = new double[count];
        forEachIndex(count, index -> figures[index] = figure.applyAsDouble(index));
        return figures;
    }

    default void forEachGene(TimeCourse course, IntConsumer work) {
        forEachIndex(course.geneCount(), work);
    }
}
