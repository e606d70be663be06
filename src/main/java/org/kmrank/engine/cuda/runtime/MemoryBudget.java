package org.kmrank.engine.cuda.runtime;

import static org.kmrank.engine.cuda.runtime.CudaCallException.checkDriver;

import jcuda.driver.JCudaDriver;

/** What some scopes may take of the card's free memory, together. The rest is left to cuBLAS and cuSOLVER. */
public final class MemoryBudget {
    private static final double USABLE_SHARE = 0.85;

    /** Twice the workspace that cuBLAS's manual recommends for an H100. */
    private static final long BYTES_OF_A_HANDLE = 64L << 20;

    private final long free;
    private long bytesLeft;

    private MemoryBudget(long free) {
        this.free = free;
        bytesLeft = (long) (USABLE_SHARE * free);
    }

    public static MemoryBudget ofFreeMemory() {
        long[] free = new long[1];
        checkDriver("cuMemGetInfo", JCudaDriver.cuMemGetInfo(free, new long[1]));
        return new MemoryBudget(free[0]);
    }

    long freeBytes() {
        return free;
    }

    /** How many library handles the rest has room for. */
    public long handles() {
        return (long) ((1 - USABLE_SHARE) * free) / BYTES_OF_A_HANDLE;
    }

    synchronized void take(long bytes) {
        if (bytes > bytesLeft) {
            throw new DeviceMemory.Exhausted();
        }
        bytesLeft -= bytes;
    }

    synchronized void giveBack(long bytes) {
        bytesLeft += bytes;
    }
}
