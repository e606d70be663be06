package org.kmrank.engine.cuda.runtime;

import static org.kmrank.engine.cuda.runtime.CudaCallException.checkDriver;

import java.util.ArrayList;
import java.util.List;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** Allocations on the card that are freed together. */
public final class DeviceMemory implements AutoCloseable {
    /** The card has no room for an allocation. Less work at a time may fit. */
    public static final class Exhausted extends CudaCallException {
        private static final long serialVersionUID = 1;

        public Exhausted() {
            this("cuMemAlloc", "too little free memory");
        }

        Exhausted(String call, String status) {
            super(call, status);
        }
    }

    /** The driver packs what is smaller into such pages by itself. */
    private static final long SMALLEST_BLOCK = 2 << 20;

    /** As the driver's. */
    private static final int ALIGNMENT = 256;

    private record Place(DeviceArray.Allocation allocation, long offset) {}

    private final MemoryBudget budget;
    private final Scopes scopes;
    private final long blockBytes;
    private final List<DeviceArray.Allocation> allocations = new ArrayList<>();
    private final List<DeviceArray.Allocation> blocks = new ArrayList<>();
    private long bytesTaken;
    private @Nullable Place restOfBlock;

    DeviceMemory(MemoryBudget budget, Scopes scopes, long blockBytes) {
        this.budget = budget;
        this.scopes = scopes;
        this.blockBytes = blockBytes;
    }

    /** Opens another scope under the same budget. */
    public DeviceMemory sibling() {
        return scopes.open(budget);
    }

    public DeviceArray.Doubles doubles(long count) {
        Place place = place(count * Double.BYTES);
        return new DeviceArray.Doubles(place.allocation, place.offset / Double.BYTES, count);
    }

    public DeviceArray.Doubles doubles(double[] values) {
        DeviceArray.Doubles array = doubles(values.length);
        array.write(values);
        return array;
    }

    public DeviceArray.Floats floats(long count) {
        Place place = place(count * Float.BYTES);
        return new DeviceArray.Floats(place.allocation, place.offset / Float.BYTES, count);
    }

    public DeviceArray.Floats floats(float[] values) {
        DeviceArray.Floats array = floats(values.length);
        array.upload(
                values.length, (staging, from, count) -> staging.asFloatBuffer().put(values, from, count));
        return array;
    }

    public DeviceArray.Ints ints(long count) {
        Place place = place(count * Integer.BYTES);
        return new DeviceArray.Ints(place.allocation, place.offset / Integer.BYTES, count);
    }

    public DeviceArray.Ints ints(int[] values) {
        DeviceArray.Ints array = ints(values.length);
        array.write(values);
        return array;
    }

    public DeviceArray.Longs longs(long count) {
        Place place = place(count * Long.BYTES);
        return new DeviceArray.Longs(place.allocation, place.offset / Long.BYTES, count);
    }

    private Place place(long bytes) {
        if (blockBytes <= SMALLEST_BLOCK || bytes > blockBytes) {
            take(bytes);
            allocations.add(allocate(bytes));
            return new Place(allocations.getLast(), 0);
        }
        if (restOfBlock == null || restOfBlock.offset + bytes > blockBytes) {
            take(blockBytes);
            blocks.add(scopes.spareBlock().orElseGet(() -> allocate(blockBytes)));
            restOfBlock = new Place(blocks.getLast(), 0);
        }
        Place place = restOfBlock;
        restOfBlock = new Place(place.allocation, place.offset + Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT);
        return place;
    }

    private void take(long bytes) {
        budget.take(bytes);
        bytesTaken += bytes;
    }

    private static DeviceArray.Allocation allocate(long bytes) {
        DeviceArray.Allocation allocation = new DeviceArray.Allocation();
        // The driver refuses a size of zero.
        checkDriver("cuMemAlloc", JCudaDriver.cuMemAlloc(allocation, Math.max(bytes, 1)));
        return allocation;
    }

    /** Frees all once this lane is done with it, whatever fails, and returns the last failure. */
    public int free() {
        int failure = Lane.current().drain();
        allocations.addAll(scopes.end(this, blocks));
        blocks.clear();
        for (DeviceArray.Allocation allocation : allocations) {
            int status = JCudaDriver.cuMemFree(allocation);
            failure = status == CUresult.CUDA_SUCCESS ? failure : status;
        }
        allocations.clear();
        restOfBlock = null;
        budget.giveBack(bytesTaken);
        bytesTaken = 0;
        return failure;
    }

    @Override
    public void close() {
        checkDriver("cuMemFree", free());
    }
}
