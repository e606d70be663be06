package org.kmrank.simulate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Experiment;
import org.kmrank.data.Heap;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Seeds;

/**
 * A recipe for time courses whose regulated genes are known. As in the paper, the other genes are noise whose
 * variances cover the range of the regulated ones.
 *
 * @param sampling the times and replicates of one condition
 * @param missing the chance that a cell is missing
 * @param sharedNoise the share of the noise's variance that the genes have in common, from sample to sample
 * @param subjects null if every sample stands alone
 * @param treatment null for one condition
 */
public record Simulation(
        Scenario scenario,
        int genes,
        int regulated,
        Sampling sampling,
        double missing,
        double sharedNoise,
        @Nullable Subjects subjects,
        @Nullable Treatment treatment) {
    /** The deviation of the log amplitude among responding genes. */
    private static final double RESPONSE_SPREAD = 0.5;

    /**
     * One simulated data set, and the truth about each of its rows.
     *
     * @param courses one for each condition, the control first
     * @param isRegulated whether the gene depends on time in the control
     * @param differs whether it does otherwise under the treatment
     */
    public record Sample(List<TimeCourse> courses, boolean[] isRegulated, boolean[] differs) {
        /** The control's, or the only one. */
        public TimeCourse course() {
            return courses.getFirst();
        }

        /** What an analysis should find: the genes that differ between two conditions, or else the regulated ones. */
        public boolean[] truth() {
            return courses.size() > 1 ? differs : isRegulated;
        }

        public List<String> trueGenes() {
            return genesWhere(truth());
        }

        public List<String> regulatedGenes() {
            return genesWhere(isRegulated);
        }

        private List<String> genesWhere(boolean[] isChosen) {
            return IntStream.range(0, isChosen.length)
                    .filter(row -> isChosen[row])
                    .mapToObj(course().genes()::get)
                    .toList();
        }

        /** The conditions as series, ready for analysis. */
        public Experiment experiment() {
            return new Experiment(
                    courses.stream()
                            .map(course -> Series.screen(
                                    course.sampling().samples().getFirst().series(), course))
                            .toList(),
                    List.of());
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
        if (!(sharedNoise >= 0 && sharedNoise < 1)) {
            throw new InputException("--shared-noise must be at least 0 and below 1, not " + sharedNoise + ".");
        }
        if (treatment != null && (treatment.differing() < 0 || treatment.differing() > genes)) {
            throw new InputException(
                    "--differing must be from 0 to the %d genes, not %d.".formatted(genes, treatment.differing()));
        }
        long cellsOfAGene = (treatment == null ? 1L : 2L) * sampling.sampleCount() + 10;
        if (genes * cellsOfAGene > Heap.SIMULATION.doubles()) {
            throw new InputException("There is memory to simulate %d genes of this design, not %d."
                    .formatted(Heap.SIMULATION.doubles() / cellsOfAGene, genes));
        }
    }

    /** One condition without subjects, whose genes have independent noise. */
    public Simulation(Scenario scenario, int genes, int regulated, Sampling sampling, double missing) {
        this(scenario, genes, regulated, sampling, missing, 0, null, null);
    }

    /** The scenario's usual shares of regulated genes and of shared noise, at even times and with no cell missing. */
    public static Simulation of(Scenario scenario, int genes, int times) {
        return new Simulation(scenario, genes, scenario.usualRegulated(genes), Sampling.even(times), 0)
                .withSharedNoise(scenario.usualSharedNoise());
    }

    public Simulation withSharedNoise(double share) {
        return new Simulation(scenario, genes, regulated, sampling, missing, share, subjects, treatment);
    }

    public Simulation with(Subjects repeated) {
        return new Simulation(scenario, genes, regulated, sampling, missing, sharedNoise, repeated, treatment);
    }

    public Simulation with(Treatment second) {
        return new Simulation(scenario, genes, regulated, sampling, missing, sharedNoise, subjects, second);
    }

    /** The table of samples of each condition, the control first. */
    public List<Sampling> conditions() {
        return SampleTable.of(this);
    }

    public Sample draw(long seed) {
        // Streams apart from those of the analysis, which may be given the same seed.
        SplittableRandom random = Seeds.stream(seed, -1);
        List<double[]> regulators = IntStream.range(0, scenario.regulators)
                .mapToObj(j -> Courses.autoregression(1 + j % 3, sampling, random))
                .toList();
        List<Integer> rows = new ArrayList<>(IntStream.range(0, genes).boxed().toList());
        Collections.shuffle(rows, random);

        List<Sampling> conditions = conditions();
        Noise noise = new Noise(conditions, sharedNoise, subjects, Seeds.stream(seed, -2));
        int width = sampling.sampleCount();
        double[][] values = new double[conditions.size()][genes * width];
        boolean[] isRegulated = new boolean[genes];
        boolean[] differs = new boolean[genes];
        double lowest = regulated == 0 ? -RESPONSE_SPREAD : Double.POSITIVE_INFINITY;
        double highest = -lowest;
        for (int i = 0; i < genes; i++) {
            double[] signal = i < regulated ? signal(regulators, random) : new double[sampling.timeCount()];
            double noiseSize;
            if (i < regulated) {
                double share = random.nextDouble(scenario.lowestShare, scenario.highestShare);
                noiseSize = deviation(signal) * Math.sqrt((1 - share) / share);
                double logDeviation = Math.log(deviation(signal) / Math.sqrt(share));
                lowest = Math.min(lowest, logDeviation);
                highest = Math.max(highest, logDeviation);
            } else if (scenario == Scenario.RESPONSES) {
                noiseSize = Math.exp(RESPONSE_SPREAD * random.nextGaussian());
            } else {
                noiseSize = Math.exp(lowest + (highest - lowest) * random.nextDouble());
            }
            int row = rows.get(i);
            isRegulated[row] = i < regulated;
            differs[row] = treatment != null && i < treatment.differing();
            double[] difference =
                    treatment != null && differs[row] ? difference(treatment, random) : new double[signal.length];
            double[] errors = noise.next(normalOrMissing(conditions.size() * width, random));
            for (int condition = 0; condition < conditions.size(); condition++) {
                for (int s = 0; s < width; s++) {
                    int t = sampling.timeIndex(s);
                    values[condition][row * width + s] =
                            signal[t] + noiseSize * (condition * difference[t] + errors[condition * width + s]);
                }
            }
        }
        List<String> names =
                IntStream.rangeClosed(1, genes).mapToObj(i -> "gene" + i).toList();
        return new Sample(
                IntStream.range(0, conditions.size())
                        .mapToObj(condition -> new TimeCourse(names, conditions.get(condition), values[condition]))
                        .toList(),
                isRegulated,
                differs);
    }

    private double[] normalOrMissing(int count, SplittableRandom random) {
        double[] cells = new double[count];
        for (int cell = 0; cell < count; cell++) {
            double z = random.nextGaussian();
            cells[cell] = random.nextDouble() < missing ? Double.NaN : z;
        }
        return cells;
    }

    /** What the treatment adds to a gene at each time, in units of its noise. */
    private double[] difference(Treatment second, SplittableRandom random) {
        double size = second.size() * random.nextDouble(0.5, 1.5) * (random.nextBoolean() ? 1 : -1);
        if (second.difference() == Treatment.Difference.OFFSET) {
            return DoubleStream.generate(() -> size).limit(sampling.timeCount()).toArray();
        }
        double[] shape = Courses.smoothDeparture(sampling.timeCount(), random);
        double scale = size / deviation(shape);
        return Arrays.stream(shape).map(value -> scale * value).toArray();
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
