package org.kmrank.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kmrank.io.Content;
import org.kmrank.io.Json;
import org.kmrank.io.results.ResultFiles;
import org.kmrank.io.results.ResultsFolder;
import org.kmrank.io.results.RunJson;
import org.kmrank.io.table.Fingerprints;

/**
 * The files of a command, each named once: they are checked before the work, and made from its result after it.
 *
 * @param <R> the result
 */
final class Outputs<R> {
    static final String REPORT = "report.html";

    private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");

    private final Kmrank kmrank;
    private final @Nullable ResultsFolder folder;
    private final SequencedMap<String, Function<R, ? extends Content>> files = new LinkedHashMap<>();
    private final Map<Path, Function<R, ? extends Content>> elsewhere = new LinkedHashMap<>();
    private @Nullable Function<R, ? extends Content> printed;

    Outputs(Kmrank kmrank, @Nullable ResultsFolder folder) {
        this.kmrank = kmrank;
        this.folder = folder;
    }

    /** A file for the folder. Without a folder the first is printed, and the others are never made. */
    Outputs<R> add(String name, Function<R, ? extends Content> content) {
        files.put(name, content);
        return this;
    }

    /** What to print without a folder, if not the first file. */
    Outputs<R> orPrint(Function<R, ? extends Content> content) {
        printed = content;
        return this;
    }

    /** A file that the user has named in full, and that is written with or without a folder. */
    Outputs<R> addAt(Path file, Function<R, ? extends Content> content) {
        elsewhere.put(file, content);
        return this;
    }

    /** Refuses now what could not be written after the work. Call it once the inputs are read. */
    void check() {
        makeWay();
    }

    /** Writes everything, with a record that tells only whose files they are. */
    void write(R result) {
        write(result, json -> json);
    }

    /** @param details adds to {@code run.json}, once the other files are written */
    void write(R result, UnaryOperator<Json> details) {
        List<Path> outdated = makeWay();
        Map<Path, Content> all = new LinkedHashMap<>();
        elsewhere.forEach((file, content) -> all.put(file, content.apply(result)));
        if (folder != null) {
            Path path = folder.path();
            String command = folder.command();
            files.forEach((name, content) -> all.put(path.resolve(name), content.apply(result)));
            Map<String, String> tables = new LinkedHashMap<>();
            // A page names its input by the path, which a repeat may spell otherwise, so pages are not compared.
            Map<String, String> pages = new LinkedHashMap<>();
            all.replaceAll((file, content) -> {
                String name = String.valueOf(file.getFileName());
                return ResultFiles.isSame(file, path.resolve(name))
                        ? Fingerprints.telling(content, sum -> (name.endsWith(".html") ? pages : tables).put(name, sum))
                        : content;
            });
            all.put(
                    path.resolve(ResultsFolder.RECORD),
                    out -> details.apply(RunJson.of(Kmrank.version(), command, tables, pages))
                            .indented()
                            .writeTo(out));
        }
        new ResultFiles(kmrank.inputs()).write(all, outdated);
        if (folder == null) {
            OutputOptions.print(
                    kmrank, (printed != null ? printed : files.firstEntry().getValue()).apply(result));
        }
    }

    /** Returns the files of an earlier run that will have to go. */
    private List<Path> makeWay() {
        List<Path> places = new ArrayList<>(elsewhere.keySet());
        if (folder == null) {
            places.forEach(new ResultFiles(kmrank.inputs())::check);
            places.add(STANDARD_OUTPUT);
            ResultFiles.checkDistinct(places);
            return List.of();
        }
        List<String> names = Stream.concat(files.keySet().stream(), Stream.of(ResultsFolder.RECORD))
                .toList();
        names.stream().map(folder.path()::resolve).forEach(places::add);
        places.forEach(new ResultFiles(kmrank.inputs())::check);
        ResultFiles.checkDistinct(places);
        return folder.makeWayFor(names);
    }
}
