package org.kmrank.io.results;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.kmrank.data.InputException;
import org.kmrank.data.Tasks;
import org.kmrank.io.Content;
import org.kmrank.text.Words;

/** Writes results whole or not at all, and never over an input. */
public final class ResultFiles {
    private final List<Path> inputs;

    public ResultFiles(Collection<Path> inputs) {
        this.inputs = List.copyOf(inputs);
    }

    /** Refuses a file that could not, or must not, be written. Creates nothing. */
    public void check(Path file) {
        if (Files.isDirectory(file)) {
            throw new InputException("Cannot write " + file + ": it is a folder.");
        }
        if (isDevice(file)) {
            return;
        }
        Path folder = file.toAbsolutePath().getParent();
        while (folder != null && !Files.exists(folder)) {
            folder = folder.getParent();
        }
        if (folder == null || !Files.isDirectory(folder)) {
            throw new InputException("Cannot write " + file + ": " + folder + " is not a folder.");
        }
        if (!Files.isWritable(folder)) {
            throw new InputException("Cannot write " + file + ": the folder " + folder + " is read-only.");
        }
        if (isInput(file)) {
            throw new InputException("Writing " + file + " would overwrite an input; choose another place.");
        }
    }

    /** Refuses places of which one would overwrite another. */
    public static void checkDistinct(List<Path> files) {
        for (int i = 0; i < files.size(); i++) {
            for (Path other : files.subList(i + 1, files.size())) {
                if (!isDevice(other) && isSame(files.get(i), other)) {
                    throw new InputException("Two results would go to " + files.get(i) + "; choose another place.");
                }
            }
        }
    }

    /** Refuses to replace a file that holds something else than this small content. */
    public static void checkNothingIsLost(Path file, Content content) {
        attempt(file, () -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            content.writeTo(bytes);
            long size = Files.isRegularFile(file) ? Files.size(file) : 0;
            if (size > 0 && (size != bytes.size() || !Arrays.equals(Files.readAllBytes(file), bytes.toByteArray()))) {
                throw new InputException(
                        "Writing " + file + " would overwrite what it holds; delete it, or choose another name.");
            }
        });
    }

    /** Writes every file under a temporary name first, so that a failure leaves all earlier results as they were. */
    public void write(Map<Path, ? extends Content> files) {
        write(files, List.of(), Tasks.IN_TURN);
    }

    /**
     * The same, and removes some files that these supersede, unless they are inputs. They are written side by side, but
     * the last only after the others, so that it can describe them.
     */
    public void write(Map<Path, ? extends Content> files, List<Path> outdated, Tasks tasks) {
        files.keySet().forEach(this::check);
        List<Draft> drafts = new ArrayList<>();
        List<Runnable> writers = new ArrayList<>();
        Set<Path> folders = new HashSet<>();
        try {
            files.forEach((file, content) -> attempt(file, () -> {
                if (isDevice(file)) {
                    try (OutputStream out = Files.newOutputStream(file)) {
                        stream(content, out, file.toString());
                    }
                    return;
                }
                Files.createDirectories(
                        Objects.requireNonNull(file.toAbsolutePath().getParent()));
                Path target = resolved(file);
                Path folder = Objects.requireNonNull(target.getParent());
                if (folders.add(folder)) {
                    Draft.removeAbandoned(folder);
                }
                Draft draft = Draft.of(target);
                drafts.add(draft);
                writers.add(() -> attempt(file, () -> draft.write(content)));
            }));
            if (!writers.isEmpty()) {
                Runnable last = writers.removeLast();
                // A page comes late and is the work of one thread, so it must start first.
                tasks.run(writers.size(), task -> writers.reversed().get(task).run());
                last.run();
            }
            outdated.stream()
                    .filter(file -> !isInput(file))
                    .forEach(file -> attempt(file, () -> Files.deleteIfExists(file)));
            drafts.forEach(draft -> attempt(draft.target(), draft::publish));
        } finally {
            drafts.forEach(Draft::discard);
        }
    }

    /** Writes to a stream whose reader, like {@code head}, is free to stop early. */
    public static void stream(Content content, OutputStream out, String name) {
        try {
            OutputStream buffered = new BufferedOutputStream(out);
            content.writeTo(buffered);
            buffered.flush();
        } catch (IOException problem) {
            if (!isClosedPipe(problem)) {
                throw failure(name, problem);
            }
        }
    }

    private boolean isInput(Path file) {
        return inputs.stream().anyMatch(input -> Files.exists(input) && isSame(file, input));
    }

    /** Whether two paths lead to one file, which need not exist yet. */
    public static boolean isSame(Path file, Path other) {
        try {
            Path place = resolved(file);
            Path otherPlace = resolved(other);
            return place.equals(otherPlace)
                    || (Files.exists(place) && Files.exists(otherPlace) && Files.isSameFile(place, otherPlace));
        } catch (IOException problem) {
            throw failure(file.toString(), problem);
        }
    }

    /** Where a path leads, through links and once its missing folders are made, as those of new/../input would be. */
    private static Path resolved(Path file) throws IOException {
        Path whole = file.toAbsolutePath();
        Path folder = whole.getParent();
        if (folder != null && !Files.exists(whole)) {
            whole = resolved(folder)
                    .resolve(Objects.requireNonNull(whole.getFileName()))
                    .normalize();
        }
        return Files.isDirectory(whole) || Files.isRegularFile(whole) ? whole.toRealPath() : whole;
    }

    /** A named pipe or the like, which is written to and never replaced. */
    private static boolean isDevice(Path file) {
        return Files.exists(file) && !Files.isRegularFile(file);
    }

    /** Java tells the cause only in the system's words and language, so compare with a pipe closed on purpose. */
    private static boolean isClosedPipe(IOException problem) {
        String message = String.valueOf(problem.getMessage());
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
        } catch (IOException closed) {
            if (message.equals(closed.getMessage())) {
                return true;
            }
        }
        return message.contains("pipe");
    }

    private interface Step {
        void run() throws IOException;
    }

    private static void attempt(Path file, Step step) {
        try {
            step.run();
        } catch (IOException problem) {
            throw failure(file.toString(), problem);
        }
    }

    private static UncheckedIOException failure(String name, IOException problem) {
        return new UncheckedIOException("Cannot write " + name + ": " + Words.cause(problem) + ".", problem);
    }
}
