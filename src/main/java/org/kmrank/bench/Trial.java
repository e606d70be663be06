package org.kmrank.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;

/** One load on one target: checked when it is made, and then timed a round at a time. */
final class Trial {
    /** A batch of twice the tasks that takes no more than this many times as long shows that the device had room. */
    private static final double NEARLY_FREE = 1.3;

    private static final double NANOSECOND = 1e-9;

    final Load load;
    final Target target;
    private final LongSupplier clock;
    private final double error;
    private final List<Double> rates = new ArrayList<>();
    private int tasks;
    private double secondsOfABatch;

    /** @param clock in nanoseconds */
    Trial(Load load, Target target, LongSupplier clock) {
        this.load = load;
        this.target = target;
        this.clock = clock;
        error = load.check(target);
        tasks = target.workers().threads();
    }

    /** Runs batches for at least so long, and at least one. */
    void run(double seconds) {
        load.withBatch(target, tasks, batch -> {
            long start = clock.getAsLong();
            long batches = 0;
            double spent;
            do {
                batch.run();
                batches++;
                spent = (clock.getAsLong() - start) * NANOSECOND;
            } while (spent < seconds);
            secondsOfABatch = spent / batches;
        });
    }

    /** Doubles the batch until it takes about so long, and for as long as a card takes the extra tasks in its stride. */
    void growBatch(double seconds) {
        run(0);
        for (double before = Double.POSITIVE_INFINITY;
                2L * tasks <= load.mostTasks(target)
                        && (secondsOfABatch < seconds / 2
                                || (target.ratedFlops().isPresent() && secondsOfABatch < NEARLY_FREE * before)); ) {
            before = secondsOfABatch;
            tasks *= 2;
            run(0);
        }
    }

    void timeRound(double seconds) {
        run(seconds);
        rates.add(tasks * load.countOfATask() / secondsOfABatch);
    }

    double bestFlops() {
        return Collections.max(rates) * load.flopsOfOne();
    }

    Throughput result(Throughput.Peak peak) {
        return new Throughput(
                target.backend().description(),
                target.workers().threads(),
                load.work(),
                load.shape(),
                tasks * load.countOfATask(),
                rates.stream().mapToDouble(Double::doubleValue).toArray(),
                load.flopsOfOne(),
                peak,
                error);
    }
}
