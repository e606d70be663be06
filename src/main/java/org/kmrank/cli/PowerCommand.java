package org.kmrank.cli;

import java.util.List;
import java.util.stream.Stream;
import org.kmrank.io.SimulationTables;
import org.kmrank.rank.RankSettings;
import org.kmrank.report.PowerReport;
import org.kmrank.simulate.PowerStudy;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
        name = "power",
        description = {
            "Simulate and rank many data sets, and print how good the rankings are and how many genes are found.",
            "Without options on design or fitting it runs the paper's studies. --genes, --time-points, --replicates and --subjects take lists."
        },
        footerHeading = "%nExamples:%n",
        footer = {"  kmrank power --time-points 8,12,24 --replicates 1,2 --sets 20"})
final class PowerCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @ParentCommand
    private Kmrank kmrank;

    @Mixin
    private SimulationOptions design;

    @Mixin
    private HankelOptions hankel;

    @Mixin
    private FitOptions fit;

    @Mixin
    private PartitionOptions partitions;

    @Mixin
    private BackendOptions backends;

    @Mixin
    private OutputOptions output;

    @Option(names = "--sets", paramLabel = "N", description = "Data sets of each design (default: ${DEFAULT-VALUE}).")
    private int sets = 10;

    @Override
    public void run() {
        PowerStudy study = isUsersOwn() ? usersStudy() : PowerStudy.ofPaper(sets, backends.seed());
        Outputs<List<PowerStudy.Outcome>> files = output.<List<PowerStudy.Outcome>>files(kmrank)
                .add("power.tsv", outcomes -> SimulationTables.power(study, outcomes))
                .add(Outputs.REPORT, outcomes -> PowerReport.of(study, outcomes, Kmrank.version()));
        files.check();
        files.write(kmrank.analyser(backends).build().power(study));
    }

    private boolean isUsersOwn() {
        return Stream.of("design", "hankel", "fit", "partitions")
                .flatMap(mixin -> spec.mixins().getOrDefault(mixin, spec).options().stream())
                .anyMatch(spec.commandLine().getParseResult()::hasMatchedOption);
    }

    private PowerStudy usersStudy() {
        RankSettings settings =
                partitions.addTo(fit.addTo(hankel.settings(backends))).build();
        return new PowerStudy(
                design.simulations().stream()
                        .map(simulation -> new PowerStudy.Arm("design", simulation, settings))
                        .toList(),
                sets,
                backends.seed());
    }
}
