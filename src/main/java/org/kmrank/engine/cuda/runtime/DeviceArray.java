package org.kmrank.engine.cuda.runtime;

import static org.kmrank.engine.cuda.runtime.CudaCallException.checkDriver;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Objects;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;

/** A typed stretch of the card's memory. Copies from and to the host pass through the lane's staging buffer, and wait. */
public abstract sealed class DeviceArray {
    /** What the driver allocated. JCuda shows the address to subclasses alone. */
    static final class Allocation extends CUdeviceptr {
        private long address() {
            return getNativePointer();
        }
    }

    /** Moves some elements from a Java array to the start of the staging buffer. */
    interface Piece {
        void copy(ByteBuffer staging, int from, int count);
    }

    final Allocation allocation;
    final long start;
    final long length;
    private final int elementBytes;

    private DeviceArray(Allocation allocation, long start, long length, int elementBytes) {
        this.allocation = allocation;
        this.start = start;
        this.length = length;
        this.elementBytes = elementBytes;
    }

    final CUdeviceptr pointer() {
        return allocation.withByteOffset(start * elementBytes);
    }

    final long address() {
        return allocation.address() + start * elementBytes;
    }

    public final void clear() {
        if (length > 0) {
            checkDriver(
                    "cuMemsetD8Async",
                    JCudaDriver.cuMemsetD8Async(pointer(), (byte) 0, length * elementBytes, Lane.current().stream));
        }
    }

    final void upload(int count, Piece fill) {
        Objects.checkFromIndexSize(0, count, length);
        Lane lane = Lane.current();
        for (int from = 0, size; from < count; from += size) {
            size = Math.min(count - from, Lane.STAGING_BYTES / elementBytes);
            fill.copy(lane.staging().getByteBuffer(), from, size);
            CUdeviceptr to = pointer().withByteOffset((long) from * elementBytes);
            checkDriver(
                    "cuMemcpyHtoDAsync",
                    JCudaDriver.cuMemcpyHtoDAsync(to, lane.staging(), (long) size * elementBytes, lane.stream));
            lane.await();
        }
    }

    /** The elements from this one on, as far as the staging buffer holds them. They stay there until the next copy. */
    final ByteBuffer fetch(long from) {
        Lane lane = Lane.current();
        long bytes = Math.min((length - Objects.checkIndex(from, length)) * elementBytes, Lane.STAGING_BYTES);
        CUdeviceptr source = pointer().withByteOffset(from * elementBytes);
        checkDriver("cuMemcpyDtoHAsync", JCudaDriver.cuMemcpyDtoHAsync(lane.staging(), source, bytes, lane.stream));
        lane.await();
        return lane.staging().getByteBuffer(0, bytes);
    }

    public static final class Doubles extends DeviceArray {
        Doubles(Allocation allocation, long start, long length) {
            super(allocation, start, length, Double.BYTES);
        }

        public Doubles slice(long from, long count) {
            return new Doubles(allocation, start + Objects.checkFromIndexSize(from, count, length), count);
        }

        public Doubles from(long index) {
            return slice(index, length - index);
        }

        /** Overwrites the first elements. */
        public void write(double[] values) {
            upload(
                    values.length,
                    (staging, from, count) -> staging.asDoubleBuffer().put(values, from, count));
        }

        /** Overwrites all elements with the values from this one on. */
        public void write(double[] values, int first) {
            upload(
                    Math.toIntExact(length),
                    (staging, from, count) -> staging.asDoubleBuffer().put(values, first + from, count));
        }

        /** Copies all elements into the values, from this one on. */
        public void read(double[] values, int first) {
            new Download(this).next(values, first, Math.toIntExact(length));
        }

        public double[] read() {
            return new Download(this).next(Math.toIntExact(length));
        }

        /** Overwrites the first elements from elsewhere on the card. */
        public void copyFrom(Doubles source) {
            long bytes = slice(0, source.length).length * Double.BYTES;
            checkDriver(
                    "cuMemcpyDtoDAsync",
                    JCudaDriver.cuMemcpyDtoDAsync(pointer(), source.pointer(), bytes, Lane.current().stream));
        }
    }

    public static final class Floats extends DeviceArray {
        Floats(Allocation allocation, long start, long length) {
            super(allocation, start, length, Float.BYTES);
        }
    }

    public static final class Ints extends DeviceArray {
        Ints(Allocation allocation, long start, long length) {
            super(allocation, start, length, Integer.BYTES);
        }

        public Ints slice(long from, long count) {
            return new Ints(allocation, start + Objects.checkFromIndexSize(from, count, length), count);
        }

        /** Overwrites the first elements. */
        public void write(int[] values) {
            upload(
                    values.length,
                    (staging, from, count) -> staging.asIntBuffer().put(values, from, count));
        }

        public int[] read() {
            IntBuffer values = IntBuffer.allocate(Math.toIntExact(length));
            while (values.hasRemaining()) {
                values.put(fetch(values.position()).asIntBuffer());
            }
            return values.array();
        }
    }

    /** Seeds, or the places of a batch's matrices as the batched library calls take them. */
    public static final class Longs extends DeviceArray {
        Longs(Allocation allocation, long start, long length) {
            super(allocation, start, length, Long.BYTES);
        }

        public Longs slice(long from, long count) {
            return new Longs(allocation, start + Objects.checkFromIndexSize(from, count, length), count);
        }

        /** Overwrites the first elements. */
        public void write(long[] values) {
            upload(
                    values.length,
                    (staging, from, count) -> staging.asLongBuffer().put(values, from, count));
        }
    }
}
