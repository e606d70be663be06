package org.kmrank.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The commands that users run most, in one JVM, from which the launcher makes its AOT cache. */
public final class Training {
    /** A word that starts with @ is a file in the working folder. */
    private static final List<String> SIMULATIONS = List.of(
            "simulate --scenario responses --genes 400 --times 0,2,4:1:20 --missing 0.02 -o @logs",
            "simulate --scenario responses --genes 400 --times 0,2,4,8,12 --subjects 3 --conditions 2 -o @study");

    private static final List<String> ANALYSES = List.of(
            "check @logs/simulated.tsv",
            "rank @logs/simulated.tsv -o @ranked",
            "rank @counts.tsv --samples @study/samples.tsv --period 6..12",
            "compare @counts.tsv --samples @study/samples.tsv --subject-column none -o @compared",
            "repeat @compared -o @repeated",
            "connect @logs/simulated.tsv --pair gene1 gene2");

    private static final Pattern VALUE = Pattern.compile("(?<=\t)-?\\d[^\t\n]*");

    private Training() {}

    /** Takes an empty folder to work in. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        SIMULATIONS.forEach(line -> run(line, folder));
        Files.writeString(
                folder.resolve("counts.tsv"),
                VALUE.matcher(Files.readString(folder.resolve("study/simulated.tsv")))
                        .replaceAll(value -> count(Double.parseDouble(value.group()))));
        ANALYSES.forEach(line -> run(line, folder));
    }

    private static String count(double simulated) {
        return Long.toString(Math.round(100 * Math.exp(simulated / 2)));
    }

    private static void run(String line, Path folder) {
        String[] words = Stream.of(line.split(" ", -1))
                .map(word ->
                        word.startsWith("@") ? folder.resolve(word.substring(1)).toString() : word)
                .toArray(String[]::new);
        if (Kmrank.run(OutputStream.nullOutputStream(), System.err, words) != 0) {
            throw new IllegalStateException("Failed: kmrank " + line);
        }
    }
}
