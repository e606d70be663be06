package org.kmrank.cli;

import org.jspecify.annotations.Nullable;
import org.kmrank.rank.RankSettings;
import picocli.CommandLine.Option;

/** How the genes are split. */
final class PartitionOptions {
    @Option(
            names = "--partition-size",
            paramLabel = "N",
            description =
                    "The fewest genes fitted together; the default method makes at least five partitions (default: ${DEFAULT-VALUE}).")
    private int size = RankSettings.builder().build().partitionSize();

    @Option(
            names = "--partitionings",
            paramLabel = "K",
            description = "How many times the genes are split at random (default: 2, or 5 for the paper's method).")
    private @Nullable Integer partitionings;

    RankSettings.Builder addTo(RankSettings.Builder settings) {
        return (partitionings == null ? settings : settings.partitionings(partitionings)).partitionSize(size);
    }

    /** Has run.json record the number, where it does not depend on the data. */
    void settle(RankSettings settings) {
        partitionings = settings.stopsIfFitsAgree() ? null : settings.partitionings();
    }
}
