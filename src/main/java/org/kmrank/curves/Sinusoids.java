package org.kmrank.curves;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kmrank.stats.Orthonormal;

/** The waves that some times can show, for describing a curve. It is no test of a rhythm. */
final class Sinusoids {
    /** Numbers of cycles from the first time to the last. */
    private static final double STEP = 0.05;

    private static final int MOST_WAVES = 1000;
    private static final double FEWEST_CYCLES = 1.5;
    /** A rhythm's wave explains this share of the curve, beyond what its four parameters would by chance. */
    private static final double LEAST_SHARE = 0.55;

    private static final int PARAMETERS = 4;

    /** Both are centred; cc, cs and ss are their products. */
    private record Wave(double cycles, double[] cos, double[] sin, double cc, double cs, double ss) {}

    private final List<Wave> waves = new ArrayList<>();
    private final double start;
    private final double span;

    Sinusoids(double[] times) {
        int T = times.length;
        start = times[0];
        span = times[T - 1] - start;
        // A cycle takes three gaps of the mean length, and more than two of the longest.
        double most = (T - 1) / 3.0;
        for (int t = 1; t < T; t++) {
            most = Math.min(most, span / (2 * (times[t] - times[t - 1])));
        }
        double step = Math.max(STEP, most / MOST_WAVES);
        for (int i = 0; 1 + i * step < most - step / 2; i++) {
            double cycles = 1 + i * step;
            double frequency = 2 * Math.PI * cycles / span;
            double[] cos = centred(Arrays.stream(times)
                    .map(t -> Math.cos(frequency * (t - start)))
                    .toArray());
            double[] sin = centred(Arrays.stream(times)
                    .map(t -> Math.sin(frequency * (t - start)))
                    .toArray());
            waves.add(new Wave(
                    cycles, cos, sin, Orthonormal.dot(cos, cos), Orthonormal.dot(cos, sin), Orthonormal.dot(sin, sin)));
        }
    }

    /** The first peak of the wave that fits best, among those of at most so many cycles; NaN if it is no rhythm. */
    double firstPeak(double[] course, double mostCycles) {
        double explained = 0;
        double cycles = 0;
        double phase = 0;
        for (int i = 0; i < waves.size() && waves.get(i).cycles <= mostCycles; i++) {
            Wave wave = waves.get(i);
            double c = Orthonormal.dot(wave.cos, course);
            double s = Orthonormal.dot(wave.sin, course);
            double determinant = wave.cc * wave.ss - wave.cs * wave.cs;
            double a = (wave.ss * c - wave.cs * s) / determinant;
            double b = (wave.cc * s - wave.cs * c) / determinant;
            if (a * c + b * s > explained) {
                explained = a * c + b * s;
                cycles = wave.cycles;
                phase = 0.5 + Math.atan2(-b, -a) / (2 * Math.PI);
            }
        }
        double[] x = centred(course);
        double left = (1 - explained / Orthonormal.dot(x, x)) * (x.length - 1) / (x.length - PARAMETERS);
        return cycles >= FEWEST_CYCLES && 1 - left >= LEAST_SHARE ? start + phase * span / cycles : Double.NaN;
    }

    static double[] centred(double[] x) {
        double sum = 0;
        for (double value : x) {
            sum += value;
        }
        double[] centred = new double[x.length];
        for (int t = 0; t < x.length; t++) {
            centred[t] = x[t] - sum / x.length;
        }
        return centred;
    }
}
