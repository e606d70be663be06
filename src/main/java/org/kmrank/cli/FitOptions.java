package org.kmrank.cli;

import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.Innovation;
import org.kmrank.rank.RankSettings;
import picocli.CommandLine.Option;

/** How each model is fitted. */
final class FitOptions {
    @Option(
            names = "--dimension",
            paramLabel = "auto|M",
            description = "The number of regulators, below the number of times (default: auto).")
    private String dimension = "auto";

    @Option(
            names = "--restarts",
            paramLabel = "K",
            description =
                    "Fits from different starting values (default: 3; the default method stops at 1 if the fits agree).")
    private @Nullable Integer restarts;

    @Option(
            names = "--tolerance",
            paramLabel = "X",
            description =
                    "Stop when the log-likelihood gains less than this share; 0 never stops early (default: 0.0005).")
    private double tolerance = FitSettings.DEFAULT.tolerance();

    @Option(
            names = "--max-iterations",
            paramLabel = "N",
            description = "The most iterations of a fit (default: ${DEFAULT-VALUE}).")
    private int maxIterations = FitSettings.DEFAULT.maxIterations();

    @Option(
            names = "--innovation",
            paramLabel = "woodbury|dense",
            description =
                    "How the innovation covariance is inverted; dense is the slow, independent check (default: woodbury).")
    private Innovation innovation = Innovation.WOODBURY;

    RankSettings.Builder addTo(RankSettings.Builder settings) {
        return (restarts == null ? settings : settings.restarts(restarts))
                .dimension(dimension())
                .tolerance(tolerance)
                .maxIterations(maxIterations)
                .innovation(innovation);
    }

    /** Has run.json record the number, where it does not depend on the data. */
    void settle(RankSettings settings) {
        restarts = settings.stopsIfFitsAgree() ? null : settings.restarts();
    }

    private @Nullable Integer dimension() {
        try {
            return dimension.equalsIgnoreCase("auto") ? null : Integer.valueOf(dimension);
        } catch (NumberFormatException problem) {
            throw new InputException("--dimension takes auto or a whole number, not '" + dimension + "'.", problem);
        }
    }
}
