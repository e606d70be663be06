package org.kmrank.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.kmrank.data.Heap;
import org.kmrank.data.InputException;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.cpu.FmaChains;

/**
 * Checks, warms up and times every load on every target. Each round goes through them all, so that a machine whose
 * speed drifts is unfair to none.
 *
 * @param clock in nanoseconds
 */
public record Bench(BenchSettings settings, Monitor monitor, LongSupplier clock) {
    /** The rounds' worth of time that the JIT gets for a kind of work, over all its trials. */
    private static final int ROUNDS_TO_WARM_A_WORK = 25;

    /** With shorter rounds the JIT may not have compiled the peak's loop, which is then no peak. */
    private static final double SECONDS_OF_A_WARM_PEAK = 0.01;

    /**
     * A row for each target, kind of work and shape, in that order.
     *
     * @throws WrongAnswerException if a target disagrees with an independent answer
     */
    public List<Throughput> run(List<Target> targets) {
        checkRoom(targets);
        List<Load> loads = loads();
        List<Trial> trials = new ArrayList<>();
        each(
                "checking answers",
                targets,
                target -> loads.stream()
                        .filter(load ->
                                load.work() != Work.FMA || target.ratedFlops().isEmpty())
                        .forEach(load -> trials.add(new Trial(load, target, new Stopwatch(clock)))));
        if (settings.seconds() > 0) {
            each("warming up", trials, trial -> trial.run(secondsToWarm(trial, trials)));
            each("sizing batches", trials, trial -> trial.growBatch(settings.seconds()));
        }
        List<Trial> turns = new ArrayList<>();
        for (int round = 0; round < settings.rounds(); round++) {
            turns.addAll(trials);
        }
        each("timing", turns, trial -> trial.timeRound(settings.seconds()));
        return trials.stream()
                .map(trial -> trial.result(peak(trial.target, trials)))
                .toList();
    }

    /** Every table is held throughout, and each thread packs its own copy of the one at hand. */
    private void checkRoom(List<Target> targets) {
        int threads = targets.stream()
                .mapToInt(target -> target.workers().threads())
                .max()
                .orElse(1);
        double held = 0;
        double working = 0;
        for (Shape shape : settings.shapes()) {
            double m = shape.dimension();
            double table = Double.BYTES * (double) shape.genes() * (shape.times() + 20);
            double fit = table + Double.BYTES * m * (5.0 * shape.genes() + 8 * m * shape.times());
            held += table;
            working = Math.max(working, 2 * table + threads * fit);
        }
        if (held + working > Heap.TABLE.bytes()) {
            throw new InputException(
                    "Timing these shapes on " + threads + " threads does not fit in " + Heap.described()
                            + "; give fewer or smaller ones, or " + Heap.howToGetMore((long) (held + working)) + ".");
        }
    }

    private List<Load> loads() {
        List<Load> loads = new ArrayList<>();
        List<Load> scans = new ArrayList<>();
        FmaChains.ofThisMachine().map(FmaLoad::new).ifPresent(loads::add);
        each("working out answers", settings.shapes(), shape -> {
            TimeCourse course = shape.course(settings.seed());
            if (settings.works().contains(Work.EM)) {
                loads.add(new EmLoad(shape, course, settings.seed()));
            }
            if (settings.works().contains(Work.PAIRS)) {
                scans.add(new PairLoad(shape, course));
            }
        });
        loads.addAll(scans);
        return loads;
    }

    private double secondsToWarm(Trial trial, List<Trial> trials) {
        long alike = trials.stream()
                .filter(other -> other.load.work() == trial.load.work())
                .count();
        // The peak is one small loop, which is compiled while any other work warms up.
        boolean isMeanwhile = trial.load.work() == Work.FMA && alike < trials.size();
        double rounds = isMeanwhile ? 0 : (double) ROUNDS_TO_WARM_A_WORK / alike;
        return settings.seconds() * Math.max(2, rounds);
    }

    private Throughput.Peak peak(Target target, List<Trial> trials) {
        double measured = trials.stream()
                .filter(trial -> trial.target.equals(target) && trial.load.work() == Work.FMA)
                .filter(_ -> settings.seconds() >= SECONDS_OF_A_WARM_PEAK)
                .mapToDouble(Trial::bestFlops)
                .findFirst()
                .orElse(Double.NaN);
        return new Throughput.Peak(
                target.ratedFlops().orElse(measured), target.ratedFlops().isPresent());
    }

    private <T> void each(String phase, List<T> items, Consumer<T> step) {
        monitor.update(phase, 0, items.size());
        for (int done = 0; done < items.size(); done++) {
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException("Interrupted.");
            }
            step.accept(items.get(done));
            monitor.update(phase, done + 1, items.size());
        }
    }
}
