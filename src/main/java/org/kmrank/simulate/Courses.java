package org.kmrank.simulate;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.kmrank.data.Sampling;

/** Random noise-free courses over the times of a design. */
final class Courses {
    private static final int BURN_IN = 300;

    private Courses() {}

    /**
     * A stationary autoregression of the given order and a deviation of 0.5 to 2. It takes one step in the median gap, and
     * is interpolated linearly between its steps.
     */
    static double[] autoregression(int order, Sampling sampling, SplittableRandom random) {
        // Durbin and Levinson: any partial autocorrelations within (-1, 1) give a stationary process.
        double[] coefficients = new double[order];
        double innovationVariance = 1;
        for (int k = 0; k < order; k++) {
            double partial = k == 0 ? random.nextDouble(0.3, 0.9) : random.nextDouble(-0.5, 0.5);
            double[] shorter = coefficients.clone();
            for (int j = 0; j < k; j++) {
                coefficients[j] -= partial * shorter[k - 1 - j];
            }
            coefficients[k] = partial;
            innovationVariance *= 1 - partial * partial;
        }
        double innovation = random.nextDouble(0.5, 2) * Math.sqrt(innovationVariance);

        double[] positions = positions(sampling);
        double[] y = new double[(int) positions[positions.length - 1] + 2];
        for (int step = order; step < y.length; step++) {
            y[step] = innovation * random.nextGaussian();
            for (int j = 0; j < order; j++) {
                y[step] += coefficients[j] * y[step - 1 - j];
            }
        }
        return Arrays.stream(positions)
                .map(at -> y[(int) at] + at % 1 * (y[(int) at + 1] - y[(int) at]))
                .toArray();
    }

    /** Each time in median gaps. A gap longer than the burn-in leaves no memory, and is cut to it. */
    private static double[] positions(Sampling sampling) {
        int T = sampling.timeCount();
        double[] gaps = IntStream.range(1, T)
                .mapToDouble(t -> sampling.time(t) - sampling.time(t - 1))
                .toArray();
        double median = Arrays.stream(gaps).sorted().toArray()[gaps.length / 2];
        double[] positions = new double[T];
        positions[0] = BURN_IN;
        for (int t = 1; t < T; t++) {
            positions[t] = positions[t - 1] + Math.min(BURN_IN, gaps[t - 1] / median);
        }
        return positions;
    }

    /** A smooth rise or a broad pulse that starts from 0, somewhere in the middle of the series by sample order. */
    static double[] smoothDeparture(int T, SplittableRandom random) {
        boolean isPulse = random.nextBoolean();
        double centre = random.nextDouble(0.3, 0.7);
        double width = random.nextDouble(0.12, 0.25);
        double[] curve = IntStream.range(0, T)
                .mapToDouble(t -> ((double) t / (T - 1) - centre) / width)
                .map(u -> isPulse ? Math.exp(-u * u / 2) : Math.tanh(u))
                .toArray();
        return Arrays.stream(curve).map(value -> value - curve[0]).toArray();
    }

    /** A step, a pulse or a ramp, up or down, somewhere in the middle of the series by sample order. */
    static double[] response(int T, SplittableRandom random) {
        int shape = random.nextInt(3);
        double centre = random.nextDouble(0.2, 0.8);
        double width = random.nextDouble(0.07, 0.2);
        double sign = random.nextBoolean() ? 1 : -1;
        return IntStream.range(0, T)
                .mapToDouble(t -> (double) t / (T - 1) - centre)
                .map(u -> switch (shape) {
                    case 0 -> u > 0 ? 1 : 0;
                    case 1 -> Math.exp(-u * u / (2 * width * width));
                    default -> Math.clamp(0.5 + u / (5 * width), 0, 1);
                })
                .map(value -> sign * value)
                .toArray();
    }
}
