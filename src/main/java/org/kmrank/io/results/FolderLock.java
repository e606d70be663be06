package org.kmrank.io.results;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Lets one process at a time write a folder, by a lock on an empty file that lasts only as long. */
public final class FolderLock {
    private static final String NAME = ".kmrank.lock";
    private static final int MOST_WAITS = 1000;

    private FolderLock() {}

    /** Makes the folder if need be. Where no lock can be had, the work is done without, and reports its own faults. */
    public static synchronized void holding(Path folder, Runnable work) {
        Path file = folder.resolve(NAME);
        boolean isDone = false;
        try {
            Files.createDirectories(folder);
            for (int waits = 0; !isDone && waits < MOST_WAITS; waits++) {
                try (FileChannel channel = FileChannel.open(file, CREATE, WRITE, NOFOLLOW_LINKS)) {
                    channel.lock();
                    if (channel.size() == 0) {
                        isDone = true;
                        try (Closeable _ = () -> release(file, channel)) {
                            work.run();
                        }
                    }
                }
            }
        } catch (IOException _) {
            // Some file systems have no locks. The empty file that this leaves does no harm.
        }
        if (!isDone) {
            work.run();
        }
    }

    /** The byte tells those who wait for this file that it is no longer the folder's. */
    private static void release(Path file, FileChannel channel) throws IOException {
        Files.delete(file);
        channel.write(ByteBuffer.allocate(1));
    }
}
