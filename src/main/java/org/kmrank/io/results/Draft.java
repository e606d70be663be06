package org.kmrank.io.results;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.kmrank.io.Content;

/**
 * A result under a temporary name. Its writer holds a lock on it, which the system lifts however the process ends, so a
 * draft without one was left by a run that was killed.
 */
record Draft(Path path, FileChannel channel, Path target) {
    private static final Pattern NAME = Pattern.compile("\\.kmrank-\\p{XDigit}+\\.tmp");

    static Draft of(Path target) throws IOException {
        Path path = target.resolveSibling(
                ".kmrank-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        // An interrupted process skips finally blocks.
        path.toFile().deleteOnExit();
        Draft draft = new Draft(path, FileChannel.open(path, CREATE_NEW, WRITE), target);
        try {
            draft.channel.lock();
        } catch (IOException _) {
            // On a file system without locks, no draft is ever taken for abandoned.
        }
        if (Files.exists(path)) {
            return draft;
        }
        // Another run removed it in the instant before it was locked.
        draft.discard();
        return of(target);
    }

    /** Removes the drafts of killed runs from a folder, as far as it may. */
    static void removeAbandoned(Path folder) {
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(
                folder,
                file -> NAME.matcher(Objects.toString(file.getFileName())).matches()
                        && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))) {
            drafts.forEach(Draft::removeUnlessLocked);
        } catch (IOException _) {
            // A folder can be writable without being readable.
        }
    }

    private static void removeUnlessLocked(Path file) {
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            if (channel.tryLock() != null) {
                Files.delete(file);
            }
        } catch (IOException | OverlappingFileLockException _) {
            // It is another user's, or this process's own, or gone.
        }
    }

    void write(Content content) throws IOException {
        OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel));
        content.writeTo(out);
        out.flush();
        // Some file systems report a full disk only now.
        channel.force(false);
    }

    void publish() throws IOException {
        Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Lets go of the file, and removes it unless it was published. */
    void discard() {
        try (channel) {
            Files.deleteIfExists(path);
        } catch (IOException _) {
            // The next run removes it.
        }
    }
}
