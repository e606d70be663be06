package org.kmrank.io.table;

import org.kmrank.data.Heap;
import org.kmrank.data.InputException;

/** The largest input that is read. Each limit is far above real use, and is checked while reading. */
public final class Limits {
    public static final int GENES = 1_000_000;
    public static final int SAMPLES = 16_000;
    public static final int COLUMNS = 16_384;
    public static final int LINES = 5_000_000;
    public static final int LINE_LENGTH = 4_000_000;
    static final long MIB = 1 << 20;
    public static final long TEXT_BYTES = 1024 * MIB;
    static final long WORKBOOK_BYTES = 512 * MIB;

    // Tables of numbers shrink to no less than about a thirtieth.
    private static final int EXPANSION = 100;
    private static final long BYTES_FREE_TO_EXPAND = 64 * MIB;

    private Limits() {}

    static void checkSize(String name, long bytes, long storedBytes, long limit) {
        if (bytes > limit) {
            throw new InputException(name + " is larger than the limit of " + limit / MIB + " MiB, uncompressed.");
        }
        if (bytes > BYTES_FREE_TO_EXPAND && bytes > EXPANSION * storedBytes) {
            throw new InputException(name + " expands more than " + EXPANSION + "-fold, which is the limit for "
                    + "compressed files that hold over " + BYTES_FREE_TO_EXPAND / MIB + " MiB.");
        }
    }

    static InputException outOfMemory(String name, String whatFits) {
        return new InputException(
                name + " does not fit in " + Heap.described() + "; " + whatFits + ", or " + Heap.howToGetMore(0) + ".");
    }
}
