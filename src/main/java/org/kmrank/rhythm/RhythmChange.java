package org.kmrank.rhythm;

import java.util.Locale;

/**
 * How one gene's rhythm in a series differs from that in the reference.
 *
 * @param q for the difference being no rhythm of the band, or neither series having one
 * @param amplitudeRatio the series' amplitude over the reference's; NaN where neither has a rhythm
 * @param phaseShift how much later the series peaks, within half a period; NaN unless the rhythm is the same or changed
 */
public record RhythmChange(Kind kind, double q, double amplitudeRatio, double phaseShift) {
    public static final RhythmChange UNKNOWN = new RhythmChange(Kind.UNKNOWN, Double.NaN, Double.NaN, Double.NaN);

    public enum Kind {
        /** A rhythm in at least one, and no significant difference. */
        SAME,
        GAINED,
        LOST,
        CHANGED,
        NONE,
        /** The gene was set aside, or its cells fix no wave in one of the series. */
        UNKNOWN;

        /** Empty if unknown. */
        public String label() {
            return this == UNKNOWN ? "" : name().toLowerCase(Locale.ROOT);
        }
    }
}
