package org.kmrank.connect;

import java.util.OptionalDouble;
import org.kmrank.data.InputException;
import org.kmrank.engine.Seeds;

/**
 * How links are fitted and tested.
 *
 * @param drift Q, the variance of beta's step over a median gap as a share of the residual variance; if empty, each
 *     pair's own by maximum likelihood
 */
public record ConnectSettings(Scaling scaling, OptionalDouble drift, long seed) {
    public static final ConnectSettings DEFAULT =
            new ConnectSettings(Scaling.TAME_AND_STANDARDISE, OptionalDouble.empty(), Seeds.DEFAULT);

    /** What is done to each gene before it is fitted, once the levels of subjects and batches are out. */
    public enum Scaling {
        /** Winsorises first, as one outlier would look like a sudden change of link. */
        TAME_AND_STANDARDISE,
        /** Mean 0 and variance 1, as in the paper. */
        STANDARDISE,
        NONE
    }

    public ConnectSettings {
        if (!(drift.orElse(0) >= 0) || Double.isInfinite(drift.orElse(0))) {
            throw new InputException("--drift must be a number from 0 up, not " + drift.getAsDouble() + ".");
        }
    }
}
