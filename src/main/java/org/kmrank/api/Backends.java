package org.kmrank.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.kmrank.engine.Backend;
import org.kmrank.engine.BackendUnavailableException;
import org.kmrank.engine.Workers;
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
     * Opens a back end for a job of about so many floating-point operations. CUDA takes the first visible card.
     *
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
        return switch (choice) {
            case CPU -> new CpuBackend(workers);
            case CUDA -> find(cards).open(workers);
            case AUTO ->
                cardsIfSooner(cards, workers, new Forecast(flops, workers.threads()))
                        .orElseGet(() -> new CpuBackend(workers));
        };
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

    private static Optional<Backend> cardsIfSooner(List<Integer> numbers, Workers workers, Forecast forecast) {
        if (!forecast.anyCardCouldWin()) {
            return Optional.empty();
        }
        try {
            Cards cards = find(numbers);
            return forecast.cardsWin(cards.peakFlops(), cards.haveCachedKernels())
                    ? Optional.of(cards.open(workers))
                    : Optional.empty();
        } catch (BackendUnavailableException _) {
            return Optional.empty();
        }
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
