package org.kmrank.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;
import org.kmrank.io.Content;
import org.kmrank.io.results.ResultFiles;
import picocli.CommandLine.Option;

/** Where a command's results go. */
final class OutputOptions {
    static final String REPORT = "report.html";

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

    /** Refuses now what could not be written after the work. Call it once the inputs are read. */
    void check(Kmrank kmrank, String... names) {
        if (folder != null) {
            ResultFiles results = new ResultFiles(kmrank.inputs());
            for (String name : names) {
                results.check(folder.resolve(name));
            }
        }
    }

    /** Writes all the files to the folder or, without one, the first to standard output. */
    void write(Kmrank kmrank, SequencedMap<String, ? extends Content> files) {
        if (folder == null) {
            print(kmrank, files.firstEntry().getValue());
            return;
        }
        Map<Path, Content> placed = new LinkedHashMap<>();
        for (Map.Entry<String, ? extends Content> file : files.entrySet()) {
            placed.put(folder.resolve(file.getKey()), file.getValue());
        }
        new ResultFiles(kmrank.inputs()).write(placed);
    }

    /** The same for a command with one result. */
    void write(Kmrank kmrank, String name, Content content) {
        write(kmrank, new LinkedHashMap<>(Map.of(name, content)));
    }

    static void print(Kmrank kmrank, Content content) {
        ResultFiles.stream(content, kmrank.out(), "standard output");
    }

    static void writeFile(Kmrank kmrank, Path file, Content content) {
        new ResultFiles(kmrank.inputs()).write(Map.of(file, content));
    }
}
