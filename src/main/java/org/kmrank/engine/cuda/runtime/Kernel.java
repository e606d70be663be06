package org.kmrank.engine.cuda.runtime;

import static org.kmrank.engine.cuda.runtime.CudaCallException.checkDriver;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/**
 * A kernel on the card. Nothing can check a launch's arguments against the kernel's parameters, so each kernel is
 * launched from one method only, whose parameters have the types.
 */
public record Kernel(String name, CUfunction function, int threads) {
    /** The most rows that a grid may have. */
    public static final int MAX_ROWS = 65_535;

    /** The blocks that give each item a thread. */
    public int blocksFor(long items) {
        return Math.toIntExact(Math.ceilDiv(items, threads));
    }

    /** Queues a grid of blocks. The arguments are as for {@link Struct#of}. */
    public void launch(int columns, int rows, Object... arguments) {
        Lane lane = Lane.current();
        // The addresses of the arguments, and then their values. JCuda would hold up the garbage collector for arrays.
        ByteBuffer parameters = lane.parameters.position(arguments.length * Long.BYTES);
        for (int i = 0; i < arguments.length; i++) {
            parameters
                    .putLong(i * Long.BYTES, MemorySegment.ofBuffer(parameters).address())
                    .put(Struct.of(arguments[i]).bytes());
        }
        int status = JCudaDriver.cuLaunchKernel(
                function, columns, rows, 1, threads, 1, 1, 0, lane.stream, Pointer.to(parameters.rewind()), null);
        if (status != CUresult.CUDA_SUCCESS) {
            checkDriver("cuLaunchKernel(" + name + ")", status);
        }
    }
}
