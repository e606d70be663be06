package org.kmrank.engine.cuda;

import static org.kmrank.engine.cuda.CudaCallException.checkDriver;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** Allocations on the card that are freed together. They leave a share of the free memory to cuBLAS and cuSOLVER. */
final class DeviceMemory implements AutoCloseable {
    /** The card has no room for an allocation. Less work at a time may fit. */
    static final class Exhausted extends CudaCallException {
        private static final long serialVersionUID = 1;

        Exhausted() {
            this("cuMemAlloc", "too little free memory");
        }

        Exhausted(String call, String status) {
            super(call, status);
        }
    }

    private static final double USABLE_SHARE = 0.85;

    private final ByteBuffer staging;
    private final Consumer<DeviceMemory> onClose;
    private final List<DeviceArray.Allocation> allocations = new ArrayList<>();
    private long bytesLeft;

    DeviceMemory(ByteBuffer staging, Consumer<DeviceMemory> onClose) {
        this.staging = staging;
        this.onClose = onClose;
        long[] free = new long[1];
        checkDriver("cuMemGetInfo", JCudaDriver.cuMemGetInfo(free, new long[1]));
        bytesLeft = (long) (USABLE_SHARE * free[0]);
    }

    DeviceArray.Doubles doubles(long count) {
        return new DeviceArray.Doubles(allocate(count * Double.BYTES), 0, count);
    }

    DeviceArray.Doubles doubles(double[] values) {
        DeviceArray.Doubles array = doubles(values.length);
        array.write(values);
        return array;
    }

    DeviceArray.Ints ints(long count) {
        return new DeviceArray.Ints(allocate(count * Integer.BYTES), 0, count);
    }

    DeviceArray.Ints ints(int[] values) {
        DeviceArray.Ints array = ints(values.length);
        array.write(values);
        return array;
    }

    DeviceArray.Longs longs(long count) {
        return new DeviceArray.Longs(allocate(count * Long.BYTES), count);
    }

    private DeviceArray.Allocation allocate(long bytes) {
        if (bytes > bytesLeft) {
            throw new Exhausted();
        }
        DeviceArray.Allocation allocation = new DeviceArray.Allocation(staging);
        // The driver refuses a size of zero.
        checkDriver("cuMemAlloc", JCudaDriver.cuMemAlloc(allocation, Math.max(bytes, 1)));
        allocations.add(allocation);
        bytesLeft -= bytes;
        return allocation;
    }

    /** Frees all, whatever fails, and returns the last failure. */
    int free() {
        int failure = CUresult.CUDA_SUCCESS;
        for (DeviceArray.Allocation allocation : allocations) {
            int status = JCudaDriver.cuMemFree(allocation);
            failure = status == CUresult.CUDA_SUCCESS ? failure : status;
        }
        allocations.clear();
        onClose.accept(this);
        return failure;
    }

    @Override
    public void close() {
        checkDriver("cuMemFree", free());
    }
}
