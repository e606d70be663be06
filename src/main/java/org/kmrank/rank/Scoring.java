package org.kmrank.rank;

import java.util.List;
import org.kmrank.data.Remark;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.model.Fit;

/** One method at work on one time course of usable genes: what it wants fitted, and what it makes of the fits. */
interface Scoring {
    /**
     * The outcome, gene by gene.
     *
     * @param p NaN where the method gives none
     * @param cleaned the centred genes without the wild cells and artefacts that the method found
     * @param notes what the user should know of how the method treated the data
     */
    record Scores(double[] score, double[] p, TimeCourse cleaned, List<Regulator> artefacts, List<Remark> notes) {}

    PartitionedFits fits();

    /** As {@link PartitionedFits.Digest}. */
    Runnable digest(Split split, int partition, List<Fit> fits);

    /** Called once all fits are digested. */
    Scores finish(Workers workers, Runnable afterEachSplit);
}
