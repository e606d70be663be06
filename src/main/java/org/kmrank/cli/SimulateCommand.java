package org.kmrank.cli;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.engine.Seeds;
import org.kmrank.io.SimulationTables;
import org.kmrank.simulate.Simulation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "simulate",
        description = "Print a time course whose regulated genes are known.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  kmrank simulate --genes 2000 --times 0:10:160 --truth truth.txt > sim.tsv",
            "  kmrank simulate --times 8 --subjects 3 --conditions 2 -o sim"
        })
final class SimulateCommand implements Runnable {
    @ParentCommand
    private Kmrank kmrank;

    @Mixin
    private SimulationOptions design;

    @Mixin
    private OutputOptions output;

    @Option(
            names = "--truth",
            paramLabel = "FILE",
            description = "Write the regulated genes to this file, or with two conditions those that differ.")
    private @Nullable Path truth;

    @Option(names = "--seed", paramLabel = "S", description = "Seeds the simulation (default: ${DEFAULT-VALUE}).")
    private long seed = Seeds.DEFAULT;

    @Override
    public void run() {
        List<Simulation> simulations = design.simulations();
        if (simulations.size() != 1) {
            throw new InputException("simulate takes one design; power takes lists of them.");
        }
        Simulation simulation = simulations.getFirst();
        Outputs<Simulation.Sample> files = output.<Simulation.Sample>files(kmrank)
                .add("simulated.tsv", sample -> SimulationTables.courses(sample.courses()));
        if (simulation.subjects() != null || simulation.treatment() != null) {
            files.add("samples.tsv", sample -> SimulationTables.sheet(sample.courses()));
        }
        if (truth != null) {
            files.addAt(truth, sample -> SimulationTables.geneList(sample.trueGenes()));
        }
        files.check();
        files.write(simulation.draw(seed));
    }
}
