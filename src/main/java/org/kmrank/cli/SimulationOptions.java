package org.kmrank.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.io.design.TimeList;
import org.kmrank.simulate.Scenario;
import org.kmrank.simulate.Simulation;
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
    private int[] replicates = {1};

    @Option(
            names = "--missing",
            paramLabel = "SHARE",
            description = "The share of cells that are missing (default: 0).")
    private double missing;

    List<Simulation> simulations() {
        List<Simulation> simulations = new ArrayList<>();
        for (double[] design : designs()) {
            for (int copies : replicates) {
                if (copies < 1 || (long) copies * design.length > MAX_SAMPLES) {
                    throw new InputException(
                            "--replicates must be at least 1, and give at most " + MAX_SAMPLES + " samples.");
                }
                Sampling sampling = Sampling.of(Arrays.stream(design)
                        .sorted()
                        .flatMap(time -> DoubleStream.generate(() -> time).limit(copies))
                        .toArray());
                for (int n : genes) {
                    simulations.add(new Simulation(
                            scenario,
                            n,
                            regulated == null ? scenario.usualRegulated(n) : regulated,
                            sampling,
                            missing));
                }
            }
        }
        return simulations;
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
