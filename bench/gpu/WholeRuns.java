import com.fasterxml.jackson.jr.ob.JSON;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kmrank.bench.Shape;
import org.kmrank.data.TimeCourse;

/**
 * Times whole {@code kmrank rank} processes, once each and through the launcher, compares their rankings, and then times
 * their phases.
 * Arguments: full or small, the unpacked bundle, and optionally a table with its options.
 */
public final class WholeRuns {
    private static final int TOP = 300;

    private record Run(double seconds, List<String> lines, boolean isOnCard) {
        Set<String> topGenes() {
            int gene = List.of(lines.getFirst().split("\t")).indexOf("gene");
            return lines.stream().skip(1).limit(TOP).map(line -> line.split("\t")[gene]).collect(Collectors.toSet());
        }
    }

    private final Path home;
    private final Map<List<String>, Path> warmCaches = new HashMap<>();

    private WholeRuns(Path home) {
        this.home = home;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        WholeRuns runs = new WholeRuns(Path.of(arguments[1]));
        System.out.println("table\tcpu_s\tcuda_cold_cache_s\tcuda_warm_cache_s\tauto_s\tauto_took\tauto_over_faster"
                + "\tsame_top_300\tsame_rerun");
        List<List<String>> inputs = new ArrayList<>();
        if (arguments.length > 2) {
            inputs.add(List.of(arguments).subList(2, arguments.length));
        }
        boolean isSmall = arguments[0].equals("small");
        for (int genes : isSmall ? new int[] {700} : new int[] {24_000, 240_000}) {
            inputs.add(List.of(runs.writeTable(genes, isSmall ? 12 : 48).toString()));
        }
        boolean agree = true;
        for (List<String> input : inputs) {
            agree &= runs.compare(input);
        }
        System.out.println("\ntable\tphase\tcpu_s\tcuda_s");
        for (List<String> input : inputs) {
            runs.showPhases(input);
        }
        System.exit(agree ? 0 : 1);
    }

    private boolean compare(List<String> input) throws IOException, InterruptedException {
        Path cache = Files.createTempDirectory(home, "cache");
        warmCaches.put(input, cache);
        // The launcher prepares a faster start, once for each of its JVMs.
        launch(List.of("devices"), Files.createTempDirectory(home, "cache"));
        Run cpu = rank(input, "cpu", cache);
        Run cold = rank(input, "cuda", cache);
        Run warm = rank(input, "cuda", cache);
        Run auto = rank(input, "auto", cache);
        boolean sameTop = warm.topGenes().equals(cpu.topGenes());
        boolean sameRerun = warm.lines.equals(cold.lines);
        System.out.printf(
                Locale.ROOT,
                "%s\t%.2f\t%.2f\t%.2f\t%.2f\t%s\t%.2f\t%s\t%s%n",
                Path.of(input.getFirst()).getFileName(),
                cpu.seconds,
                cold.seconds,
                warm.seconds,
                auto.seconds,
                auto.isOnCard ? "cuda" : "cpu",
                auto.seconds / Math.min(cpu.seconds, warm.seconds),
                sameTop,
                sameRerun);
        return sameTop && sameRerun;
    }

    /** A run into a folder records how long each phase took. It also fits the curves and writes the report. */
    private void showPhases(List<String> input) throws IOException, InterruptedException {
        Map<?, ?> onCpu = phases(input, "cpu");
        phases(input, "cuda")
                .forEach((phase, seconds) -> System.out.println(
                        Path.of(input.getFirst()).getFileName() + "\t" + phase + "\t" + onCpu.get(phase) + "\t" + seconds));
    }

    private Map<?, ?> phases(List<String> input, String backend) throws IOException, InterruptedException {
        Path results = Files.createTempDirectory(home, "results");
        rank(with(input, "-o", results.toString()), backend, warmCaches.get(input));
        return (Map<?, ?>) JSON.std.mapFrom(results.resolve("run.json").toFile()).get("seconds");
    }

    private static List<String> with(List<String> input, String... options) {
        return Stream.concat(input.stream(), Stream.of(options)).toList();
    }

    private Run rank(List<String> input, String backend, Path cache) throws IOException, InterruptedException {
        return launch(Stream.concat(Stream.of("rank", "--backend", backend), input.stream()).toList(), cache);
    }

    private Run launch(List<String> arguments, Path cache) throws IOException, InterruptedException {
        Path out = home.resolve("ranking.tsv");
        Path err = home.resolve("notes.txt");
        List<String> command =
                new ArrayList<>(List.of(home.resolve("launch").toString(), "auto", home.resolve("kmrank.jar").toString()));
        command.addAll(arguments);
        ProcessBuilder process = new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        process.environment().put("JAVA_HOME", home.resolve("runtime").toString());
        process.environment().put("XDG_CACHE_HOME", cache.toString());
        long start = System.nanoTime();
        int status = process.start().waitFor();
        double seconds = (System.nanoTime() - start) / 1e9;
        if (status != 0) {
            throw new IllegalStateException(arguments + " ended with " + status + ": " + Files.readString(err));
        }
        return new Run(seconds, Files.readAllLines(out), Files.readString(err).contains("Running on cuda"));
    }

    private Path writeTable(int genes, int times) throws IOException {
        TimeCourse course = new Shape(genes, times, 6, 0).course(1);
        Path file = home.resolve(genes + "x" + times + ".tsv");
        try (BufferedWriter table = Files.newBufferedWriter(file)) {
            table.write("gene");
            for (int t = 0; t < times; t++) {
                table.write("\tt" + t);
            }
            for (int gene = 0; gene < genes; gene++) {
                table.write("\n" + course.genes().get(gene));
                for (double value : course.row(gene)) {
                    table.write("\t" + Math.round(1000 * value) / 1000.0);
                }
            }
            table.write("\n");
        }
        return file;
    }
}
