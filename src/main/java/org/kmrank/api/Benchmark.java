package org.kmrank.api;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.kmrank.bench.Bench;
import org.kmrank.bench.BenchSettings;
import org.kmrank.bench.Target;
import org.kmrank.bench.Throughput;
import org.kmrank.bench.WrongAnswerException;
import org.kmrank.engine.BackendUnavailableException;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.engine.cpu.FmaChains;
import org.kmrank.engine.cuda.Cards;

/**
 * This machine's throughput.
 *
 * @param rows for the processor on one thread and on all, and then for each card
 * @param notes what could not be timed, and why
 */
public record Benchmark(List<Throughput> rows, List<String> notes) {
    /** Times every available back end. */
    public static Benchmark run(BenchSettings settings) {
        return run(settings, BackendChoice.AUTO, List.of(), Workers.all(), Monitor.NONE);
    }

    /**
     * Times one kind of back end or, with {@link BackendChoice#AUTO}, all that are available.
     *
     * @param cards the cards to time as one back end; none means each visible card by itself
     * @throws BackendUnavailableException if CUDA is required and no card can run
     * @throws WrongAnswerException if a back end disagrees with an independent answer
     */
    public static Benchmark run(
            BenchSettings settings, BackendChoice choice, List<Integer> cards, Workers workers, Monitor monitor) {
        List<Target> targets = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        try {
            if (choice != BackendChoice.CUDA) {
                IntStream.of(1, workers.threads())
                        .distinct()
                        .mapToObj(Workers::new)
                        .forEach(team -> targets.add(new Target(new CpuBackend(team), team, OptionalDouble.empty())));
            }
            if (choice != BackendChoice.CPU) {
                for (BackendUnavailableException reason : openCards(cards, workers, targets)) {
                    if (targets.isEmpty()) {
                        throw reason;
                    }
                    notes.add("Not timed on cuda: " + reason.getMessage());
                }
            }
            List<Throughput> rows = new Bench(settings, monitor, System::nanoTime).run(targets);
            if (choice != BackendChoice.CUDA && FmaChains.ofThisMachine().isEmpty()) {
                notes.add("The processor's peak is not measured, as this Java runs no fused vector instructions.");
            }
            return new Benchmark(rows, List.copyOf(notes));
        } finally {
            targets.forEach(target -> target.backend().close());
        }
    }

    /** Adds those that start to the targets, and returns why the others don't. */
    private static List<BackendUnavailableException> openCards(
            List<Integer> numbers, Workers workers, List<Target> targets) {
        List<BackendUnavailableException> reasons = new ArrayList<>();
        List<Cards> groups = List.of();
        try {
            Cards visible = Cards.visible();
            groups = numbers.isEmpty()
                    ? visible.numbers().stream()
                            .map(number -> visible.numbered(List.of(number)))
                            .toList()
                    : List.of(visible.numbered(numbers));
        } catch (BackendUnavailableException reason) {
            reasons.add(reason);
        }
        for (Cards group : groups) {
            try {
                targets.add(new Target(group.open(workers), workers, OptionalDouble.of(group.peakFlops())));
            } catch (BackendUnavailableException reason) {
                reasons.add(reason);
            }
        }
        return reasons;
    }
}
