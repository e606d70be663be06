package org.kmrank.rhythm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.Sampling;
import org.kmrank.score.TimeKernels;
import org.kmrank.stats.Median;

/** Covariances between the distinct times of one series: of the rhythms in a band, and of all that is no such rhythm. */
final class RhythmKernels {
    /** Rhythms are told apart once they drift by so much of a cycle over the series. */
    private static final double RESOLUTION = 0.25;

    private static final int MOST_PARTS = 6;
    private static final int MOST_OTHER_PARTS = 3;
    /** Each harmonic has this share of the variance of the one before. */
    private static final double HARMONIC = 0.2;

    private static final int HARMONICS = 3;
    /** A real rhythm keeps its phase and size for about so many cycles. */
    private static final double COHERENT_CYCLES = 2.5;
    /** Beneath a rhythm that fades, the variances of a drift and of the settling at the start, over the rhythm's first. */
    private static final double DRIFT = 0.15;

    private static final double SETTLING = 3;
    /** Steps and pulses have a kernel for each of so many stretches of the series, which holds so many of them. */
    private static final int STRETCHES = 6;

    private static final int EVENTS = 8;
    /** The standard deviation of the pulse that is most like half a wave. */
    private static final double PULSE_CYCLES = 0.125;

    private final Frequencies band;
    private final TimeKernels general;
    /** From the first. */
    private final double[] times;

    private final double span;
    /** Faster rhythms would pass for slower ones. */
    private final double nyquist;

    RhythmKernels(Sampling sampling, Frequencies band) {
        this.band = band;
        general = new TimeKernels(sampling);
        times = Arrays.stream(sampling.times()).map(t -> t - sampling.time(0)).toArray();
        span = times[times.length - 1];
        nyquist = 0.5
                / Median.of(IntStream.range(1, times.length)
                        .mapToDouble(t -> times[t] - times[t - 1])
                        .toArray());
    }

    /**
     * For each part of the band a plain wave and a lifelike one. Where they would come back, also one on a drifting level,
     * and one that fades as a synchronised culture does.
     */
    List<DMatrixRMaj> rhythms() {
        if (!band.returnsWithin(span)) {
            return List.of(wave(band), lifelike(band));
        }
        DMatrixRMaj drift = drift();
        DMatrixRMaj beneath = CommonOps_DDRM.add(DRIFT, drift, SETTLING, settling(), null);
        DMatrixRMaj fading = between((s, t) -> Math.exp(-(s + t) / span));
        List<DMatrixRMaj> kernels = new ArrayList<>();
        for (Frequencies part : band.split(RESOLUTION / span, MOST_PARTS)) {
            DMatrixRMaj lifelike = lifelike(part);
            kernels.add(wave(part));
            kernels.add(lifelike);
            kernels.add(CommonOps_DDRM.add(lifelike, drift, null));
            kernels.add(CommonOps_DDRM.add(CommonOps_DDRM.elementMult(lifelike, fading, null), beneath, null));
        }
        return kernels;
    }

    /** A trend and faster rhythms. Where a rhythm would come back, also slower ones, red noise, steps and pulses. */
    List<DMatrixRMaj> rivals() {
        double margin = 2 * RESOLUTION / span;
        List<DMatrixRMaj> kernels = new ArrayList<>(List.of(trend()));
        kernels.addAll(waves(band.high() + margin, nyquist));
        if (!band.returnsWithin(span)) {
            return kernels;
        }
        kernels.addAll(waves(margin, band.low() - margin));
        // The harmonics of the band, and the rhythms of which it is a harmonic, are the likeliest other periods.
        for (int k = 2; k <= HARMONICS; k++) {
            if (isSeen(band.times(k)) && k * band.low() > band.high() + margin) {
                kernels.add(wave(band.times(k)));
            }
            if (band.high() / k < band.low() - margin) {
                kernels.add(wave(band.times(1.0 / k)));
            }
        }
        DMatrixRMaj randomWalk = between(Math::min);
        kernels.addAll(List.of(drift(), settling(), randomWalk, general.quick()));
        kernels.addAll(general.autoregressions());
        kernels.addAll(events(cycles -> cycles < 0 ? 0 : 1));
        kernels.addAll(events(cycles -> Math.exp(-Math.pow(cycles / PULSE_CYCLES, 2) / 2)));
        return kernels;
    }

    private List<DMatrixRMaj> waves(double low, double high) {
        return low < high
                ? new Frequencies(low, high)
                        .split(1 / span, MOST_OTHER_PARTS).stream()
                                .map(this::wave)
                                .toList()
                : List.of();
    }

    private boolean isSeen(Frequencies part) {
        return part.low() <= nyquist * (1 + 1e-9);
    }

    private DMatrixRMaj wave(Frequencies part) {
        return between((s, t) -> part.correlation(s - t));
    }

    /** With harmonics, and a Gaussian envelope. An exponential one would give it the spectrum of a random walk. */
    private DMatrixRMaj lifelike(Frequencies part) {
        return between((s, t) -> {
            double sum = part.correlation(s - t);
            for (int k = 2; k <= HARMONICS && isSeen(part.times(k)); k++) {
                sum += Math.pow(HARMONIC, k - 1) * part.times(k).correlation(s - t);
            }
            double apart = (s - t) / (COHERENT_CYCLES * part.middlePeriod());
            return sum * Math.exp(-apart * apart / 2);
        });
    }

    private DMatrixRMaj trend() {
        return between((s, t) -> 12 * (s / span - 0.5) * (t / span - 0.5));
    }

    /** A trend, and bends too slow for the band. */
    private DMatrixRMaj drift() {
        return CommonOps_DDRM.add(trend(), wave(new Frequencies(0, band.low() / 2)), null);
    }

    /** A rough response to the start of the experiment, which dies away within about half a cycle. */
    private DMatrixRMaj settling() {
        return between((s, t) -> Math.exp(-4 * Math.max(s, t) / band.middlePeriod()));
    }

    /** For each stretch, an event at some time within it. Takes the event's course over the cycles since then. */
    private List<DMatrixRMaj> events(DoubleUnaryOperator course) {
        int T = times.length;
        List<DMatrixRMaj> kernels = new ArrayList<>();
        for (int stretch = 0; stretch < STRETCHES; stretch++) {
            DMatrixRMaj events = new DMatrixRMaj(EVENTS, T);
            for (int at = 0; at < events.data.length; at++) {
                int event = stretch * EVENTS + at / T;
                double when = span * (event + 0.5) / (STRETCHES * EVENTS);
                events.data[at] = course.applyAsDouble((times[at % T] - when) / band.middlePeriod());
            }
            kernels.add(CommonOps_DDRM.multTransA(events, events, null));
        }
        return kernels;
    }

    private DMatrixRMaj between(DoubleBinaryOperator covariance) {
        int T = times.length;
        DMatrixRMaj K = new DMatrixRMaj(T, T);
        Arrays.setAll(K.data, at -> covariance.applyAsDouble(times[at / T], times[at % T]));
        return K;
    }
}
