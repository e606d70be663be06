package org.kmrank.score;

import java.util.function.DoubleFunction;
import java.util.function.IntToDoubleFunction;
import org.ejml.data.DMatrix2x2;
import org.ejml.data.DMatrixRMaj;

/**
 * A course over the distinct times, as the first figure of a state of two. The state has a multiple of I as its covariance.
 *
 * @param clock each time's place
 * @param transition what the state is expected to be so much later, as a multiple of itself
 * @param variance the state's at each time
 */
record Markov(double[] clock, DoubleFunction<DMatrix2x2> transition, IntToDoubleFunction variance) {
    private static Markov stationary(double[] clock, DoubleFunction<DMatrix2x2> transition) {
        return new Markov(clock, transition, _ -> 1);
    }

    /** It keeps this share of itself in a unit of time. */
    static Markov autoregression(double[] clock, double kept) {
        return stationary(clock, dt -> new DMatrix2x2(Math.pow(kept, dt), 0, 0, 0));
    }

    /** Matern's covariance of order 3/2. A rougher one would take noise for signal, and a smoother one rings at steps. */
    static Markov smooth(double[] clock, double length) {
        return stationary(clock, dt -> {
            double r = Math.sqrt(3) * dt / length;
            double fade = Math.exp(-r);
            return new DMatrix2x2((1 + r) * fade, r * fade, -r * fade, (1 - r) * fade);
        });
    }

    /** A rhythm that keeps its phase for about so many cycles. */
    static Markov rhythm(double[] clock, double period, double cycles) {
        return stationary(clock, dt -> {
            double fade = Math.exp(-dt / (cycles * period));
            double cos = fade * Math.cos(2 * Math.PI * dt / period);
            double sin = fade * Math.sin(2 * Math.PI * dt / period);
            return new DMatrix2x2(cos, sin, -sin, cos);
        });
    }

    /** A course that is 0 but at one time. */
    static Markov pulse(double[] clock, int time) {
        return new Markov(clock, autoregression(clock, 0).transition, t -> t == time ? 1 : 0);
    }

    /** Between the times. */
    DMatrixRMaj covariance() {
        int T = clock.length;
        DMatrixRMaj K = new DMatrixRMaj(T, T);
        for (int t = 0; t < T; t++) {
            for (int u = 0; u <= t; u++) {
                K.set(t, u, transition.apply(clock[t] - clock[u]).a11 * variance.applyAsDouble(u));
                K.set(u, t, K.get(t, u));
            }
        }
        return K;
    }
}
