package org.kmrank.cli;

import org.kmrank.data.InputException;
import org.kmrank.engine.Workers;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** How many threads a command may use, for reading as well as for its work. */
final class ThreadOptions {
    private static final String NAME = "--threads";

    /** Beyond any machine. Work is cut and buffers are made by the number of threads, so far more would swamp it. */
    private static final int MOST = Math.max(1024, Workers.all().threads());

    @Option(names = NAME, paramLabel = "N", description = "Default: the processors allowed to this process.")
    private int threads = Workers.all().threads();

    /** Those that a command was given; all, if it lacks these options. */
    static Workers workersOf(CommandSpec command) {
        OptionSpec option = command.findOption(NAME);
        return option == null ? Workers.all() : workers(option.<Integer>getValue());
    }

    Workers workers() {
        return workers(threads);
    }

    private static Workers workers(int threads) {
        if (threads < 1 || threads > MOST) {
            throw new InputException(NAME + " must be from 1 to " + MOST + ", not " + threads + ".");
        }
        return new Workers(threads);
    }
}
