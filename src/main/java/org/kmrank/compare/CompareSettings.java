package org.kmrank.compare;

import org.jspecify.annotations.Nullable;
import org.kmrank.cluster.Clusters;
import org.kmrank.curves.MinChange;
import org.kmrank.rank.PeriodBand;

/**
 * All that decides a comparison. Start from {@link #builder()}.
 *
 * @param reference the series that the others are set against; null for one named like a control, or else the first
 * @param period the band in which rhythms are compared too, or null for none
 * @param minChange p is for a difference larger than this, in the unit of the values
 * @param clusters their number, or null to choose it
 */
public record CompareSettings(
        @Nullable String reference,
        @Nullable PeriodBand period,
        double minChange,
        @Nullable Integer clusters) {
    public CompareSettings {
        MinChange.check(minChange);
        Clusters.check(clusters);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Settings by name, with the command's defaults. */
    public static final class Builder {
        private @Nullable String reference;
        private @Nullable PeriodBand period;
        private double minChange;
        private @Nullable Integer clusters;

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

        /** The difference that p tests against; 0 for none. */
        public Builder minChange(double minChange) {
            this.minChange = minChange;
            return this;
        }

        /** The number of clusters; null chooses it from the data. */
        public Builder clusters(@Nullable Integer clusters) {
            this.clusters = clusters;
            return this;
        }

        public CompareSettings build() {
            return new CompareSettings(reference, period, minChange, clusters);
        }
    }
}
