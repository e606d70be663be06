package org.kmrank.cli;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.kmrank.io.design.ExperimentReader;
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
        ExperimentReader.Inspection inspection = ExperimentReader.inspect(input.settings(), threads.workers());
        List<String> lines = new ArrayList<>(inspection.experiment().summary());
        lines.addAll(inspection.details());
        OutputOptions.print(
                kmrank, out -> out.write((String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8)));
    }
}
