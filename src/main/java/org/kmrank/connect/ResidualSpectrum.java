package org.kmrank.connect;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * A residual's parts along its {@link WalkModes}, to be dealt out again. A link that comes and goes leaves its own periods
 * in the residual, and surrogates that kept those would hide it. So the parts are whitened by an autoregression,
 * shuffled, and coloured again. They stay within a band of modes, which keeps what the autoregression misses.
 */
final class ResidualSpectrum {
    private static final int BANDS = 3;
    private static final double GRID_RATIO = 1.2;

    private final double[] parts;
    private final double[] deviations;
    private final double[] whitened;

    /** @param slowness of the first modes, descending; the parts of the others stay as they are */
    ResidualSpectrum(double[] parts, double[] slowness) {
        this.parts = parts;
        double stiffness = slowness.length < 2 ? 0 : mostLikelyStiffness(parts, slowness);
        deviations = Arrays.stream(slowness)
                .map(own -> Math.sqrt(variance(own, stiffness)))
                .toArray();
        whitened = new double[slowness.length];
        Arrays.setAll(whitened, k -> parts[k] / deviations[k]);
    }

    /** Overwrites what the last call returned. */
    double[] shuffled(RandomGenerator random) {
        int band = Math.ceilDiv(whitened.length, BANDS);
        for (int k = 0; k < whitened.length; k++) {
            int other = k - random.nextInt(k % band + 1);
            double swapped = whitened[k];
            whitened[k] = whitened[other];
            whitened[other] = swapped;
        }
        for (int k = 0; k < whitened.length; k++) {
            parts[k] = deviations[k] * whitened[k];
        }
        return parts;
    }

    /** On even times this is the spectrum of AR(1), whose coefficient has the sign of the stiffness. */
    private static double variance(double slowness, double stiffness) {
        return stiffness == 0 ? 1 : slowness / (slowness + stiffness);
    }

    /** The parts are free of all that was fitted, so this is restricted likelihood, which needs no bias correction. */
    private static double mostLikelyStiffness(double[] parts, double[] slowness) {
        double fastest = slowness[slowness.length - 1];
        double best = 0;
        double least = deviance(parts, slowness, 0);
        for (double sum = 0.1 * fastest; sum > 0 && sum < 10 * slowness[0]; sum *= GRID_RATIO) {
            double deviance = deviance(parts, slowness, sum - fastest);
            if (deviance < least) {
                least = deviance;
                best = sum - fastest;
            }
        }
        return best;
    }

    private static double deviance(double[] parts, double[] slowness, double stiffness) {
        double squares = 0;
        double logDeterminant = 0;
        for (int k = 0; k < slowness.length; k++) {
            double variance = variance(slowness[k], stiffness);
            squares += parts[k] * parts[k] / variance;
            logDeterminant += Math.log(variance);
        }
        return slowness.length * Math.log(squares) + logDeterminant;
    }
}
