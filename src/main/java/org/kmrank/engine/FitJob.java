package org.kmrank.engine;

import java.util.function.Supplier;
import org.kmrank.data.TimeGrid;
import org.kmrank.model.StateSpaceModel;

/**
 * One run of EM.
 *
 * @param start the starting values, drawn only when the job begins so that a long queue takes no memory. A back end may
 *     draw {@link StartingValues} for itself.
 */
public record FitJob(Partition partition, int dimension, Supplier<StateSpaceModel> start) {
    /** A job with random starting values for standardised genes, whose regulators halve in one mean gap. */
    public static FitJob seeded(Partition partition, int dimension, long seed, TimeGrid grid) {
        return new FitJob(
                partition, dimension, new StartingValues(partition.size(), dimension, seed, grid.typicalPersistence()));
    }

    public static FitJob from(Partition partition, StateSpaceModel start) {
        return new FitJob(partition, start.dimension(), () -> start);
    }
}
