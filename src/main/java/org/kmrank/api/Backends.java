package org.kmrank.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Supplier;
import org.kmrank.engine.Backend;
import org.kmrank.engine.BackendUnavailableException;
import org.kmrank.engine.Workers;
import org.kmrank.engine.check.CheckedBackend;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.engine.cuda.Cards;

/** Lists the back ends, and opens the right one for a job. */
public final class Backends {
    /**
     * The processor or a card of this machine.
     *
     * @param detail what it is, or why it can't be used and what to do
     */
    public record Device(BackendChoice backend, boolean isAvailable, String detail) {}

    private Backends() {}

    /**
     * Opens a back end. CUDA takes the first visible card, and has the processor check a sample of its answers. AUTO
     * gives the processor: only an {@link Analyser} can time a job, and do it again if the card fails.
     *
     * @param flops roughly the job's floating-point operations, as {@link Analyser.Builder#backend(DoubleFunction)} gives them
     * @throws BackendUnavailableException if CUDA is required and can't run
     */
    public static Backend open(BackendChoice choice, Workers workers, double flops) {
        return open(choice, List.of(), workers, flops);
    }

    /**
     * The same, with the cards that share the job if CUDA runs it.
     *
     * @param cards their numbers among those that {@code CUDA_VISIBLE_DEVICES} shows, from 0; none means the first
     */
    public static Backend open(BackendChoice choice, List<Integer> cards, Workers workers, double flops) {
        return choice == BackendChoice.CUDA ? card(cards, workers).opener().get() : new CpuBackend(workers);
    }

    /**
     * Tells before any work is done whether CUDA lacks something, without starting a card.
     *
     * @param cards as for {@link #open(BackendChoice, List, Workers, double)}
     * @throws BackendUnavailableException if the driver, one of the cards or a library is missing
     */
    public static void requireCuda(List<Integer> cards) {
        find(cards).requireLibraries();
    }

    /** Finds the cards and their libraries. The checks are small, so each stays on the thread that asks. */
    static Placement.Card card(List<Integer> numbers, Workers workers) {
        long start = System.nanoTime();
        Cards cards = find(numbers);
        cards.requireLibraries();
        return new Placement.Card(
                cards.description(),
                () -> new CheckedBackend(cards.open(workers), new CpuBackend(new Workers(1))),
                cards::cachedKernels,
                (System.nanoTime() - start) / 1e9);
    }

    private static Cards find(List<Integer> numbers) {
        return Cards.visible().numbered(numbers.isEmpty() ? List.of(0) : numbers);
    }

    /** The processor, and then each visible card or the reason why there is none. */
    public static List<Device> list(Workers workers) {
        List<Device> devices = new ArrayList<>();
        devices.add(describe(BackendChoice.CPU, "", () -> new CpuBackend(workers)));
        try {
            Cards cards = Cards.visible();
            for (int number : cards.numbers()) {
                devices.add(describe(
                        BackendChoice.CUDA,
                        "device " + number + ": ",
                        () -> cards.numbered(List.of(number)).open(workers)));
            }
        } catch (BackendUnavailableException reason) {
            devices.add(new Device(BackendChoice.CUDA, false, String.valueOf(reason.getMessage())));
        }
        return List.copyOf(devices);
    }

    private static Device describe(BackendChoice kind, String label, Supplier<Backend> opener) {
        try (Backend backend = opener.get()) {
            return new Device(kind, true, backend.description());
        } catch (BackendUnavailableException reason) {
            return new Device(kind, false, label + reason.getMessage());
        }
    }
}
