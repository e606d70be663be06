package org.kmrank.engine.cuda.runtime;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.kmrank.engine.Workers;

/** A card at work: its lanes, its kernels and its memory. Callers on any threads share the lanes. */
public final class Gpu implements AutoCloseable {
    /** So many threads unpack results as fast as the bus brings them. */
    private static final int MOST_LANES = 16;

    /** The host's threads, for work that does not touch the card. */
    public final Workers workers;

    public final LoadedPrograms kernels;

    /** Held for reading by a batch of waves, and for writing by one that is short of memory. */
    public final ReadWriteLock batches = new ReentrantReadWriteLock();

    private final List<Lane> lanes;
    /** The lane that worked last comes first, so that a lone caller needs one set of library handles. */
    private final Deque<Lane> idle;

    private final Semaphore idleCount;
    private final Scopes scopes = new Scopes();
    private volatile boolean isClosed;

    public Gpu(Card card, KernelCompiler compiler, Workers workers) {
        this.workers = workers;
        kernels = new LoadedPrograms(compiler, workers);
        lanes = Stream.generate(() -> new Lane(card))
                .limit(Math.min(MOST_LANES, workers.threads()))
                .toList();
        idle = new ConcurrentLinkedDeque<>(lanes);
        idleCount = new Semaphore(lanes.size());
        try {
            perform(() -> {});
        } catch (RuntimeException problem) {
            close();
            throw problem;
        }
    }

    /** Does a task on a lane, once one is idle. The memory and the kernels are for use within tasks. */
    public <T> T run(Supplier<T> task) {
        idleCount.acquireUninterruptibly();
        return join(onIdleLane(task));
    }

    public void perform(Runnable task) {
        run(() -> {
            task.run();
            return task;
        });
    }

    /** Does the work for each item, on the lanes that are idle but at most so many. Even if it throws, all have ended. */
    public <T> void forEach(List<T> items, int mostLanes, Consumer<T> work) {
        AtomicInteger next = new AtomicInteger();
        Supplier<?> takeItems = () -> {
            try {
                for (int item = next.getAndIncrement(); item < items.size(); item = next.getAndIncrement()) {
                    work.accept(items.get(item));
                }
            } finally {
                next.set(items.size());
            }
            return next;
        };
        List<CompletableFuture<?>> tasks = new ArrayList<>();
        idleCount.acquireUninterruptibly();
        do {
            tasks.add(onIdleLane(takeItems));
        } while (tasks.size() < Math.min(items.size(), mostLanes) && idleCount.tryAcquire());
        join(CompletableFuture.allOf(tasks.toArray(CompletableFuture<?>[]::new)));
    }

    /** Takes a permit that has been acquired, and gives it back. */
    private <T> CompletableFuture<T> onIdleLane(Supplier<T> task) {
        if (isClosed) {
            idleCount.release();
            throw new IllegalStateException("The CUDA back end is closed.");
        }
        Lane lane = idle.removeFirst();
        return lane.submit(task).whenComplete((_, _) -> {
            // After a fault no stream can be made, and memory must still be freed.
            if (lane.hasStream()) {
                idle.addFirst(lane);
            } else {
                idle.addLast(lane);
            }
            idleCount.release();
        });
    }

    private static <T> T join(CompletableFuture<T> task) {
        try {
            return task.join();
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof Error error) {
                throw error;
            }
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    /** Opens a scope of allocations, which ends with the back end at the latest. */
    public DeviceMemory memory() {
        return memory(MemoryBudget.ofFreeMemory());
    }

    /** The same, for scopes that share the free memory. */
    public DeviceMemory memory(MemoryBudget budget) {
        return scopes.open(budget);
    }

    /** Ends a scope that outlives one task. */
    public void release(DeviceMemory scope) {
        if (!isClosed) {
            perform(scope::close);
        }
    }

    @Override
    public synchronized void close() {
        if (isClosed) {
            return;
        }
        idleCount.acquireUninterruptibly(lanes.size());
        isClosed = true;
        idleCount.release(lanes.size());
        lanes.subList(1, lanes.size()).forEach(Lane::close);
        lanes.getFirst().closeAfter(() -> {
            scopes.freeAll();
            kernels.close();
        });
    }
}
