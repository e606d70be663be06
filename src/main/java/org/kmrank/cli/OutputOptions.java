package org.kmrank.cli;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.io.Content;
import org.kmrank.io.results.ResultFiles;
import org.kmrank.io.results.ResultsFolder;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Where a command's results go. */
final class OutputOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "-o",
            paramLabel = "DIR",
            description = "Write all result files to this folder, in place of the table on standard output.")
    private @Nullable Path folder;

    boolean hasFolder() {
        return folder != null;
    }

    @Nullable
    Path folder() {
        return folder;
    }

    /** The command's files, none as yet. */
    <R> Outputs<R> files(Kmrank kmrank) {
        if (folder != null && folder.toString().isBlank()) {
            // As from a variable that was never set.
            throw new InputException("-o needs the name of a folder; . is the working one.");
        }
        return new Outputs<>(
                kmrank,
                folder == null ? null : new ResultsFolder(folder, command.name()),
                ThreadOptions.workersOf(command));
    }

    static void print(Kmrank kmrank, Content content) {
        ResultFiles.stream(content, kmrank.out(), "standard output");
    }

    static void writeFile(Kmrank kmrank, Path file, Content content) {
        new ResultFiles(kmrank.inputs()).write(Map.of(file, content));
    }
}
