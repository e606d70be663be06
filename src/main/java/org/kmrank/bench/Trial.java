package org.kmrank.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One load on one target: checked when it is made, and then timed a round at a time. */
final class Trial {
    /** A batch of twice the tasks that takes no more than this many times as long shows that the device had room. */
    private static final double NEARLY_FREE = 1.3;

    final Load load;
    final Target target;
    private final Stopwatch stopwatch;
    private final double error;
    private final List<Double> rates = new ArrayList<>();
    private int tasks;
    private double secondsOfABatch;

    Trial(Load load, Target target, Stopwatch stopwatch) {
        this.load = load;
        this.target = target;
        this.stopwatch = stopwatch;
        error = load.check(target);
        tasks = target.workers().threads();
    }

    /** Runs batches for at least so long, and at least one. */
    void run(double seconds) {
        load.withBatch(target, tasks, batch -> secondsOfABatch = stopwatch.round(batch, seconds));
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
