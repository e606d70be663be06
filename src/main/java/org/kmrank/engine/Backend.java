package org.kmrank.engine;

import org.kmrank.data.TimeCourse;

/**
 * Where the arithmetic runs. The host chooses what to compute. Each back end applies the stop rule of {@link FitSettings}
 * and the line search of {@link AscentRules} itself, and all give the same results to 1e-8.
 */
public interface Backend extends AutoCloseable {
    /** What runs, for the user: the kind of back end and its device. */
    String description();

    /** So many fits in one batch keep this back end busy. */
    int fullBatch();

    /** Takes the values once, as they are, for any number of batches. */
    Workspace load(TimeCourse course);

    /** Takes the genes once, for any number of batches of the score. */
    GeneScorer load(ScoreTable table);

    /** Takes the targets of a pair scan once, for any number of batches of sources. */
    PairScanner load(PairScan scan);

    @Override
    void close();
}
