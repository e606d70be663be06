package org.kmrank.data;

/** How much of the memory that Java may use each kind of work may take. No result depends on these. */
public enum Heap {
    ALL(1, Long.MAX_VALUE),
    /** The table being read, which becomes one array. The rest is the collector's room to work in. */
    TABLE(0.6, (long) Double.BYTES * (Integer.MAX_VALUE - 8)),
    /** The gene-by-gene matrices of the dense smoother, on all threads. Each is one array. */
    DENSE_MATRICES(0.5, (long) Double.BYTES * (Integer.MAX_VALUE - 8)),
    /** A simulated table, of which the methods make several copies. */
    SIMULATION(0.25, 8L << 30),
    /** What one batch hands to a back end, or gets back. A larger one would be no faster. */
    BATCH(1.0 / 16, 256L << 20),
    /** The scratch buffers of tasks that run side by side only to keep the threads busy. */
    SCRATCH(0.1, 128L << 20);

    private final long bytes;

    Heap(double share, long mostBytes) {
        bytes = Math.min((long) (share * Runtime.getRuntime().maxMemory()), mostBytes);
    }

    public long bytes() {
        return bytes;
    }

    public long doubles() {
        return bytes / Double.BYTES;
    }

    /** For a message: "the 512 MiB of memory that Java may use". */
    public static String described() {
        return "the " + (ALL.bytes >> 20) + " MiB of memory that Java may use";
    }

    /** For a message: how to get twice the bytes that are needed, or twice the present heap if that is more. */
    public static String howToGetMore(long neededBytes) {
        return "give Java more, as with KMRANK_JAVA_OPTS=-Xmx"
                + Math.ceilDiv(Math.max(neededBytes, ALL.bytes), 1L << 29) + "g";
    }
}
