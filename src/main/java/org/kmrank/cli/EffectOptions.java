package org.kmrank.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which genes are called, and how those are grouped. */
final class EffectOptions {
    @Option(
            names = "--min-change",
            paramLabel = "X",
            defaultValue = "0",
            description = "Test against a change of X instead of none; on a log2 scale, 1 is twofold.")
    private double minChange;

    @Option(
            names = "--clusters",
            paramLabel = "K",
            description = "Group the called genes into K clusters, instead of as many as are distinct.")
    private @Nullable Integer clusters;

    double minChange() {
        return minChange;
    }

    @Nullable
    Integer clusters() {
        return clusters;
    }
}
