package org.kmrank.engine.pairs;

import java.util.Arrays;
import org.kmrank.engine.PairScan;

/**
 * What a screen in single precision must allow for, so that it drops no pair that reaches the floor. It takes each
 * drift's residual less the margin and the constant link's plus the margin, which can only raise the statistic.
 *
 * <p><b>Rounding.</b> Both genes are {@link UnitGene}s, and a residual is the target's sum of squares, at most 1, less
 * what the link explains. Both filters build that part from the products {@code x y} with positive coefficients alone.
 * So if no term passes through more than k roundings of u = 2^-24, the error is at most {@code k u / (1 - k u)} times
 * what |x| would explain of |y|, which is also at most 1. With n samples and fused multiply-adds, k is at most 5 n + 8
 * with shared gains, and 8 n + 8 without: 4 n for each side of a quotient. The sum of squares adds n + 2, and the last
 * steps under 10. The margin, {@code (10 n + 32) u}, covers that and the exact score's own rounding up to 100,000 samples.
 *
 * <p><b>Underflow.</b> An error e in a filter's state moves a residual by a few times e times the variance of beta's
 * estimate, which is at most {@code 1 / sum of x^2 + sum of q}. A pair is dropped only where both terms are within
 * 2^60, and there e = 2^-126 is far below u.
 */
public final class Margins {
    /** A pair survives unless the samples that its genes share hold more than this of the source's squares. */
    public static final float LEAST_SQUARES = 0x1p-60f;

    /** The most that a screen's logarithm may be off by, the rounding of its use included. */
    public static final double LOG_ERROR = 2.5e-4;

    private static final double BITS_OF_GROWTH = 120;

    private final int samples;
    private final double longestGap;
    private final double mostVariance;

    public Margins(PairScan scan) {
        samples = scan.sampleCount();
        longestGap = Arrays.stream(scan.gaps()).max().orElseThrow();
        mostVariance = Arrays.stream(scan.gaps()).sum()
                * Arrays.stream(scan.drifts()).max().orElseThrow();
    }

    /** Infinite where floats would leave their range, so that every pair survives. */
    public float ofResiduals(UnitGene source) {
        return mostVariance * source.squares() * LEAST_SQUARES <= 1
                ? (10 * samples + 32) * 0x1p-24f
                : Float.POSITIVE_INFINITY;
    }

    /** With shared gains, a pair reaches the floor if a penalised residual is this share of the constant link's. */
    public static float shareAtFloor(UnitGene source, double floor) {
        return (float) Math.exp(-floor / (source.cells() - 1));
    }

    /** Without them, a statistic is the difference of two deviances, which each weigh their logarithms by n. */
    public float roughFloor(double floor) {
        return (float) (floor - 2 * samples * LOG_ERROR);
    }

    /**
     * The filter without divisions multiplies its state by up to {@code 1 + q} in each sample. It may take this many
     * before it must scale the state back.
     */
    public int samplesInRange(UnitGene source, double drift) {
        double bits = Math.log1p(drift * longestGap * source.squares()) / Math.log(2);
        return Math.clamp((long) (BITS_OF_GROWTH / bits), 1, samples);
    }
}
