package org.kmrank.rank;

import org.jspecify.annotations.Nullable;
import org.kmrank.cluster.Clusters;
import org.kmrank.curves.MinChange;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.Innovation;
import org.kmrank.engine.Seeds;
import org.kmrank.model.Method;

/**
 * All that decides a ranking. Start from {@link #builder()}.
 *
 * @param dimension the number of regulators in every fit, or null to choose it from the Hankel values
 * @param lag the blocks along each side of the Hankel matrix
 * @param partitionSize the fewest genes that are fitted together; the default method makes at least five partitions
 * @param partitionings how many times the genes are split at random
 * @param restarts the fits of each partition, from different starting values
 * @param stopsIfFitsAgree whether one fit of each partition of the first split is enough if these agree; only for the
 *     default method
 * @param period the one rhythm to look for, or null for any regulation
 * @param minChange p is for a change larger than this, in the unit of the values
 * @param clusters their number, or null to choose it
 */
public record RankSettings(
        Method method,
        @Nullable Integer dimension,
        int lag,
        int partitionSize,
        int partitionings,
        int restarts,
        boolean stopsIfFitsAgree,
        FitSettings fit,
        @Nullable PeriodBand period,
        double minChange,
        @Nullable Integer clusters,
        long seed) {
    public static final int MAX_DIMENSION = 200;

    private static final int MAX_REPEATS = 100_000;
    private static final int MAX_HANKEL_SIDE = 2000;
    private static final int RESTARTS = 3;
    private static final int PAPER_SPLITS = 5;
    /** The default method only averages the fits into a kernel, which more splits do not improve. */
    private static final int DEFAULT_SPLITS = 2;

    private static final int TYPICAL_DIMENSION = 6;
    private static final int TYPICAL_ITERATIONS = 20;

    public RankSettings {
        if (dimension != null) {
            require("--dimension", dimension, MAX_DIMENSION);
        }
        require("--lag", lag, MAX_HANKEL_SIDE);
        require("--partition-size", partitionSize, Integer.MAX_VALUE);
        require("--partitionings", partitionings, 1000);
        require("--restarts", restarts, MAX_REPEATS);
        require("--max-iterations", fit.maxIterations(), 10 * MAX_REPEATS);
        if (!(fit.tolerance() >= 0 && fit.tolerance() < 1)) {
            throw new InputException("--tolerance must be at least 0 and below 1, not " + fit.tolerance() + ".");
        }
        stopsIfFitsAgree &= method == Method.DEFAULT && restarts > 1;
        MinChange.check(minChange);
        Clusters.check(clusters);
        if (period != null && method == Method.PAPER) {
            throw new InputException("--period belongs to the default method; the paper's has no use for it.");
        }
        if ((minChange > 0 || clusters != null) && method == Method.PAPER) {
            throw new InputException("%s belongs to the default method; the paper's has no p, and calls no genes."
                    .formatted(minChange > 0 ? "--min-change" : "--clusters"));
        }
    }

    /** With all fits, against no change, and with as many clusters as the data show. */
    public RankSettings(
            Method method,
            @Nullable Integer dimension,
            int lag,
            int partitionSize,
            int partitionings,
            int restarts,
            FitSettings fit,
            @Nullable PeriodBand period,
            long seed) {
        this(method, dimension, lag, partitionSize, partitionings, restarts, false, fit, period, 0, null, seed);
    }

    private static void require(String option, int value, int most) {
        if (value < 1 || value > most) {
            throw new InputException(
                    "%s must be %s, not %d.".formatted(option, value < 1 ? "at least 1" : "at most " + most, value));
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Refuses a design that these settings can't serve. */
    public void check(Sampling sampling) {
        int T = sampling.timeCount();
        if (dimension != null && dimension >= T) {
            throw new InputException(
                    "--dimension must be less than the number of times, %d, not %d.".formatted(T, dimension));
        }
        int longestLag = Math.max(1, Math.min(T / 2, MAX_HANKEL_SIDE / T));
        if (lag > longestLag) {
            throw new InputException("--lag can be at most %d with %d times, not %d.".formatted(longestLag, T, lag));
        }
        if (period != null) {
            period.check(sampling);
        }
    }

    /** Roughly the floating-point operations of the fits to so many genes, for choosing a back end. */
    public double flops(int genes, Sampling sampling) {
        double m = dimension == null ? TYPICAL_DIMENSION : dimension;
        double n = Math.min(genes, partitionSize);
        double T = sampling.timeCount();
        double dense = fit.innovation() == Innovation.DENSE ? sampling.sampleCount() * n * n * n : 0;
        double iterations =
                fit.tolerance() == 0 ? fit.maxIterations() : Math.min(fit.maxIterations(), TYPICAL_ITERATIONS);
        return genes
                / n
                * partitionings
                * restarts
                * iterations
                * (4 * n * m * T + 3 * n * m * m + 10 * T * m * m * m + dense);
    }

    /** Settings by name, with the command's defaults. */
    public static final class Builder {
        private Method method = Method.DEFAULT;
        private @Nullable Integer dimension;
        private int lag = 1;
        private int partitionSize = 630;
        private @Nullable Integer partitionings;
        private @Nullable Integer restarts;
        private double tolerance = FitSettings.DEFAULT.tolerance();
        private int maxIterations = FitSettings.DEFAULT.maxIterations();
        private Innovation innovation = Innovation.WOODBURY;
        private @Nullable PeriodBand period;
        private double minChange;
        private @Nullable Integer clusters;
        private long seed = Seeds.DEFAULT;

        private Builder() {}

        /** The rules to follow. */
        public Builder method(Method method) {
            this.method = method;
            return this;
        }

        /** The number of regulators; null chooses it from the data. */
        public Builder dimension(@Nullable Integer dimension) {
            this.dimension = dimension;
            return this;
        }

        /** The lag of the Hankel matrix. */
        public Builder lag(int lag) {
            this.lag = lag;
            return this;
        }

        /** The fewest genes that are fitted together, unless the method needs more partitions. */
        public Builder partitionSize(int partitionSize) {
            this.partitionSize = partitionSize;
            return this;
        }

        /** How many times the genes are split; unless this is called, 5 for the paper's method and 2 for the default. */
        public Builder partitionings(int partitionings) {
            this.partitionings = partitionings;
            return this;
        }

        /**
         * The fits of each partition, otherwise 3. Unless this or {@link #partitionings} is called, the default method stops
         * after one fit of each partition if these agree.
         */
        public Builder restarts(int restarts) {
            this.restarts = restarts;
            return this;
        }

        /** The relative gain in log-likelihood below which EM stops. */
        public Builder tolerance(double tolerance) {
            this.tolerance = tolerance;
            return this;
        }

        /** The most iterations of one fit. */
        public Builder maxIterations(int maxIterations) {
            this.maxIterations = maxIterations;
            return this;
        }

        /** How the innovation covariance is inverted. */
        public Builder innovation(Innovation innovation) {
            this.innovation = innovation;
            return this;
        }

        /** The one rhythm to look for; null looks for any regulation. */
        public Builder period(@Nullable PeriodBand period) {
            this.period = period;
            return this;
        }

        /** Tests against a change of this size instead of none. On a log2 scale, 1 is twofold. */
        public Builder minChange(double minChange) {
            this.minChange = minChange;
            return this;
        }

        /** The number of clusters; null chooses it from the data. */
        public Builder clusters(@Nullable Integer clusters) {
            this.clusters = clusters;
            return this;
        }

        /** The seed of all that is random. */
        public Builder seed(long seed) {
            this.seed = seed;
            return this;
        }

        public RankSettings build() {
            int splits = partitionings != null ? partitionings : method == Method.PAPER ? PAPER_SPLITS : DEFAULT_SPLITS;
            FitSettings fit = new FitSettings(tolerance, maxIterations, innovation, false);
            return new RankSettings(
                    method,
                    dimension,
                    lag,
                    partitionSize,
                    splits,
                    restarts != null ? restarts : RESTARTS,
                    restarts == null && partitionings == null,
                    fit,
                    period,
                    minChange,
                    clusters,
                    seed);
        }
    }
}
