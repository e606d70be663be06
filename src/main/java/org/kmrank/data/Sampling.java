package org.kmrank.data;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The table of samples of a time course. Samples are in time order; those that share a time are replicates. */
public final class Sampling {
    private final List<Sample> samples;
    private final double[] times;
    private final int[] timeOfSample;
    private final int[] replicates;

    private Sampling(List<Sample> samples) {
        this.samples = List.copyOf(samples);
        times = samples.stream().mapToDouble(Sample::time).distinct().toArray();
        timeOfSample = samples.stream()
                .mapToInt(sample -> Arrays.binarySearch(times, sample.time()))
                .toArray();
        replicates = new int[times.length];
        for (int t : timeOfSample) {
            replicates[t]++;
        }
    }

    /** Takes the samples in ascending order of time. */
    public static Sampling of(List<Sample> samples) {
        for (int s = 0; s < samples.size(); s++) {
            double time = samples.get(s).time();
            if (!Double.isFinite(time) || (s > 0 && time < samples.get(s - 1).time())) {
                throw new InputException("Sample times must be finite and in ascending order.");
            }
        }
        return new Sampling(samples);
    }

    /** Takes each sample's time, in ascending order. */
    public static Sampling of(double... sampleTimes) {
        return of(Arrays.stream(sampleTimes).mapToObj(Sample::at).toList());
    }

    /** One sample at each of the times 0, 1, 2 and so on. */
    public static Sampling even(int timeCount) {
        return of(IntStream.range(0, timeCount).asDoubleStream().toArray());
    }

    public List<Sample> samples() {
        return samples;
    }

    public int sampleCount() {
        return timeOfSample.length;
    }

    /** T, the number of distinct times. */
    public int timeCount() {
        return times.length;
    }

    /** The distinct times, ascending. */
    public double[] times() {
        return times.clone();
    }

    public double time(int t) {
        return times[t];
    }

    /** The index among the distinct times at which a sample was taken. */
    public int timeIndex(int sample) {
        return timeOfSample[sample];
    }

    /** The number of samples at time index t. */
    public int replicates(int t) {
        return replicates[t];
    }

    /** The columns of a table that has a row for each time, with a figure for each sample. */
    public List<double[]> overSamples(int columns, double[] overTimes) {
        return IntStream.range(0, columns)
                .mapToObj(j -> Arrays.stream(timeOfSample)
                        .mapToDouble(t -> overTimes[t * columns + j])
                        .toArray())
                .toList();
    }

    public boolean isReplicated() {
        return sampleCount() > timeCount();
    }
}
