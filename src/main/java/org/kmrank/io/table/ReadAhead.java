package org.kmrank.io.table;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Splits the remaining lines on a second thread, while the first works out the design and then reads numbers. */
public final class ReadAhead implements AutoCloseable {
    private static final int CHARS_PER_BATCH = 1 << 18;
    private static final int CHARS_PER_ROW = 32;
    private static final int MOST_BATCHES = 24;

    /** Rows, and the fault that came after them, so that faults are reported in the order of the file. */
    private static final class Batch {
        final List<Row> rows = new ArrayList<>();
        boolean isLast;

        @Nullable
        Throwable fault;
    }

    private final BlockingQueue<Batch> batches = new ArrayBlockingQueue<>(MOST_BATCHES);
    private final Thread splitter;

    public ReadAhead(Rows rows) {
        splitter = new Thread(() -> split(rows), "kmrank-splitter");
        // It may be waiting for standard input when the design is refused.
        splitter.setDaemon(true);
        splitter.start();
    }

    public void forEach(Consumer<Row> action) {
        Batch batch;
        do {
            batch = take();
            batch.rows.forEach(action);
        } while (!batch.isLast);
        if (batch.fault instanceof RuntimeException exception) {
            throw exception;
        }
        if (batch.fault instanceof Error error) {
            throw error;
        }
    }

    @Override
    public void close() {
        splitter.interrupt();
    }

    private void split(Rows rows) {
        // Made beforehand, so that even a lack of memory can be reported.
        Batch end = new Batch();
        end.isLast = true;
        try {
            try {
                while (fill(end.rows, rows)) {
                    Batch full = new Batch();
                    full.rows.addAll(end.rows);
                    end.rows.clear();
                    batches.put(full);
                }
            } catch (RuntimeException | Error fault) {
                end.fault = fault;
            }
            batches.put(end);
        } catch (InterruptedException _) {
            // Closed: no one waits for the rest.
        }
    }

    /** Whether more rows may follow. */
    private static boolean fill(List<Row> batch, Rows rows) {
        for (int chars = 0; chars < CHARS_PER_BATCH; ) {
            Row row = rows.next();
            if (row == null) {
                return false;
            }
            batch.add(row);
            chars += row.chars().length + row.size() + CHARS_PER_ROW;
        }
        return true;
    }

    private Batch take() {
        try {
            return batches.take();
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Reading was interrupted.", interruption);
        }
    }
}
