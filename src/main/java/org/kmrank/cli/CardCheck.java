package org.kmrank.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.kmrank.api.Analyser;
import org.kmrank.api.BackendChoice;
import org.kmrank.api.Backends;
import org.kmrank.bench.CardJob;
import org.kmrank.data.InputException;
import org.kmrank.engine.Workers;
import org.kmrank.io.SimulationTables;
import org.kmrank.simulate.Simulation;
import org.kmrank.stats.FalseDiscovery;

/**
 * The verdict on the first card: whether it gives the processor's results, and how long whole processes take on each.
 * All data are simulated and no folder is named, so the report may be shown to anyone.
 */
final class CardCheck {
    private static final String PARITY = "parity";
    private static final int TOP = 300;
    private static final int LINES_OF_A_COMPLAINT = 8;

    /** What starts with a slash or a drive, up to the next blank. */
    private static final Pattern PATH = Pattern.compile("(?<![\\w/])(?:[A-Za-z]:)?[/\\\\][^\\s,;()]+");

    private final Consumer<String> printer;
    private final boolean isSmall;
    private final Path folder;
    private final List<String> failed = new ArrayList<>();

    private record Ended(double seconds, int status, List<String> out, String err) {
        Ended orThrow() {
            if (status != 0) {
                String complaint = err.substring(Math.max(0, err.lastIndexOf("kmrank: ")));
                throw new IllegalStateException("exit " + status + ": "
                        + complaint.lines().limit(LINES_OF_A_COMPLAINT).collect(Collectors.joining("\n    ")));
            }
            return this;
        }

        /** The first genes or pairs and those that are called. Of another table, its numbers to six digits. */
        Set<String> findings() {
            List<String> header = List.of(out.getFirst().split("\t", -1));
            int[] names = Stream.of("gene", "source", "target")
                    .mapToInt(header::indexOf)
                    .filter(i -> i >= 0)
                    .toArray();
            Set<String> found = new HashSet<>();
            for (int row = 1; row < out.size(); row++) {
                if (names.length == 0) {
                    found.add(out.get(row).replaceAll("(\\.\\d{6})\\d+", "$1"));
                    continue;
                }
                String[] cells = out.get(row).split("\t", -1);
                String name = Arrays.stream(names).mapToObj(i -> cells[i]).collect(Collectors.joining(" "));
                String q = cells[header.indexOf("q")];
                if (row <= TOP) {
                    found.add("top " + name);
                }
                if (!q.equals("NA") && Double.parseDouble(q) < FalseDiscovery.CALLED) {
                    found.add("called " + name);
                }
            }
            return found;
        }
    }

    private CardCheck(Consumer<String> printer, boolean isSmall, Path folder) {
        this.printer = printer;
        this.isSmall = isSmall;
        this.folder = folder;
    }

    /**
     * Prints the report line by line, in case the driver ends the process, and tells whether the card passed.
     *
     * @param parts none means all
     */
    static boolean run(List<String> parts, boolean isSmall, Consumer<String> printer) throws IOException {
        List<String> all = Stream.concat(
                        Stream.of(PARITY), Stream.of(CardJob.values()).map(CardCheck::name))
                .toList();
        if (!all.containsAll(parts)) {
            throw new InputException("--check takes some of " + String.join(", ", all) + ".");
        }
        Backends.requireCuda(List.of());
        Path folder = Files.createTempDirectory("kmrank-check");
        folder.toFile().deleteOnExit();
        return new CardCheck(printer, isSmall, folder).run(parts.isEmpty() ? all : parts);
    }

    private boolean run(List<String> parts) {
        print(
                "kmrank %s, Java %s, %s %s",
                Kmrank.version(), Runtime.version(), System.getProperty("os.name"), System.getProperty("os.arch"));
        // These runs also let the launcher prepare its faster start.
        attempt("devices", () -> {
            launch(List.of("devices")).orThrow().out.stream()
                    .skip(1)
                    .forEach(row -> print("%s", row.split("\t", -1)[2]));
            return true;
        });
        if (parts.contains(PARITY)) {
            print("%n%-46s %s", "kind of work", "largest difference from the processor");
            CardParity.works(isSmall ? 100 : 2000).forEach((name, work) -> attempt(name, () -> compare(name, work)));
        }
        List<CardJob> jobs = Stream.of(CardJob.values())
                .filter(job -> parts.contains(name(job)))
                .toList();
        if (!jobs.isEmpty()) {
            print(
                    "%n%-46s %7s %7s %7s %7s %9s  %s",
                    "whole process, in seconds", "cpu", "cuda", "again", "gain", "auto", "results");
            jobs.forEach(job -> attempt(job.description(isSmall), () -> time(job)));
        }
        print("%n%s", failed.isEmpty() ? "The card passed." : "The card FAILED in: " + String.join("; ", failed) + ".");
        return failed.isEmpty();
    }

