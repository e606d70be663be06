package org.kmrank.engine.cuda.em;

import static org.kmrank.engine.cuda.runtime.CudaCallException.checkDriver;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.kmrank.data.InputException;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.runtime.MemoryBudget;

/**
 * Takes a batch through the card in passes: as many of its waves as the memory holds, side by side on several lanes.
 * A wave is a list of places in the batch.
 *
 * <p>A wave that lacks memory, at its start or within a library, waits for the next pass. It is halved only if it fails
 * alone. So the cuts, and with them the bytes of the result, do not depend on which lane came first.
 *
 * @param refusal for a place that has no room even alone
 */
record WaveScheduler(Gpu gpu, Work work, IntFunction<InputException> refusal) {
    /** Beyond this, the driver puts several streams into one queue of the card. */
    private static final int MOST_WAVES_AT_WORK = 8;

    interface Work {
        /** Computes a wave, and returns the tasks that fetch its results. Those run later, on any lanes. */
        List<Runnable> compute(List<Integer> wave, DeviceMemory memory);
    }

    /** Cuts places into the fewest waves of equal size, but into no fewer than so many. */
    static List<List<Integer>> cut(List<Integer> places, int longest, int fewest) {
        int count = Math.max(Math.min(fewest, places.size()), Math.ceilDiv(places.size(), longest));
        return IntStream.range(0, count)
                .mapToObj(wave -> places.subList(
                        (int) ((long) wave * places.size() / count), (int) ((wave + 1L) * places.size() / count)))
                .toList();
    }

    void run(List<List<Integer>> waves) {
        List<List<Integer>> left = new ArrayList<>();
        holding(gpu.batches.readLock(), () -> left.addAll(fly(waves)));
        if (!left.isEmpty()) {
            // Another caller's batch may have taken the memory.
            holding(gpu.batches.writeLock(), () -> runAlone(left));
        }
    }

    private static void holding(Lock lock, Runnable work) {
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }

    private void runAlone(List<List<Integer>> waves) {
        for (List<List<Integer>> waiting = waves; !waiting.isEmpty(); ) {
            List<List<Integer>> left = fly(waiting);
            if (left.size() == waiting.size()) {
                runAlone(left.size() == 1 ? halves(left.getFirst()) : List.of(left.getFirst()));
                left = left.subList(1, left.size());
            }
            waiting = left;
        }
    }

    private List<List<Integer>> halves(List<Integer> wave) {
        if (wave.size() == 1) {
            throw refusal.apply(wave.getFirst());
        }
        return cut(wave, wave.size(), 2);
    }

    /** Returns the waves that found no room. */
    private List<List<Integer>> fly(List<List<Integer>> waves) {
        List<Integer> numbers = IntStream.range(0, waves.size()).boxed().toList();
        try (Pass pass = new Pass(waves)) {
            gpu.forEach(numbers, Math.clamp(pass.budget.handles(), 1, MOST_WAVES_AT_WORK), pass::compute);
            gpu.forEach(
                    pass.downloads.values().stream().flatMap(List::stream).toList(), Integer.MAX_VALUE, Runnable::run);
            return numbers.stream()
                    .filter(wave -> !pass.downloads.containsKey(wave))
                    .map(waves::get)
                    .toList();
        }
    }

    private final class Pass implements AutoCloseable {
        final MemoryBudget budget = gpu.run(MemoryBudget::ofFreeMemory);

        /** Those of each wave that has been computed. */
        final Map<Integer, List<Runnable>> downloads = new ConcurrentHashMap<>();

        private final List<List<Integer>> waves;
        private final Set<DeviceMemory> scopes = ConcurrentHashMap.newKeySet();
        private volatile boolean isFull;

        Pass(List<List<Integer>> waves) {
            this.waves = waves;
        }

        void compute(int wave) {
            if (isFull) {
                return;
            }
            DeviceMemory scope = gpu.memory(budget);
            scopes.add(scope);
            try {
                downloads.put(wave, work.compute(waves.get(wave), scope));
            } catch (DeviceMemory.Exhausted _) {
                isFull = true;
                scope.close();
            }
        }

        /** Freeing waits for the whole card, so it comes last. */
        @Override
        public void close() {
            gpu.run(() -> scopes.stream().map(DeviceMemory::free).toList())
                    .forEach(status -> checkDriver("cuMemFree", status));
        }
    }
}
