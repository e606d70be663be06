package org.kmrank.engine.cuda.runtime;

import java.nio.DoubleBuffer;

/** Reads an array of the card from start to end. It holds the lane's staging buffer, so no other copy may come between. */
public final class Download {
    private final DeviceArray.Doubles source;
    private DoubleBuffer fetched = DoubleBuffer.allocate(0);
    private long firstFetched;
    private long position;

    public Download(DeviceArray.Doubles source) {
        this.source = source;
    }

    public double[] next(int count) {
        double[] values = new double[count];
        next(values, 0, count);
        return values;
    }

    void next(double[] values, int first, int count) {
        for (int done = 0, size; done < count; done += size, position += size) {
            if (position >= firstFetched + fetched.limit()) {
                firstFetched = position;
                fetched = source.fetch(position).asDoubleBuffer();
            }
            int offset = (int) (position - firstFetched);
            size = Math.min(count - done, fetched.limit() - offset);
            fetched.get(offset, values, first + done, size);
        }
    }

    public void skip(long count) {
        position += count;
    }
}
