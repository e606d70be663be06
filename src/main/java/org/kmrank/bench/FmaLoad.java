package org.kmrank.bench;

import java.util.Collections;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.cpu.FmaChains;

/** The processor's peak. A task is one run of the chains, and every thread makes as many. */
record FmaLoad(FmaChains chains) implements Load {
    @Override
    public Work work() {
        return Work.FMA;
    }

    @Override
    public @Nullable Shape shape() {
        return null;
    }

    @Override
    public long countOfATask() {
        return (long) chains.chains() * FmaChains.STEPS;
    }

    @Override
    public double flopsOfOne() {
        return 2;
    }

    @Override
    public int mostTasks(Target target) {
        return target.workers().threads() << 12;
    }

    /** No chain was left out, and none was cut short. */
    @Override
    public double check(Target target) {
        double[] actual = starts();
        double[] expected = starts();
        chains.advance(actual);
        double error = 0;
        for (int chain = 0; chain < expected.length; chain++) {
            for (int step = 0; step < FmaChains.STEPS; step++) {
                expected[chain] += expected[chain] * expected[chain];
            }
            String device = target.backend().description();
            error = Math.max(
                    error, WrongAnswerException.unlessClose(1 / actual[chain], 1 / expected[chain], device, "a sum"));
        }
        return error;
    }

    @Override
    public void withBatch(Target target, int tasks, Consumer<Runnable> user) {
        int threads = target.workers().threads();
        user.accept(() -> target.workers().forEach(Collections.nCopies(threads, tasks / threads), runs -> {
            double[] values = starts();
            for (int run = 0; run < runs; run++) {
                chains.advance(values);
            }
        }));
    }

    /** From between -1 and 0 a chain creeps towards 0 as -1 / steps, so it neither overflows nor turns subnormal. */
    private double[] starts() {
        double[] values = new double[chains.chains()];
        for (int chain = 0; chain < values.length; chain++) {
            values[chain] = -1.0 / (2 + chain);
        }
        return values;
    }
}
