package org.kmrank.engine.cuda.runtime;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.kmrank.engine.cuda.runtime.DeviceArray.Allocation;

/**
 * The open scopes of a card's memory. Freeing waits for all lanes, and a ranking opens hundreds of brief scopes. So the
 * blocks of one that ends are kept for the next, until the last has ended.
 */
public final class Scopes {
    /** Each call of the driver takes its time, so small arrays share blocks of this part of the free memory. */
    private static final int BLOCKS_IN_FREE_MEMORY = 1024;

    /** The memory that a budget leaves aside has room for these. */
    private static final int MOST_SPARE_BLOCKS = 64;

    private final Set<DeviceMemory> open = new HashSet<>();
    private final Deque<Allocation> spare = new ArrayDeque<>();
    private long blockBytes;

    public synchronized DeviceMemory open(MemoryBudget budget) {
        if (open.isEmpty()) {
            blockBytes = budget.freeBytes() / BLOCKS_IN_FREE_MEMORY;
        }
        DeviceMemory scope = new DeviceMemory(budget, this, blockBytes);
        open.add(scope);
        return scope;
    }

    synchronized Optional<Allocation> spareBlock() {
        return Optional.ofNullable(spare.poll());
    }

    /** Takes the blocks of a scope that ends, and returns those to free. */
    synchronized List<Allocation> end(DeviceMemory scope, List<Allocation> blocks) {
        open.remove(scope);
        blocks.forEach(spare::push);
        List<Allocation> surplus = new ArrayList<>();
        while (spare.size() > (open.isEmpty() ? 0 : MOST_SPARE_BLOCKS)) {
            surplus.add(spare.removeLast());
        }
        return surplus;
    }

    synchronized void freeAll() {
        List.copyOf(open).forEach(DeviceMemory::free);
    }
}
