package org.kmrank.engine.pairs;

import java.util.Arrays;
import org.kmrank.engine.PairScan;

/**
 * What a screen in single precision must allow for, so that it drops no pair that reaches the floor. Both genes are
 * {@link UnitGene}s of n samples, and u = 2^-24. The screen works on {@code r = y - b x}, with b near the constant link,
 * which changes no residual. S, the sum of r^2, bounds the constant link's residual, and a drift's is S less what it explains.
 *
 * <p><b>The filters.</b> Both build that part from the products {@code x r} with positive coefficients alone. So if no
 * term passes through more than k roundings, the error is at most {@code k u / (1 - k u)} times what |x| would explain of
 * |r|, which is at most S. With fused multiply-adds, k is at most 5 n + 8 with shared gains, and 8 n + 8 without: 4 n for
 * each side of a quotient. S itself adds n + 2, and the last steps under 10. So {@code (10 n + 32) u S} covers it all, and
 * the exact score's own rounding, up to 100,000 samples.
 *
 * <p><b>The rounding of r</b> is a vector of length d below 5 u. A residual's root is a seminorm that moves by at most d,
 * so for any t a residual moves by at most {@code t} of itself plus {@code (1 + 1 / t) d^2}. With t = 2^-12, the first
 * lowers the floor, and the second is below {@link #LEAST_ERROR}.
 *
 * <p><b>Underflow.</b> An error e in a filter's state moves a residual by a few times e times the variance of beta's
 * estimate, which is at most {@code 1 / sum of x^2 + sum of q}. A pair is dropped only where both terms are within
 * 2^60, and there e = 2^-126 is far below that least error.
 */
public final class Margins {
    /** What every residual may be off by, beside its share of S. */
    public static final float LEAST_ERROR = 0x1p-31f;

    /** A pair survives unless the samples that its genes share hold more than this of the source's squares. */
    public static final float LEAST_SQUARES = 0x1p-60f;

    /** The most that a screen's logarithm may be off by, the rounding of its use included. */
    public static final double LOG_ERROR = 2.5e-4;

    private static final double RELATIVE_ERROR = 0x1p-12;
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

    /** As a share of S. Infinite where floats would leave their range, so that every pair survives. */
    public float ofResiduals(UnitGene source) {
        return mostVariance * source.squares() * LEAST_SQUARES <= 1
                ? (10 * samples + 32) * 0x1p-24f
                : Float.POSITIVE_INFINITY;
    }

    /** With shared gains, a pair reaches the floor if a penalised residual is this share of the constant link's. */
    public float shareAtFloor(UnitGene source, double floor) {
        return (float) Math.exp(-roughFloor(floor) / (double) (source.cells() - 1));
    }

    /** A statistic is the difference of two deviances, which each weigh their logarithms by n. */
    public float roughFloor(double floor) {
        return (float) (floor - 2 * samples * (RELATIVE_ERROR + LOG_ERROR));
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
