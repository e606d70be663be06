package org.kmrank.bench;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.kmrank.stats.Median;

/**
 * How fast one back end did one kind of work. A figure that the work does not have is NaN.
 *
 * @param device the back end's description
 * @param shape none for {@link Work#FMA}
 * @param batch the fits or pairs that the back end was given at a time
 * @param rates the fits, pairs or multiply-adds a second in each round, in the order of the rounds
 * @param flopsOfOne the operations that count for one of those
 * @param error the largest relative difference from the independent answers
 */
public record Throughput(
        String device,
        int threads,
        Work work,
        @Nullable Shape shape,
        long batch,
        double[] rates,
        double flopsOfOne,
        Peak peak,
        double error) {
    private static final double GIGA = 1e9;

    /**
     * The most that a back end can do.
     *
     * @param flops a second; NaN where the processor runs scalar code
     * @param isRated whether it is a card's rated figure, and not the best measured round of {@link Work#FMA}
     */
    public record Peak(double flops, boolean isRated) {
        public double gflops() {
            return flops / GIGA;
        }
    }

    public double fitsPerSecond() {
        return work == Work.EM ? Median.of(rates) : Double.NaN;
    }

    public double iterationsPerSecond() {
        return Work.ITERATIONS * fitsPerSecond();
    }

    public double pairsPerSecond() {
        return work == Work.PAIRS ? Median.of(rates) : Double.NaN;
    }

    /** The median of the rounds. */
    public double gflops() {
        return Median.of(rates) * flopsOfOne / GIGA;
    }

    public double[] gflopsOfRounds() {
        return Arrays.stream(rates).map(rate -> rate * flopsOfOne / GIGA).toArray();
    }

    public double lowestGflops() {
        return Arrays.stream(gflopsOfRounds()).min().orElseThrow();
    }

    public double highestGflops() {
        return Arrays.stream(gflopsOfRounds()).max().orElseThrow();
    }

    public double shareOfPeak() {
        return gflops() / peak.gflops();
    }
}
