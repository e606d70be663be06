package org.kmrank.cli;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.kmrank.api.Experiments;
import org.kmrank.data.Experiment;
import org.kmrank.prepare.SeriesSummary;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "check",
        description = "Say how a file is read and what would be set aside, and fit nothing.",
        footerHeading = "%nExamples:%n",
        footer = {"  kmrank check counts.tsv", "  kmrank check counts.tsv --columns '^wt' --times 0:10:160"})
final class CheckCommand implements Runnable {
    @ParentCommand
    private Kmrank kmrank;

    @Mixin
    private InputOptions input;

    @Mixin
    private ThreadOptions threads;

    @Override
    public void run() {
        Experiment experiment = Experiments.read(input.settings(), threads.workers());
        List<String> lines = new ArrayList<>(experiment.summary());
        experiment.series().forEach(series -> lines.addAll(SeriesSummary.details(series)));
        OutputOptions.print(
                kmrank, out -> out.write((String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8)));
    }
}
