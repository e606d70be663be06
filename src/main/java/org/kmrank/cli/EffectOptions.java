package org.kmrank.cli;

import org.jspecify.annotations.Nullable;
import org.kmrank.rank.PeriodBand;
import picocli.CommandLine.Option;

/** Which genes are called, and how those are grouped. */
final class EffectOptions {
    @Option(
            names = "--period",
            paramLabel = "LOW..HIGH",
            description = "The period of the rhythms to look for, or its range, in the unit of the times.")
    private @Nullable String period;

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

    @Nullable
    PeriodBand period() {
        return period == null ? null : PeriodBand.parse(period);
    }

    double minChange() {
        return minChange;
    }

    @Nullable
    Integer clusters() {
        return clusters;
    }
}
