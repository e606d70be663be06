package org.kmrank.engine;

import java.util.SplittableRandom;

/** Gives every task a random stream that depends on the run's seed and the task's place alone, not on when it runs. */
public final class Seeds {
    public static final long DEFAULT = 1;

    private Seeds() {}

    public static long derive(long seed, long... path) {
        long derived = mix(seed);
        for (long index : path) {
            derived = mix(derived + index);
        }
        return derived;
    }

    public static SplittableRandom stream(long seed, long... path) {
        return new SplittableRandom(derive(seed, path));
    }

    /** The number at a place of a seed's SplitMix64 stream (Steele, Lea and Flood 2014). */
    static long bits(long seed, long place) {
        long z = seed + (place + 1) * 0x9e3779b97f4a7c15L;
        z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }

    private static long mix(long seed) {
        return bits(seed, 0);
    }
}
