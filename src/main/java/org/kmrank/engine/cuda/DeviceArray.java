package org.kmrank.engine.cuda;

import static org.kmrank.engine.cuda.CudaCallException.checkDriver;

import java.nio.ByteBuffer;
import java.util.Objects;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;

/**
 * A typed stretch of the card's memory. Copies pass through a direct buffer, because JCuda would pin a Java array, and
 * so hold up the garbage collector, for as long as the card keeps the copy waiting.
 */
abstract sealed class DeviceArray {
    /** What the driver allocated. JCuda shows the address to subclasses alone. */
    static final class Allocation extends CUdeviceptr {
        private final ByteBuffer staging;

        Allocation(ByteBuffer staging) {
            this.staging = staging;
        }

        private long address() {
            return getNativePointer();
        }
    }

    /** Moves some elements between a Java array and the start of the staging buffer. */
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

    final void clear() {
        if (length > 0) {
            checkDriver("cuMemsetD8", JCudaDriver.cuMemsetD8(pointer(), (byte) 0, length * elementBytes));
        }
    }

    final void upload(int count, Piece fill) {
        Objects.checkFromIndexSize(0, count, length);
        ByteBuffer staging = allocation.staging;
        for (int from = 0, size; from < count; from += size) {
            size = Math.min(count - from, staging.capacity() / elementBytes);
            fill.copy(staging, from, size);
            CUdeviceptr to = pointer().withByteOffset((long) from * elementBytes);
            checkDriver("cuMemcpyHtoD", JCudaDriver.cuMemcpyHtoD(to, Pointer.to(staging), (long) size * elementBytes));
        }
    }

    final void download(int count, Piece drain) {
        ByteBuffer staging = allocation.staging;
        for (int from = 0, size; from < count; from += size) {
            size = Math.min(count - from, staging.capacity() / elementBytes);
            CUdeviceptr source = pointer().withByteOffset((long) from * elementBytes);
            checkDriver(
                    "cuMemcpyDtoH", JCudaDriver.cuMemcpyDtoH(Pointer.to(staging), source, (long) size * elementBytes));
            drain.copy(staging, from, size);
        }
    }

    static final class Doubles extends DeviceArray {
        Doubles(Allocation allocation, long start, long length) {
            super(allocation, start, length, Double.BYTES);
        }

        Doubles slice(long from, long count) {
            return new Doubles(allocation, start + Objects.checkFromIndexSize(from, count, length), count);
        }

        Doubles from(long index) {
            return slice(index, length - index);
        }

        /** Overwrites the first elements. */
        void write(double[] values) {
            upload(
                    values.length,
                    (staging, from, count) -> staging.asDoubleBuffer().put(values, from, count));
        }

        double[] read() {
            double[] values = new double[Math.toIntExact(length)];
            download(
                    values.length,
                    (staging, from, count) -> staging.asDoubleBuffer().get(values, from, count));
            return values;
        }

        /** Overwrites the first elements from elsewhere on the card. */
        void copyFrom(Doubles source) {
            long bytes = slice(0, source.length).length * Double.BYTES;
            checkDriver("cuMemcpyDtoD", JCudaDriver.cuMemcpyDtoD(pointer(), source.pointer(), bytes));
        }
    }

    static final class Ints extends DeviceArray {
        Ints(Allocation allocation, long start, long length) {
            super(allocation, start, length, Integer.BYTES);
        }

        Ints slice(long from, long count) {
            return new Ints(allocation, start + Objects.checkFromIndexSize(from, count, length), count);
        }

        /** Overwrites the first elements. */
        void write(int[] values) {
            upload(
                    values.length,
                    (staging, from, count) -> staging.asIntBuffer().put(values, from, count));
        }

        int[] read() {
            int[] values = new int[Math.toIntExact(length)];
            download(
                    values.length,
                    (staging, from, count) -> staging.asIntBuffer().get(values, from, count));
            return values;
        }
    }

    /** Seeds, or the places of a batch's matrices as the batched library calls take them. */
    static final class Longs extends DeviceArray {
        Longs(Allocation allocation, long length) {
            super(allocation, 0, length, Long.BYTES);
        }

        /** Overwrites the first elements. */
        void write(long[] values) {
            upload(
                    values.length,
                    (staging, from, count) -> staging.asLongBuffer().put(values, from, count));
        }
    }
}
