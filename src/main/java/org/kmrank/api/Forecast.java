package org.kmrank.api;

/**
 * How long a job's arithmetic should take on the processor and on cards. What the host does on either back end, such
 * as reading and scoring, decides nothing and is left out. The figures for cards are estimates: none was measured.
 *
 * @param flops roughly the job's floating-point operations
 */
record Forecast(double flops, int threads) {
    /** What one core sustains over a whole run. */
    private static final double FLOPS_OF_A_CORE = 1e10;

    /** The share of the processor's time that it still spends beside a card, on copies and results. */
    private static final double HOST_SHARE = 0.05;

    /** The share of its rated speed that a card sustains. */
    private static final double CARD_EFFICIENCY = 0.25;

    /** Loading the libraries, and creating a context and the handles. */
    private static final double START_SECONDS = 2;

    /** Compiling the kernels of a typical run on one core. */
    private static final double COMPILE_SECONDS = 8;

    /** Each dimension has only a few programs to compile side by side. */
    private static final int MOST_COMPILING_THREADS = 8;

    /** Whether even an infinitely fast card could make up for its start. If not, the driver is never touched. */
    boolean anyCardCouldWin() {
        return cardsWin(Double.POSITIVE_INFINITY, true);
    }

    boolean cardsWin(double peakFlops, boolean haveCachedKernels) {
        double onProcessor = flops / (FLOPS_OF_A_CORE * threads);
        double compiling = haveCachedKernels ? 0 : COMPILE_SECONDS / Math.min(threads, MOST_COMPILING_THREADS);
        double onCards = START_SECONDS + compiling + HOST_SHARE * onProcessor + flops / (CARD_EFFICIENCY * peakFlops);
        return onCards < onProcessor;
    }
}
