package org.kmrank.engine;

/**
 * The rules of the gradient ascent that updates F and Q on an uneven grid, where they have no closed form. The search
 * that follows them is written twice, in {@code GapAscent} and in {@code ascend.cu}.
 *
 * <p>Step lengths are powers of two and the thresholds lie far above rounding error, so all back ends take the same
 * steps. Quasi-Newton steps depend smoothly on the gradients, and blow a rounding error up to 1e-3 within a few
 * iterations.
 */
public final class AscentRules {
    /** Steps in one M step. */
    public static final int MAX_STEPS = 10;

    /** The ascent ends when a step would gain less than this, plus a share of what the earlier ones have gained. */
    public static final double MIN_GAIN = 1e-8;

    public static final double MIN_GAIN_SHARE = 1e-2;

    /** Armijo's rule: a step must gain this share of what the slope promises, or its length is halved. */
    public static final double SUFFICIENT_GAIN = 0.1;

    /** After a step that gains this share, the next is twice as long. */
    public static final double AMPLE_GAIN = 0.7;

    private AscentRules() {}
}
