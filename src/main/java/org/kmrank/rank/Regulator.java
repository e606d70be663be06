package org.kmrank.rank;

import java.util.Locale;

/**
 * One mode of the hidden regulators, merged over fits. Times are in the input's unit, and NaN where they have no meaning.
 *
 * @param periodLow with periodHigh, an interval that holds the 95% interval of the period in each fit that found it
 * @param halfLife NaN for a mode that does not fade, or on which the fits disagree
 * @param share of the variance of the top genes; for an artefact that was removed, of a typical gene's
 * @param support the share of the fits that found it
 * @param trajectory its course over the sampled times, with a mean of 0 and a mean square of 1
 * @param quadrature for a mode that turns, its course a quarter of a cycle later, orthogonal to the first; otherwise empty
 * @param isRemoved whether it is an artefact of the whole genome, which was taken off the top genes and has no support
 */
public record Regulator(
        Kind kind,
        double period,
        double periodLow,
        double periodHigh,
        double halfLife,
        double share,
        double support,
        double[] trajectory,
        double[] quadrature,
        boolean isRemoved) {
    public enum Kind {
        /** It is seen to come back, and so are the genes that follow it. */
        OSCILLATING,
        DECAYING,
        GROWING,
        /** It flips its sign from one time to the next. */
        ARTEFACT,
        /** It turns back, and is not seen to repeat. */
        TRANSIENT,
        /** The fits disagree on it, or no called gene bears it out. */
        UNCERTAIN;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
