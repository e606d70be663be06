package org.kmrank.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.io.design.TimeList;
import org.kmrank.simulate.Scenario;
import org.kmrank.simulate.Simulation;
import org.kmrank.simulate.Subjects;
import org.kmrank.simulate.Treatment;
import picocli.CommandLine.Option;

/** The designs to simulate: every combination of the values given. */
final class SimulationOptions {
    private static final int MAX_SAMPLES = 10_000;

    @Option(
            names = "--scenario",
            paramLabel = "paper|sparse|modules|responses",
            description = "What the regulated genes do (default: paper).")
    private Scenario scenario = Scenario.PAPER;

    @Option(names = "--genes", paramLabel = "N", split = ",", description = "The number of genes (default: 1000).")
    private int[] genes = {1000};

    @Option(
            names = "--regulated",
            paramLabel = "R",
            description = "How many are regulated (default: 20, or a fifth for modules and responses).")
    private @Nullable Integer regulated;

    @Option(
            names = "--time-points",
            paramLabel = "T",
            split = ",",
            description = "The number of evenly spaced times (default: 100).")
    private int @Nullable [] timePoints;

    @Option(
            names = "--times",
            paramLabel = "LIST",
            description = "The times themselves, as 0,10,25 or first:step:last; or just their number.")
    private @Nullable String times;

    @Option(names = "--replicates", paramLabel = "K", split = ",", description = "Samples at each time (default: 1).")
    private int @Nullable [] replicates;

    @Option(
            names = "--missing",
            paramLabel = "SHARE",
            description = "The share of cells that are missing (default: 0).")
    private double missing;

    @Option(
            names = "--shared-noise",
            paramLabel = "SHARE",
            description = "The share of the noise that genes have in common (default: 0.5, or 0 for paper).")
    private @Nullable Double sharedNoise;

    @Option(
            names = "--subjects",
            paramLabel = "K",
            split = ",",
            description = "In place of --replicates: so many subjects, each sampled at every time.")
    private int @Nullable [] subjectCounts;

    @Option(
            names = "--subject-level",
            paramLabel = "SD",
            description = "How far the subjects' own levels differ, in units of the noise (default: 1).")
    private @Nullable Double subjectLevel;

    @Option(
            names = "--subject-course",
            paramLabel = "SD",
            description = "The same for smooth courses of their own (default: 0).")
    private @Nullable Double subjectCourse;

    @Option(names = "--conditions", paramLabel = "1|2", description = "2 adds a treatment to the control (default: 1).")
    private int conditions = 1;

    @Option(names = "--unpaired", description = "Each condition has subjects of its own.")
    private boolean unpaired;

    @Option(
            names = "--differing",
            paramLabel = "D",
            description = "How many genes the treatment changes (default: a quarter of the regulated).")
    private @Nullable Integer differing;

    @Option(
            names = "--difference",
            paramLabel = "shape|offset",
            description = "How they differ: by a smooth curve or by a constant (default: shape).")
    private Treatment.@Nullable Difference difference;

    @Option(
            names = "--difference-size",
            paramLabel = "SD",
            description = "How much, in units of the noise (default: 1).")
    private @Nullable Double differenceSize;

    List<Simulation> simulations() {
        checkCombination();
        List<Simulation> simulations = new ArrayList<>();
        for (double[] design : designs()) {
            for (int copies : samplesAtATime()) {
                if (copies < 1 || (long) copies * design.length > MAX_SAMPLES) {
                    throw new InputException("--replicates or --subjects must be at least 1, and give at most "
                            + MAX_SAMPLES + " samples.");
                }
                Sampling sampling = Sampling.of(Arrays.stream(design)
                        .sorted()
                        .flatMap(time -> DoubleStream.generate(() -> time).limit(copies))
                        .toArray());
                for (int n : genes) {
                    simulations.add(simulation(n, sampling));
                }
            }
        }
        return simulations;
    }

    /** An option that would have no effect is a mistake. */
    private void checkCombination() {
        if (conditions != 1 && conditions != 2) {
            throw new InputException("--conditions must be 1 or 2, not " + conditions + ".");
        }
        if (subjectCounts != null && replicates != null) {
            throw new InputException("Give either --replicates or --subjects.");
        }
        if (subjectCounts == null && (unpaired || subjectLevel != null || subjectCourse != null)) {
            throw new InputException("--subject-level, --subject-course and --unpaired need --subjects.");
        }
        if (conditions == 1 && (unpaired || differing != null || difference != null || differenceSize != null)) {
            throw new InputException(
                    "--differing, --difference, --difference-size and --unpaired need --conditions 2.");
        }
    }

    private int[] samplesAtATime() {
        return subjectCounts != null ? subjectCounts : Objects.requireNonNullElse(replicates, new int[] {1});
    }

    private Simulation simulation(int geneCount, Sampling sampling) {
        int regulatedCount = Objects.requireNonNullElse(regulated, scenario.usualRegulated(geneCount));
        Subjects subjects = subjectCounts == null
                ? null
                : new Subjects(
                        Objects.requireNonNullElse(subjectLevel, 1.0),
                        Objects.requireNonNullElse(subjectCourse, 0.0),
                        !unpaired);
        Treatment treatment = conditions == 1
                ? null
                : new Treatment(
                        Objects.requireNonNullElse(differing, Math.ceilDiv(regulatedCount, 4)),
                        Objects.requireNonNullElse(difference, Treatment.Difference.SHAPE),
                        Objects.requireNonNullElse(differenceSize, 1.0));
        return new Simulation(
                scenario,
                geneCount,
                regulatedCount,
                sampling,
                missing,
                Objects.requireNonNullElse(sharedNoise, scenario.usualSharedNoise()),
                subjects,
                treatment);
    }

    private List<double[]> designs() {
        if (times == null) {
            return Arrays.stream(timePoints == null ? new int[] {100} : timePoints)
                    .mapToObj(SimulationOptions::even)
                    .toList();
        }
        if (timePoints != null) {
            throw new InputException("Give either --times or --time-points.");
        }
        double[] list = TimeList.parse(times);
        return List.of(list.length == 1 ? even((int) list[0]) : list);
    }

    private static double[] even(int count) {
        if (count > MAX_SAMPLES) {
            throw new InputException("At most " + MAX_SAMPLES + " times can be simulated, not " + count + ".");
        }
        return Sampling.even(count).times();
    }
}
