package org.kmrank.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.kmrank.api.Benchmark;
import org.kmrank.bench.BenchSettings;
import org.kmrank.bench.Shape;
import org.kmrank.bench.Work;
import org.kmrank.data.InputException;
import org.kmrank.io.BenchTables;
import org.kmrank.io.Content;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "bench",
        description = {
            "Print this machine's throughput on each back end, beside its peak.",
            "Every answer is checked before it is timed. Here --backend auto means all that are available."
        },
        footerHeading = "%nExamples:%n",
        footer = {"  kmrank bench", "  kmrank bench --shape 24000,48,6,0.05 --work em --json"})
final class BenchCommand implements Runnable {
    @ParentCommand
    private Kmrank kmrank;

    @Option(
            names = "--shape",
            paramLabel = "GENES,TIMES,DIMENSION[,MISSING]",
            description = "A size to time, with the share of cells missing; repeatable (default: eight standard ones).")
    private List<String> shapes = new ArrayList<>();

    @Option(names = "--work", paramLabel = "em|pairs|fma", split = ",", description = "What to time (default: all).")
    private List<Work> works = new ArrayList<>();

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds for each figure (default: ${DEFAULT-VALUE}).")
    private int rounds = BenchSettings.DEFAULT.rounds();

    @Option(
            names = "--seconds",
            paramLabel = "S",
            description = "The least that a round lasts (default: ${DEFAULT-VALUE}).")
    private double seconds = BenchSettings.DEFAULT.seconds();

    @Option(names = "--json", description = "Print JSON in place of the table.")
    private boolean isJson;

    @Mixin
    private BackendOptions backends;

    @Mixin
    private OutputOptions output;

    @Override
    public void run() {
        BenchSettings settings = new BenchSettings(
                shapes.isEmpty()
                        ? BenchSettings.DEFAULT.shapes()
                        : shapes.stream().map(BenchCommand::shape).toList(),
                works.isEmpty() ? BenchSettings.DEFAULT.works() : Set.copyOf(works),
                rounds,
                seconds,
                backends.seed());
        Function<Benchmark, Content> table = timed -> BenchTables.table(timed.rows());
        Function<Benchmark, Content> json = timed -> BenchTables.json(timed.rows(), Kmrank.version());
        Outputs<Benchmark> files = output.<Benchmark>files(kmrank)
                .add("bench.tsv", table)
                .add("bench.json", json)
                .orPrint(isJson ? json : table);
        files.check();
        kmrank.startup().expect(Startup.ANY_AMOUNT);
        Benchmark benchmark =
                Benchmark.run(settings, backends.wanted(), backends.cards(), backends.workers(), kmrank::progress);
        benchmark.notes().forEach(kmrank::note);
        files.write(benchmark);
    }

    private static Shape shape(String text) {
        String[] parts = text.strip().split("\\s*,\\s*", -1);
        String usage = "--shape takes GENES,TIMES,DIMENSION and perhaps the share missing, as in 6000,48,6,0.03, not '"
                + text + "'.";
        if (parts.length != 3 && parts.length != 4) {
            throw new InputException(usage);
        }
        try {
            return new Shape(
                    Integer.parseInt(parts[0]),
                    Integer.parseInt(parts[1]),
                    Integer.parseInt(parts[2]),
                    parts.length == 4 ? Double.parseDouble(parts[3]) : 0);
        } catch (NumberFormatException problem) {
            throw new InputException(usage, problem);
        }
    }
}
