package org.kmrank.bench;

/** What is timed. */
public enum Work {
    /** Fused multiply-adds that never leave the registers: the processor's peak. */
    FMA,
    /** Whole fits of {@link #ITERATIONS} iterations, with their packing and starting values. */
    EM,
    /** The scan of {@code connect --all}. */
    PAIRS;

    public static final int ITERATIONS = 40;
}
