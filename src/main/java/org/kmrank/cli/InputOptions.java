package org.kmrank.cli;

import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kmrank.api.Experiments;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Transform;
import org.kmrank.io.InputSettings;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The table that a command reads, and the options that say how. */
final class InputOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "A table of genes by samples: text, gzip or xlsx; - for standard input.")
    private Path file;

    @Option(
            names = "--columns",
            paramLabel = "REGEX",
            description = "Use only the sample columns whose header has a match.")
    private @Nullable String columns;

    @Option(
            names = "--times",
            paramLabel = "LIST",
            description = "The sample columns' times, in the file's order: 0,10,25 or first:step:last.")
    private @Nullable String times;

    @Option(names = "--samples", paramLabel = "SHEET", description = "A sample sheet, joined to the columns by name.")
    private @Nullable Path sheet;

    @Option(names = "--time-column", paramLabel = "NAME", description = "The sheet's column of times.")
    private @Nullable String timeColumn;

    @Option(
            names = "--series-column",
            paramLabel = "NAME",
            description = "The sheet's column of strains or conditions; several joined by commas, or none.")
    private @Nullable String seriesColumn;

    @Option(
            names = "--subject-column",
            paramLabel = "NAME",
            description = "The sheet's column of donors, animals or cultures that were sampled repeatedly, or none.")
    private @Nullable String subjectColumn;

    @Option(
            names = "--batch-column",
            paramLabel = "NAME",
            description = "The sheet's column of batches; several joined by commas, or none.")
    private @Nullable String batchColumn;

    @Option(
            names = "--transform",
            paramLabel = "auto|none|log2|counts",
            description = "What to do to the values first (default: auto, which goes by the values).")
    private Transform transform = Transform.AUTO;

    InputSettings settings() {
        if (sheet == null
                && Stream.of(timeColumn, seriesColumn, subjectColumn, batchColumn)
                        .anyMatch(Objects::nonNull)) {
            throw new InputException(
                    "--time-column, --series-column, --subject-column and --batch-column name columns of a sheet, so need --samples.");
        }
        return new InputSettings(
                file,
                columns,
                times,
                sheet == null
                        ? null
                        : new InputSettings.Sheet(sheet, timeColumn, seriesColumn, subjectColumn, batchColumn),
                transform);
    }

    /** Keeps results from overwriting the inputs. */
    void protect(Kmrank kmrank) {
        kmrank.protect(file);
        if (sheet != null) {
            kmrank.protect(sheet);
        }
    }

    /** Reads the input, tells the user how, and keeps results from overwriting it. */
    Experiment read(Kmrank kmrank) {
        return read(kmrank, _ -> {});
    }

    /** The same, with a check that comes before any note, so that a refusal is all that the user sees. */
    Experiment read(Kmrank kmrank, Consumer<Experiment> check) {
        protect(kmrank);
        Experiment experiment = Experiments.read(settings(), ThreadOptions.workersOf(command));
        check.accept(experiment);
        kmrank.startup().expectAnalysing(experiment);
        experiment.remarks().forEach(kmrank::note);
        return experiment;
    }
}