    private void attempt(String name, BooleanSupplier passes) {
        try {
            if (passes.getAsBoolean()) {
                return;
            }
        } catch (RuntimeException problem) {
            print("%-46s FAILED: %s", name, String.valueOf(problem.getMessage()));
        }
        failed.add(name);
    }

    private boolean compare(String name, Function<Analyser, DoubleStream> work) {
        double difference = CardParity.difference(
                work.apply(on(BackendChoice.CUDA)).toArray(),
                work.apply(on(BackendChoice.CPU)).toArray());
        boolean passes = difference <= CardParity.TOLERANCE;
        print("%-46s %.0e%s", name, difference, passes ? "" : " FAILED");
        return passes;
    }

    /** With an opener, so that auto learns nothing from jobs so small. */
    private static Analyser on(BackendChoice choice) {
        return Analyser.builder()
                .backend(flops -> Backends.open(choice, Workers.all(), flops))
                .build();
    }

    /** The first run on the card may have to compile kernels. Auto comes last, and goes by what the others took. */
    private boolean time(CardJob job) {
        List<String> command = command(job);
        Function<String, Ended> on = backend -> launch(Stream.concat(command.stream(), Stream.of("--backend", backend))
                        .toList())
                .orThrow();
        Ended cpu = on.apply("cpu");
        Ended first = on.apply("cuda");
        Ended again = on.apply("cuda");
        Ended auto = on.apply("auto");
        boolean isSame = again.findings().equals(cpu.findings());
        boolean repeats = again.out.equals(first.out);
        print(
                "%-46s %7.2f %7.2f %7.2f %6.2fx %4s %4.1f  %s",
                job.description(isSmall),
                cpu.seconds,
                first.seconds,
                again.seconds,
                cpu.seconds / again.seconds,
                auto.err.contains("Running on cpu") ? "cpu" : "cuda",
                auto.seconds,
                !isSame ? "FAILED: not the processor's" : repeats ? "the same" : "FAILED: a rerun differs");
        return isSame && repeats;
    }

    private List<String> command(CardJob job) {
        if (job == CardJob.POWER) {
            Simulation simulation = job.simulation(isSmall);
            return List.of(
                    "power",
                    "--scenario=" + simulation.scenario(),
                    "--genes=" + simulation.genes(),
                    "--time-points=" + simulation.sampling().timeCount(),
                    "--sets=" + job.series(isSmall));
        }
        Path table = scratch("table.tsv");
        try (OutputStream out = Files.newOutputStream(table)) {
            SimulationTables.courses(job.courses(isSmall, Workers.all())).writeTo(out);
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
        return job == CardJob.PAIRS ? List.of("connect", table.toString(), "--all") : List.of("rank", table.toString());
    }

    /** Starts kmrank as this process was started. */
    private Ended launch(List<String> arguments) {
        String launcher = System.getProperty(Startup.LAUNCHER);
        String classPath = System.getProperty("java.class.path");
        List<String> command = new ArrayList<>();
        if (launcher == null) {
            command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
            command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", classPath, Kmrank.class.getName()));
        } else {
            command.addAll(List.of(launcher, "auto", classPath));
        }
        command.addAll(arguments);
        Path out = scratch("out");
        Path err = scratch("err");
        try {
            long start = System.nanoTime();
            int status = new ProcessBuilder(command)
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start()
                    .waitFor();
            return new Ended((System.nanoTime() - start) / 1e9, status, Files.readAllLines(out), Files.readString(err));
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted.");
        }
    }

    private Path scratch(String name) {
        Path file = folder.resolve(name);
        file.toFile().deleteOnExit();
        return file;
    }

    /** A home folder may have blanks in its name. */
    private static String withoutPaths(String message) {
        String home = System.getProperty("user.home");
        return PATH.matcher(home.length() > 1 ? message.replace(home, "/home") : message)
                .replaceAll("[path]");
    }

    private static String name(CardJob job) {
        return job.name().toLowerCase(Locale.ROOT);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void print(String format, Object... values) {
        printer.accept(withoutPaths(String.format(Locale.ROOT, format, values)));
    }
}
