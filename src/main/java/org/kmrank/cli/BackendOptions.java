package org.kmrank.cli;

import java.util.ArrayList;
import java.util.List;
import org.kmrank.api.BackendChoice;
import org.kmrank.api.Backends;
import org.kmrank.data.InputException;
import org.kmrank.engine.Seeds;
import org.kmrank.engine.Workers;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a command computes, and from which seed. */
final class BackendOptions {
    static final String NAME = "--backend";

    @Option(
            names = NAME,
            paramLabel = "auto|cpu|cuda",
            description = "Where to compute (default: auto, whichever is faster; cuda never falls back).")
    private BackendChoice choice = BackendChoice.AUTO;

    @Option(
            names = "--device",
            paramLabel = "N",
            split = ",",
            description = "The cards to share the run, as kmrank devices numbers them; turns auto into cuda.")
    private List<Integer> cards = new ArrayList<>();

    @Mixin
    private ThreadOptions threads;

    @Option(names = "--seed", paramLabel = "S", description = "Seeds all that is random (default: ${DEFAULT-VALUE}).")
    private long seed = Seeds.DEFAULT;

    Workers workers() {
        return threads.workers();
    }

    long seed() {
        return seed;
    }

    /** Whoever names a card must hear if it is absent, or would not be used. */
    BackendChoice wanted() {
        if (choice == BackendChoice.CPU && !cards.isEmpty()) {
            throw new InputException("--device names a card, which --backend cpu would not use; give one of the two.");
        }
        return cards.isEmpty() ? choice : BackendChoice.CUDA;
    }

    List<Integer> cards() {
        return cards;
    }

    /** Refuses a CUDA that is required and absent, before a table is read for nothing. */
    void check() {
        if (wanted() == BackendChoice.CUDA) {
            Backends.requireCuda(cards);
        }
    }
}
