package org.kmrank.engine.cuda.runtime;

import java.util.stream.IntStream;

/** Column-major matrices of one shape on the card, found through a list of their addresses. */
public record ListedMatrices(DeviceArray.Longs addresses, int rows, int columns, int ld) {
    /** The first of some evenly spaced matrices. */
    public static ListedMatrices of(Matrices matrices, int count, DeviceMemory memory) {
        DeviceArray.Longs addresses = memory.longs(count);
        addresses.write(IntStream.range(0, count).mapToLong(matrices::address).toArray());
        return new ListedMatrices(addresses, matrices.rows(), matrices.columns(), matrices.ld());
    }
}
