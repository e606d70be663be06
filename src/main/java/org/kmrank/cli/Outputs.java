package org.kmrank.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kmrank.engine.Workers;
import org.kmrank.io.Content;
import org.kmrank.io.Json;
import org.kmrank.io.results.FolderLock;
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
    private final Workers workers;
    private final SequencedMap<String, Function<R, ? extends Content>> files = new LinkedHashMap<>();
    private final Map<Path, Function<R, ? extends Content>> elsewhere = new LinkedHashMap<>();
    private @Nullable Function<R, ? extends Content> printed;

    Outputs(Kmrank kmrank, @Nullable ResultsFolder folder, Workers workers) {
        this.kmrank = kmrank;
        this.folder = folder;
        this.workers = workers;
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
        Map<Path, Content> all = new LinkedHashMap<>();
        elsewhere.forEach((file, content) -> all.put(file, made(content, result)));
        if (folder == null) {
            new ResultFiles(kmrank.inputs()).write(all, makeWay(), workers);
            OutputOptions.print(
                    kmrank, made(printed != null ? printed : files.firstEntry().getValue(), result));
            return;
        }
        Path path = folder.path();
        String command = folder.command();
        files.forEach((name, content) -> all.put(path.resolve(name), made(content, result)));
        Map<String, String> tables = Collections.synchronizedMap(new LinkedHashMap<>());
        // A page names its input by the path, which a repeat may spell otherwise, so pages are not compared.
        Map<String, String> pages = Collections.synchronizedMap(new LinkedHashMap<>());
        all.replaceAll((file, content) -> {
            String name = String.valueOf(file.getFileName());
            if (!ResultFiles.isSame(file, path.resolve(name))) {
                return content;
            }
            Map<String, String> sums = name.endsWith(".html") ? pages : tables;
            // Holds its place, whichever file is finished first.
            sums.put(name, "");
            return Fingerprints.telling(content, sum -> sums.put(name, sum));
        });
        all.put(
                path.resolve(ResultsFolder.RECORD),
                out -> details.apply(RunJson.of(Kmrank.version(), command, tables, pages))
                        .indented()
                        .writeTo(out));
        FolderLock.holding(path, () -> new ResultFiles(kmrank.inputs()).write(all, makeWay(), workers));
    }

    private Content made(Function<R, ? extends Content> content, R result) {
        return out -> content.apply(result).on(workers).writeTo(out);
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
