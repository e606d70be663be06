package org.kmrank.engine.cuda.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.kmrank.engine.Workers;

/** A card at work: its lanes, its kernels and its memory. It serves one caller at a time, on any thread. */
public final class Gpu implements AutoCloseable {
    /** So many threads unpack results as fast as the bus brings them. */
    private static final int MOST_LANES = 16;

    /** The host's threads, for work that does not touch the card. */
    public final Workers workers;

    public final LoadedPrograms kernels;

    private final List<Lane> lanes;
    private final Set<DeviceMemory> scopes = ConcurrentHashMap.newKeySet();
    private boolean isClosed;

    public Gpu(Card card, KernelCompiler compiler, Workers workers) {
        this.workers = workers;
        kernels = new LoadedPrograms(compiler, workers);
        lanes = Stream.generate(() -> new Lane(card))
                .limit(Math.min(MOST_LANES, workers.threads()))
                .toList();
        try {
            perform(() -> {});
        } catch (RuntimeException problem) {
            close();
            throw problem;
        }
    }

    /** Does a task on the first lane. The memory and the kernels are for use within tasks. */
    public synchronized <T> T run(Supplier<T> task) {
        checkOpen();
        return join(lanes.getFirst().submit(task));
    }

    public void perform(Runnable task) {
        run(() -> {
            task.run();
            return task;
        });
    }

    /** Does the work for each item, on at most so many lanes at once. Even if it throws, all lanes have ended. */
    public synchronized <T> void forEach(List<T> items, int mostLanes, Consumer<T> work) {
        checkOpen();
        int width = Math.min(items.size(), Math.min(mostLanes, lanes.size()));
        AtomicInteger next = new AtomicInteger(width);
        List<CompletableFuture<?>> tasks = new ArrayList<>();
        for (Lane lane : lanes.subList(0, width)) {
            int first = tasks.size();
            tasks.add(lane.submit(() -> {
                try {
                    for (int item = first; item < items.size(); item = next.getAndIncrement()) {
                        work.accept(items.get(item));
                    }
                } finally {
                    next.set(items.size());
                }
                return lane;
            }));
        }
        join(CompletableFuture.allOf(tasks.toArray(CompletableFuture<?>[]::new)));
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

    private void checkOpen() {
        if (isClosed) {
            throw new IllegalStateException("The CUDA back end is closed.");
        }
    }

    /** Opens a scope of allocations, which ends with the back end at the latest. */
    public DeviceMemory memory() {
        return memory(MemoryBudget.ofFreeMemory());
    }

    /** The same, for scopes that share the free memory. */
    public DeviceMemory memory(MemoryBudget budget) {
        DeviceMemory scope = new DeviceMemory(budget, scopes::remove);
        scopes.add(scope);
        return scope;
    }

    /** Ends a scope that outlives one task. */
    public synchronized void release(DeviceMemory scope) {
        if (!isClosed) {
            perform(scope::close);
        }
    }

    @Override
    public synchronized void close() {
        if (isClosed) {
            return;
        }
        isClosed = true;
        lanes.subList(1, lanes.size()).forEach(Lane::close);
        lanes.getFirst().closeAfter(() -> {
            List.copyOf(scopes).forEach(DeviceMemory::free);
            kernels.close();
        });
    }
}
