package org.kmrank.engine.cuda.em;

/** The E step of a wave's live fits. */
interface Smoother {
    /** Queues the work that leaves each fit's smoothed moments, and its log-likelihood in the trace. */
    void smooth(int iteration, double tolerance);

    /** How many iterations may be queued before the host looks at the trace; at most {@link Wave#ROUND}. */
    int round();
}
