package org.kmrank.stats;

import java.util.random.RandomGenerator;

/** Chi-square numbers from the JDK's generators, which Hipparchus's sampler does not take. */
public final class ChiSquare {
    private ChiSquare() {}

    /** Twice a gamma variable, by Marsaglia and Tsang (2000). */
    public static double draw(double freedom, RandomGenerator random) {
        if (freedom < 2) {
            return draw(freedom + 2, random) * Math.pow(1 - random.nextDouble(), 2 / freedom);
        }
        double d = freedom / 2 - 1.0 / 3;
        while (true) {
            double x = random.nextGaussian();
            double root = 1 + x / Math.sqrt(9 * d);
            double v = root * root * root;
            if (v > 0 && -random.nextExponential() < x * x / 2 + d * (1 - v + Math.log(v))) {
                return 2 * d * v;
            }
        }
    }
}
