package org.kmrank.cli;

import java.nio.file.Path;
import java.util.Set;
import org.kmrank.io.GeneLists;
import org.kmrank.io.SimulationTables;
import org.kmrank.simulate.Evaluation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "evaluate",
        description = "Say how well a ranking finds a list of known genes.",
        footerHeading = "%nExamples:%n",
        footer = {"  kmrank rank sim.tsv | kmrank evaluate - --truth truth.txt"})
final class EvaluateCommand implements Runnable {
    @ParentCommand
    private Kmrank kmrank;

    @Mixin
    private OutputOptions output;

    @Parameters(paramLabel = "RANKING", description = "A table with the columns gene and score; - for standard input.")
    private Path ranking;

    @SuppressWarnings("NullAway.Init") // picocli insists on a required option.
    @Option(names = "--truth", paramLabel = "LIST", required = true, description = "The regulated genes, one a line.")
    private Path truth;

    @Override
    public void run() {
        kmrank.protect(ranking);
        kmrank.protect(truth);
        Outputs<Evaluation> files =
                output.<Evaluation>files(kmrank).add("evaluation.tsv", SimulationTables::evaluation);
        files.check();
        GeneLists.Ranked ranked = GeneLists.readRanking(ranking);
        Set<String> listed = Set.copyOf(GeneLists.read(truth, ranked.names().withIds(ranked.genes())));
        Set<String> known = ranked.idsOf(listed);
        Evaluation evaluation = Evaluation.of(ranked.genes(), ranked.scores(), known);
        long held = ranked.names().withIds(ranked.genes()).stream()
                .filter(listed::contains)
                .distinct()
                .count();
        if (held < listed.size()) {
            kmrank.note("The ranking holds " + held + " of the " + listed.size() + " listed genes.");
        }
        files.write(evaluation);
    }
}
