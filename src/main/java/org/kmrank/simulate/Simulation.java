package org.kmrank.simulate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.kmrank.data.Heap;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Seeds;

/**
 * A recipe for time courses whose regulated genes are known. As in the paper, the other genes are white noise whose
 * variances cover the range of the regulated ones.
 *
 * @param missing the chance that a cell is missing
 */
public record Simulation(Scenario scenario, int genes, int regulated, Sampling sampling, double missing) {
    /** The deviation of the log amplitude among responding genes. */
    private static final double RESPONSE_SPREAD = 0.5;

    /** One time course, and which of its rows are regulated. */
    public record Sample(TimeCourse course, boolean[] isRegulated) {
        public List<String> regulatedGenes() {
            return IntStream.range(0, isRegulated.length)
                    .filter(row -> isRegulated[row])
                    .mapToObj(course.genes()::get)
                    .toList();
        }
    }

    public Simulation {
        if (genes < 1 || regulated < 0 || regulated > genes) {
            throw new InputException("--genes must be at least 1 and --regulated from 0 to that, not %d and %d."
                    .formatted(genes, regulated));
        }
        if (sampling.timeCount() < Series.MIN_TIMES) {
            throw new InputException(
                    "A simulation needs at least %d times, not %d.".formatted(Series.MIN_TIMES, sampling.timeCount()));
        }
        if (!(missing >= 0 && missing < 1)) {
            throw new InputException("--missing must be at least 0 and below 1, not " + missing + ".");
        }
        if (genes * (sampling.sampleCount() + 10L) > Heap.SIMULATION.doubles()) {
            throw new InputException("There is memory to simulate %d genes of this design, not %d."
                    .formatted(Heap.SIMULATION.doubles() / (sampling.sampleCount() + 10), genes));
        }
    }

    /** The scenario's usual share of regulated genes, at even times and with no cell missing. */
    public static Simulation of(Scenario scenario, int genes, int times) {
        return new Simulation(scenario, genes, scenario.usualRegulated(genes), Sampling.even(times), 0);
    }

    public Sample draw(long seed) {
        // A stream apart from those of the analysis, which may be given the same seed.
        SplittableRandom random = Seeds.stream(seed, -1);
        List<double[]> regulators = IntStream.range(0, scenario.regulators)
                .mapToObj(j -> Courses.autoregression(1 + j % 3, sampling, random))
                .toList();
        List<Integer> rows = new ArrayList<>(IntStream.range(0, genes).boxed().toList());
        Collections.shuffle(rows, random);

        int width = sampling.sampleCount();
        double[] values = new double[genes * width];
        boolean[] isRegulated = new boolean[genes];
        double lowest = regulated == 0 ? -RESPONSE_SPREAD : Double.POSITIVE_INFINITY;
        double highest = -lowest;
        for (int i = 0; i < genes; i++) {
            double[] signal = i < regulated ? signal(regulators, random) : new double[sampling.timeCount()];
            double noise;
            if (i < regulated) {
                double share = random.nextDouble(scenario.lowestShare, scenario.highestShare);
                noise = deviation(signal) * Math.sqrt((1 - share) / share);
                double logDeviation = Math.log(deviation(signal) / Math.sqrt(share));
                lowest = Math.min(lowest, logDeviation);
                highest = Math.max(highest, logDeviation);
            } else if (scenario == Scenario.RESPONSES) {
                noise = Math.exp(RESPONSE_SPREAD * random.nextGaussian());
            } else {
                noise = Math.exp(lowest + (highest - lowest) * random.nextDouble());
            }
            isRegulated[rows.get(i)] = i < regulated;
            for (int sample = 0; sample < width; sample++) {
                double value = signal[sampling.timeIndex(sample)] + noise * random.nextGaussian();
                values[rows.get(i) * width + sample] = random.nextDouble() < missing ? Double.NaN : value;
            }
        }
        return new Sample(
                new TimeCourse(
                        IntStream.rangeClosed(1, genes)
                                .mapToObj(i -> "gene" + i)
                                .toList(),
                        sampling,
                        values),
                isRegulated);
    }

    private double[] signal(List<double[]> regulators, SplittableRandom random) {
        if (scenario == Scenario.RESPONSES) {
            double[] response = Courses.response(sampling.timeCount(), random);
            double scale = 0.75 * Math.exp(RESPONSE_SPREAD * random.nextGaussian()) / deviation(response);
            return Arrays.stream(response).map(value -> scale * value).toArray();
        }
        List<double[]> chosen = new ArrayList<>(regulators);
        Collections.shuffle(chosen, random);
        int count = random.nextInt(scenario.fewestOfAGene, scenario.mostOfAGene + 1);
        double[] signal = new double[sampling.timeCount()];
        for (double[] regulator : chosen.subList(0, count)) {
            // A gene with few regulators needs clear loadings, or it would be regulated in name alone.
            double loading = count == regulators.size()
                    ? random.nextGaussian()
                    : random.nextDouble(0.5, 1.5) * (random.nextBoolean() ? 1 : -1);
            Arrays.setAll(signal, t -> signal[t] + loading * regulator[t]);
        }
        return signal;
    }

    private static double deviation(double[] x) {
        double mean = Arrays.stream(x).average().orElseThrow();
        return Math.sqrt(Arrays.stream(x)
                .map(value -> (value - mean) * (value - mean))
                .average()
                .orElseThrow());
    }
}
