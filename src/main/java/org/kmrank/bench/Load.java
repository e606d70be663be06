package org.kmrank.bench;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One kind of work on one shape, in batches of any number of tasks. */
interface Load {
    Work work();

    @Nullable
    Shape shape();

    /** The fits, pairs or multiply-adds in one task. */
    long countOfATask();

    /** The operations that count for one of those. */
    double flopsOfOne();

    int mostTasks(Target target);

    /**
     * Holds the target to independent answers, and returns the largest relative difference.
     *
     * @throws WrongAnswerException if that is more than rounding explains
     */
    double check(Target target);

    /** Loads the data, and hands over what runs one batch. That too throws if it sees a wrong answer. */
    void withBatch(Target target, int tasks, Consumer<Runnable> user);
}
