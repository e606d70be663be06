package org.kmrank.engine.cpu.simd;

/**
 * The constants of the kernels' log2 and 2^x.
 *
 * <pre>
 * log2(2^e m) = e + sum_k LOG_k s^k,     s = (m - 1) / (m + 1),  m between the roots of 1/2 and of 2
 * 2^(n + f) = 2^n sum_k EXP_k f^k,       n whole, and f at most 1/2 in size
 * </pre>
 */
final class BinarySeries {
    static final double LN2 = 0.6931471805599453;

    static final double LOG_1 = 2 / LN2;
    static final double LOG_3 = LOG_1 / 3;
    static final double LOG_5 = LOG_1 / 5;
    static final double LOG_7 = LOG_1 / 7;
    static final double LOG_9 = LOG_1 / 9;
    static final double LOG_11 = LOG_1 / 11;
    static final double LOG_13 = LOG_1 / 13;
    static final double LOG_15 = LOG_1 / 15;

    static final double EXP_1 = LN2;
    static final double EXP_2 = EXP_1 * LN2 / 2;
    static final double EXP_3 = EXP_2 * LN2 / 3;
    static final double EXP_4 = EXP_3 * LN2 / 4;
    static final double EXP_5 = EXP_4 * LN2 / 5;
    static final double EXP_6 = EXP_5 * LN2 / 6;
    static final double EXP_7 = EXP_6 * LN2 / 7;
    static final double EXP_8 = EXP_7 * LN2 / 8;
    static final double EXP_9 = EXP_8 * LN2 / 9;
    static final double EXP_10 = EXP_9 * LN2 / 10;

    static final int FRACTION_BITS = 52;
    static final long FRACTION = (1L << FRACTION_BITS) - 1;
    /** The bits of the root of 1/2. */
    static final long LEAST_M = 0x3fe6a09e667f3bcdL;
    /** Added to a double's bits, this carries into the exponent from the root of 2 on. */
    static final long CARRY = 0x3ff0000000000000L - LEAST_M;

    /** Adding this rounds a double to a whole number, which then stands in the last bits. */
    static final double WHOLE = 0x1.8p52;

    static final long BITS_OF_WHOLE = 0x4338000000000000L;
    static final double WHOLE_AND_BIAS = WHOLE + Double.MAX_EXPONENT;

    private BinarySeries() {}
}
