package org.kmrank.compare;

import org.jspecify.annotations.Nullable;
import org.kmrank.engine.Seeds;
import org.kmrank.rank.PeriodBand;

/**
 * All that decides a comparison. Start from {@link #builder()}.
 *
 * @param reference the series that the others are set against; null for one named like a control, or else the first
 * @param period the band in which rhythms are compared too, or null for none
 */
public record CompareSettings(
        @Nullable String reference, @Nullable PeriodBand period, long seed) {
    public static Builder builder() {
        return new Builder();
    }

    /** Settings by name, with the command's defaults. */
    public static final class Builder {
        private @Nullable String reference;
        private @Nullable PeriodBand period;
        private long seed = Seeds.DEFAULT;

        private Builder() {}

        /** The series that the others are set against. */
        public Builder reference(@Nullable String reference) {
            this.reference = reference;
            return this;
        }

        /** The band in which rhythms are compared too. */
        public Builder period(@Nullable PeriodBand period) {
            this.period = period;
            return this;
        }

        /** The seed of all that is random. */
        public Builder seed(long seed) {
            this.seed = seed;
            return this;
        }

        public CompareSettings build() {
            return new CompareSettings(reference, period, seed);
        }
    }
}
