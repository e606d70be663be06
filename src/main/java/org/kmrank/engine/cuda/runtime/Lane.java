package org.kmrank.engine.cuda.runtime;

import static org.kmrank.engine.cuda.runtime.CudaCallException.checkDriver;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/**
 * A thread of the host with its own stream on a card, library handles and buffers. All kernels, library calls and copies
 * of a task go to its lane's stream, which orders them. A task ends only once that stream is empty, so later tasks see
 * its results on any lane.
 *
 * <p>CUDA binds a context to a thread of the system, so no caller's thread serves: it may be a virtual one, which moves
 * between those whenever it waits, or may have a context that is not ours to replace.
 */
public final class Lane implements AutoCloseable {
    /** A copy of this size runs near the speed of the bus, and pinning it takes little time. */
    public static final int STAGING_BYTES = 1 << 21;

    /** CUDA's limit on the parameters of a kernel. */
    private static final int PARAMETER_BYTES = 4096;

    private static final ThreadLocal<Lane> CURRENT = new ThreadLocal<>();

    final CUstream stream = new CUstream();
    public final LinearAlgebra algebra = new LinearAlgebra(stream);
    final ByteBuffer parameters = ByteBuffer.allocateDirect(PARAMETER_BYTES).order(ByteOrder.nativeOrder());

    private final Card card;
    private final ExecutorService thread;
    private boolean hasContext;
    private boolean hasStream;
    private @Nullable Pointer staging;

    /** Takes no thread and nothing of the card until its first task. */
    public Lane(Card card) {
        this.card = card;
        thread = Executors.newSingleThreadExecutor(Thread.ofPlatform()
                .name("kmrank-card-" + card.number())
                .daemon()
                .factory());
    }

    /** The lane that runs this task. */
    public static Lane current() {
        return Objects.requireNonNull(CURRENT.get(), "Only a lane's task may use the card.");
    }

    public <T> CompletableFuture<T> submit(Supplier<T> task) {
        return CompletableFuture.supplyAsync(
                () -> {
                    begin();
                    try {
                        T result = task.get();
                        await();
                        return result;
                    } catch (RuntimeException | Error problem) {
                        drain();
                        throw problem;
                    }
                },
                thread);
    }

    private void begin() {
        if (hasStream) {
            return;
        }
        CURRENT.set(this);
        if (!hasContext) {
            CUcontext context = new CUcontext();
            checkDriver("cuDevicePrimaryCtxRetain", JCudaDriver.cuDevicePrimaryCtxRetain(context, card.device()));
            hasContext = true;
            checkDriver("cuCtxSetCurrent", JCudaDriver.cuCtxSetCurrent(context));
        }
        checkDriver("cuStreamCreate", JCudaDriver.cuStreamCreate(stream, CUstream_flags.CU_STREAM_DEFAULT));
        hasStream = true;
    }

    boolean hasStream() {
        return hasStream;
    }

    /** Waits for all that is queued. A kernel's fault shows here. */
    public void await() {
        checkDriver("cuStreamSynchronize", drain());
    }

    /** Waits likewise, and returns the status. */
    int drain() {
        return JCudaDriver.cuStreamSynchronize(stream);
    }

    /** Pinned memory, which the card reads and writes by itself while other lanes go on. */
    Pointer staging() {
        if (staging == null) {
            Pointer pinned = new Pointer();
            checkDriver("cuMemHostAlloc", JCudaDriver.cuMemHostAlloc(pinned, STAGING_BYTES, 0));
            staging = pinned;
        }
        return staging;
    }

    /** Gives back all that the lane holds, after this last task if it has ever worked. */
    void closeAfter(Runnable last) {
        try {
            if (hasContext) {
                CompletableFuture.runAsync(last, thread)
                        .whenCompleteAsync((_, _) -> release(), thread)
                        .join();
            }
        } finally {
            thread.shutdown();
        }
    }

    @Override
    public void close() {
        closeAfter(() -> {});
    }

    /** After a fault every call fails, and that fault has been reported. So no status stops this. */
    private void release() {
        algebra.close();
        if (staging != null) {
            JCudaDriver.cuMemFreeHost(staging);
        }
        if (hasStream) {
            JCudaDriver.cuStreamDestroy(stream);
        }
        JCudaDriver.cuDevicePrimaryCtxRelease(card.device());
    }
}
