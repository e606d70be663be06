package org.kmrank.cli;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Experiment;
import org.kmrank.io.DesignTable;
import org.kmrank.io.Table;
import org.kmrank.io.design.ExperimentReader;
import org.kmrank.io.results.ResultFiles;
import org.kmrank.prepare.SeriesSummary;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "check",
        description = "Say how a file is read and what would be set aside, and fit nothing.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  kmrank check counts.tsv",
            "  kmrank check counts.tsv --write-sheet samples.tsv",
            "  kmrank check counts.tsv --columns '^wt' --times 0:10:160"
        })
final class CheckCommand implements Runnable {
    @ParentCommand
    private Kmrank kmrank;

    @Mixin
    private InputOptions input;

    @Mixin
    private ThreadOptions threads;

    @Option(
            names = "--write-sheet",
            paramLabel = "SHEET",
            description =
                    "Write the design as far as it was understood, even if it is refused, as a sheet for --samples.")
    private @Nullable Path sheet;

    @Override
    public void run() {
        input.protect(kmrank);
        Experiment experiment = ExperimentReader.read(input.settings(), threads.workers(), design -> {
            if (sheet != null) {
                Table table = DesignTable.of(design);
                // The sheet is made to be filled in, and the same command is easily run again.
                ResultFiles.checkNothingIsLost(sheet, table);
                OutputOptions.writeFile(kmrank, sheet, table);
            }
        });
        List<String> lines = new ArrayList<>(experiment.summary());
        experiment.series().forEach(series -> lines.addAll(SeriesSummary.details(series)));
        OutputOptions.print(
                kmrank, out -> out.write((String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8)));
    }
}
