package org.kmrank.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kmrank.cli.Kmrank;

/** The runs whose reports are tested. Each is made once, for all browsers. */
enum Run {
    STRAINS("rank counts.tsv --curves --min-change 0.1"),
    COMPARISON("compare counts.tsv --min-change 1"),
    CLOCKS("compare clocks.tsv --period 24"),
    RHYTHM("rank cycle.tsv --period 20..28"),
    PAPER("rank cycle.tsv --method paper --restarts 2 --seed 77 --partitionings 1"),
    SCAN("connect cycle.tsv --all --genes list.txt --top-genes 90"),
    PAIRS("connect counts.tsv --pair Cdk1 Gene5 --pair Cdk14 Gene5 --pair Gene6 Cdk1 --pair Cdk1 Gene298 --drift 1"),
    POWER("power --sets 2 --genes 50 --times 0,1,2,4,8,16 --replicates 1,2 --partitionings 1");

    static final String HOSTILE = "</script><img/src=x/onerror=alert(1)>";
    static final int GENES = 300;

    private static final List<String> SYMBOLS = List.of(HOSTILE, "Catsper2", "Cdk1", "Cdk14", "=SUM(1)");
    private static final int[] MINUTES = {0, 15, 30, 60, 120, 180};
    private static final Path FOLDER =
            Path.of("target", "report-tests", "run-" + System.nanoTime()).toAbsolutePath();

    private final String command;

    Run(String command) {
        this.command = command;
    }

    static String id(int gene) {
        return String.format(Locale.ROOT, "ENSMUSG%011d.7", 20_992 + gene);
    }

    static String symbol(int gene) {
        return gene < SYMBOLS.size() ? SYMBOLS.get(gene) : "Gene" + gene;
    }

    /** As the pages call a gene. */
    static String name(int gene) {
        return symbol(gene) + " · " + id(gene);
    }

    Path report() {
        return file("report.html");
    }

    Path file(String name) {
        Path results = FOLDER.resolve(name());
        if (!Files.exists(results)) {
            runInto(results);
        }
        return results.resolve(name);
    }

    void runInto(Path results, String... options) {
        writeInputs();
        List<String> words = new ArrayList<>(List.of(command.split(" ")));
        words.replaceAll(
                word -> word.matches(".*\\.(tsv|txt)") ? FOLDER.resolve(word).toString() : word);
        words.addAll(List.of("--backend", "cpu", "-o", results.toString()));
        words.addAll(List.of(options));
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        assertThat(Kmrank.run(OutputStream.nullOutputStream(), err, words.toArray(String[]::new)))
                .as(() -> err.toString(UTF_8))
                .isZero();
    }

    List<Map<String, String>> rows(String name) throws IOException {
        return rowsOf(file(name));
    }

    static List<Map<String, String>> rowsOf(Path table) throws IOException {
        List<String[]> lines = Files.readAllLines(table).stream()
                .map(line -> line.split("\t", -1))
                .toList();
        String[] names = lines.getFirst();
        return lines.stream()
                .skip(1)
                .map(cells -> IntStream.range(0, names.length)
                        .boxed()
                        .collect(Collectors.toMap(i -> names[i], i -> cells[i])))
                .toList();
    }

    private static void writeInputs() {
        if (Files.exists(FOLDER)) {
            return;
        }
        Random random = new Random(1);
        List<String> samples = IntStream.range(0, 36)
                .mapToObj(s -> (s < 18 ? "wt_" : "mut_") + MINUTES[s % 18 / 3] + "min_rep" + (1 + s % 3))
                .toList();
        List<String> hours = IntStream.range(0, 16).mapToObj(t -> 3 * t + "h").toList();
        try {
            Files.createDirectories(FOLDER);
            Random noise = new Random(2);
            // Genes 0 to 39 cycle, those below 20 in wt alone. The sample ko_15h is very noisy.
            write(
                    "clocks.tsv",
                    IntStream.range(0, 32)
                            .mapToObj(s -> (s < 16 ? "wt_" : "ko_") + hours.get(s % 16))
                            .toList(),
                    gene -> IntStream.range(0, 32)
                            .mapToObj(s -> ""
                                    + ((gene < 40 && (s < 16 || gene >= 20) ? wave(gene, s) : 0)
                                            + (s == 21 ? 3 : 0.3) * noise.nextGaussian()))
                            .toList());
            write(
                    "counts.tsv",
                    samples,
                    gene -> IntStream.range(0, 36)
                            .mapToObj(s -> "" + count(gene, s, random))
                            .toList());
            write(
                    "cycle.tsv",
                    hours,
                    gene -> IntStream.range(0, 16)
                            .mapToObj(t -> ""
                                    + (gene == GENES - 1
                                            ? 1
                                            : (gene >= 200 && gene < 240 ? wave(gene, t) : 0)
                                                    + 0.3 * random.nextGaussian()))
                            .toList());
            Files.write(
                    FOLDER.resolve("list.txt"),
                    IntStream.range(0, 120).mapToObj(Run::id).toList());
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    /**
     * Genes 0 to 29 rise, those from 20 only in wt, and 30 to 59 dip for a while. Gene 5 has one wild cell. From 290 genes are
     * silent in mut, and from 295 in both. The library mut_60min_rep2 failed.
     */
    private static long count(int gene, int sample, Random random) {
        boolean isMutant = sample >= 18;
        int t = sample % 18 / 3;
        double response =
                gene < (isMutant ? 20 : 30) ? 0.5 * t : gene >= 30 && gene < 60 && (t == 1 || t == 2) ? -1.2 : 0;
        double mean = gene >= (isMutant ? 290 : 295) ? 1 : gene == 5 && sample == 7 ? 4e6 : 500;
        return Math.round((sample == 28 ? 0.01 : 1) * mean * Math.pow(2, response + 0.25 * random.nextGaussian()));
    }

    /** Of 24 hours, at samples that are 3 hours apart. */
    private static double wave(int gene, int sample) {
        return 2 * Math.sin(Math.PI * sample / 4 + gene);
    }

    private static void write(String name, List<String> samples, IntFunction<List<String>> cells) throws IOException {
        List<String> lines = new ArrayList<>(List.of("gene_id\tsymbol\t" + String.join("\t", samples)));
        IntStream.range(0, GENES)
                .forEach(gene ->
                        lines.add(id(gene) + "\t" + symbol(gene) + "\t" + String.join("\t", cells.apply(gene))));
        Files.write(FOLDER.resolve(name), lines);
    }
}
