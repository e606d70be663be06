package org.kmrank.io.results;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.kmrank.data.InputException;
import org.kmrank.io.table.Fingerprints;
import org.kmrank.text.Words;

/**
 * A folder holds one run. The next run of the same command takes the place of its files, which are those that its
 * {@code run.json} lists and that still have the listed fingerprint. Every other file is the user's.
 */
public final class ResultsFolder {
    public static final String RECORD = "run.json";

    private static final String PAGE = "(?s)<!doctype html>.*<title>kmrank report</title>";

    // Up to 0.2.0 a record listed no page, and curves.tsv could outlast its run. These are known by how they start.
    private static final Map<String, String> BESIDE_AN_OLD_RECORD =
            Map.of("report.html", PAGE, "curves.tsv", "gene\t(series\t)?time\tfitted\tse\n");

    // Nor did the other commands leave a record.
    private static final Map<String, Map<String, String>> IN_PLACE_OF_AN_OLD_RECORD = Map.of(
            "fit", Map.of("fit.json", "\\{\"genes\":\\["),
            "dimension", Map.of("dimension.tsv", "index\tsingular_value\tscaled\tselected\n"),
            "simulate", Map.of("simulated.tsv", "gene\t.*\ngene1\t"),
            "evaluate", Map.of("evaluation.tsv", "goodness\tgenes\tregulated\ttop1\t"),
            "power", Map.of("power.tsv", "study\t", "report.html", PAGE),
            "bench",
                    Map.of(
                            "bench.tsv",
                            "backend\tthreads\twork\t",
                            "bench.json",
                            "\\{\\s+\"version\" : .*\\s+\"rows\""));

    private static final int BYTES_OF_A_START = 1 << 16;

    private final Path path;
    private final String command;
    /** By a file's path, size and time of change, so that the look after the work need not read it again. */
    private final Map<List<?>, String> fingerprints = new HashMap<>();

    public ResultsFolder(Path path, String command) {
        this.path = path;
        this.command = command;
    }

    public Path path() {
        return path;
    }

    public String command() {
        return command;
    }

    /**
     * Refuses to put files of these names where they would spoil another command's run or replace a file of the user's.
     *
     * @return the files of the earlier run that none of these replaces, and that must go
     */
    public List<Path> makeWayFor(Collection<String> names) {
        List<String> earlier = earlierRun();
        for (String name : names) {
            Path file = path.resolve(name);
            if (holdsData(file) && !earlier.contains(name)) {
                throw new InputException("Writing " + file + " would overwrite a file that kmrank did not write, or "
                        + "that was changed since; move it away, or choose another folder.");
            }
        }
        return earlier.stream()
                .filter(name -> !names.contains(name))
                .map(path::resolve)
                .toList();
    }

    private List<String> earlierRun() {
        Optional<RunJson.Listing> record = listing();
        if (record.isEmpty()) {
            Map<String, String> starts = IN_PLACE_OF_AN_OLD_RECORD.getOrDefault(command, Map.of());
            List<String> found = startingWith(starts).toList();
            return found.size() == starts.size() ? found : List.of();
        }
        RunJson.Listing listing = record.get();
        if (!listing.command().equals(command)) {
            throw new InputException(path + " holds the results of " + Words.quote(listing.command())
                    + ", and a folder holds one run; give " + command + " another.");
        }
        // Going by the folder's own entries keeps a name such as ../x from leading out of it.
        Stream<String> listed = Stream.of(
                        Objects.requireNonNullElse(path.toFile().list(), new String[0]))
                .filter(name -> listing.files().containsKey(name) && holdsData(path.resolve(name)))
                .filter(name ->
                        fingerprint(path.resolve(name)).equals(listing.files().get(name)));
        Stream<String> unlisted = startingWith(listing.isComplete() ? Map.of() : BESIDE_AN_OLD_RECORD)
                .filter(name -> !listing.files().containsKey(name));
        return Stream.concat(Stream.of(RECORD), Stream.concat(listed, unlisted)).toList();
    }

    private String fingerprint(Path file) {
        List<?> state = List.of(file, file.toFile().length(), file.toFile().lastModified());
        return fingerprints.computeIfAbsent(state, _ -> Fingerprints.of(file));
    }

    /** Empty also if the file of that name is something else. */
    private Optional<RunJson.Listing> listing() {
        Path file = path.resolve(RECORD);
        try {
            return holdsData(file) ? Optional.of(RunJson.readListing(file)) : Optional.empty();
        } catch (InputException _) {
            return Optional.empty();
        }
    }

    private Stream<String> startingWith(Map<String, String> starts) {
        return starts.entrySet().stream()
                .filter(start -> holdsData(path.resolve(start.getKey())))
                .filter(start -> Pattern.compile(start.getValue())
                        .matcher(start(path.resolve(start.getKey())))
                        .lookingAt())
                .map(Map.Entry::getKey);
    }

    private static String start(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(BYTES_OF_A_START), ISO_8859_1);
        } catch (IOException _) {
            return "";
        }
    }

    /** Neither an empty file nor a named pipe has anything to lose. */
    private static boolean holdsData(Path file) {
        return Files.isRegularFile(file) && file.toFile().length() > 0;
    }
}
