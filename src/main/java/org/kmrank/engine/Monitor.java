package org.kmrank.engine;

import java.util.concurrent.CancellationException;

/**
 * Hears how a run is getting on, on the thread that started it. To cancel the run, throw from {@link #update} or interrupt
 * that thread.
 */
@FunctionalInterface
public interface Monitor {
    Monitor NONE = (_, _, _) -> {};

    /** So many units of a phase are done. Each phase is announced with none done. */
    void update(String phase, long done, long total);

    /** Hears it unless the thread was interrupted, which cancels the run. */
    default void report(String phase, long done, long total) {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("Interrupted.");
        }
        update(phase, done, total);
    }
}
