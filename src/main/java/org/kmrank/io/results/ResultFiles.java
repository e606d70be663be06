package org.kmrank.io.results;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.kmrank.data.InputException;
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
        // A path such as new/../input leads to the input once its folders are made.
        if (isInput(file) || (!Files.exists(file) && isInput(file.normalize()))) {
            throw new InputException("Writing " + file + " would overwrite an input; choose another place.");
        }
    }

    /** Writes every file under a temporary name first, so that a failure leaves all earlier results as they were. */
    public void write(Map<Path, ? extends Content> files) {
        files.keySet().forEach(this::check);
        Map<Path, Path> drafts = new LinkedHashMap<>();
        try {
            files.forEach((file, content) -> attempt(file, () -> {
                if (isDevice(file)) {
                    try (OutputStream out = Files.newOutputStream(file)) {
                        stream(content, out, file.toString());
                    }
                } else {
                    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
                    Path draft = draftBeside(target);
                    drafts.put(draft, target);
                    writeToDisk(content, draft);
                }
            }));
            drafts.forEach(
                    (draft, file) -> attempt(file, () -> Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE)));
        } finally {
            drafts.keySet().forEach(draft -> draft.toFile().delete());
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
        try {
            for (Path input : inputs) {
                if (Files.exists(file) && Files.exists(input) && Files.isSameFile(file, input)) {
                    return true;
                }
            }
            return false;
        } catch (IOException problem) {
            throw failure(file.toString(), problem);
        }
    }

    /** A named pipe or the like, which is written to and never replaced. */
    private static boolean isDevice(Path file) {
        return Files.exists(file) && !Files.isRegularFile(file);
    }

    private static Path draftBeside(Path file) throws IOException {
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        Path draft = file.resolveSibling(
                ".kmrank-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        // An interrupted process skips finally blocks.
        draft.toFile().deleteOnExit();
        return draft;
    }

    private static void writeToDisk(Content content, Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, CREATE_NEW, WRITE)) {
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel));
            content.writeTo(out);
            out.flush();
            // Some file systems report a full disk only now.
            channel.force(false);
        }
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
