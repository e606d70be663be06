package org.kmrank.cli;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.io.results.ResultsFolder;
import org.kmrank.io.results.Run;
import org.kmrank.io.results.RunJson;
import org.kmrank.io.table.Fingerprints;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "repeat",
        description = "Repeat a run from its run.json, and check that the tables agree.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  kmrank repeat results/run.json -o again",
            "  kmrank repeat results/run.json --input moved/counts.tsv -o again"
        })
final class RepeatCommand implements Callable<Integer> {
    private static final Set<String> RECORDING_COMMANDS = Set.of("rank", "compare", "connect");
    /** Settings that describe the machine, not the analysis. */
    private static final Set<String> OF_THE_MACHINE = Set.of("backend", "device", "threads");

    @ParentCommand
    private Kmrank kmrank;

    @Parameters(paramLabel = "RUN", description = "The run.json that rank, compare or connect wrote, or its folder.")
    private Path given;

    @SuppressWarnings("NullAway.Init") // picocli insists on a required option.
    @Option(names = "-o", paramLabel = "DIR", required = true, description = "Another folder, for the new results.")
    private Path folder;

    @Option(
            names = "--input",
            paramLabel = "FILE",
            description = "An input that has moved or came from a pipe; it is known by its content. Repeatable.")
    private List<Path> moved = new ArrayList<>();

    @Option(names = "--backend", paramLabel = "auto|cpu|cuda", description = "Default: the one that ran.")
    private @Nullable String backend;

    @Option(names = "--threads", paramLabel = "N", description = "Default: the processors allowed to this process.")
    private @Nullable Integer threads;

    @Override
    public Integer call() {
        Path record = Files.isDirectory(given) ? given.resolve(ResultsFolder.RECORD) : given;
        String recorded = RunJson.readListing(record).command();
        if (!RECORDING_COMMANDS.contains(recorded)) {
            throw new InputException(record + " records '" + recorded + "', which can't be repeated.");
        }
        Run run = RunJson.read(record);
        kmrank.protect(record);
        CommandLine command = kmrank.commandLine(run.command());
        CommandSpec options = Objects.requireNonNull(command.getSubcommands().get(run.command()))
                .getCommandSpec();
        int status = command.execute(arguments(record, run, options).toArray(String[]::new));
        return status == 0 ? compare(run, RunJson.read(folder.resolve(ResultsFolder.RECORD))) : status;
    }

    private List<String> arguments(Path record, Run run, CommandSpec command) {
        List<String> arguments = new ArrayList<>(List.of(run.command(), "-o=" + folder));
        arguments.add("--backend=" + Objects.requireNonNullElse(backend, run.backend()));
        if (threads != null) {
            arguments.add("--threads=" + threads);
        }
        run.settings().forEach((name, value) -> {
            if (!OF_THE_MACHINE.contains(name)) {
                arguments.addAll(spell(option(record, command, name, true), value));
            }
        });
        run.inputs().forEach((name, input) -> {
            Path file = find(record, input);
            if (name.equals(Recorder.TABLE)) {
                // A name that starts with a dash would pass for an option.
                arguments.add(1, (file.toString().startsWith("-") ? file.toAbsolutePath() : file).toString());
            } else {
                arguments.add(option(record, command, name, false).longestName() + "=" + file);
            }
        });
        return arguments;
    }

    private static OptionSpec option(Path record, CommandSpec command, String name, boolean isSetting) {
        OptionSpec option = command.optionsMap().get("--" + name);
        if (option == null || Recorder.isSetting(option) != isSetting) {
            throw new InputException(record + " holds " + (isSetting ? "a setting" : "an input") + " '" + name
                    + "' that this kmrank does not know.");
        }
        return option;
    }

    private static List<String> spell(OptionSpec option, @Nullable Object value) {
        String name = option.longestName();
        if (value instanceof List<?> values) {
            List<String> words = new ArrayList<>();
            for (int i = 0; i < values.size(); i++) {
                if (i % Math.max(1, option.arity().max()) == 0) {
                    words.add(name);
                }
                words.add(String.valueOf(values.get(i)));
            }
            return words;
        }
        return switch (value) {
            case null -> List.of();
            case Boolean isSet -> isSet ? List.of(name) : List.of();
            default -> List.of(name + "=" + value);
        };
    }

    /** The first file with the recorded content: among those given, from the results, or as it was typed. */
    private Path find(Path record, Run.Input input) {
        List<Path> files = Stream.concat(moved.stream(), recordedPlaces(record, input))
                .filter(Files::isRegularFile)
                .toList();
        for (Path file : files) {
            kmrank.startup().expectReading(file);
            if (Fingerprints.of(file).equals(input.sha256())) {
                return file;
            }
        }
        String name = input.path().equals("-") ? "what came from standard input" : input.path();
        throw new InputException(
                files.isEmpty()
                        ? "Cannot find " + name + ", which the run read; name the file with --input."
                        : name + " has changed since the run: no file has its SHA-256 (tried " + files.getFirst()
                                + (files.size() > 1 ? " first" : "") + "); name the original with --input.");
    }

    private static Stream<Path> recordedPlaces(Path record, Run.Input input) {
        try {
            return Stream.of(record.resolveSibling(input.fromResults()).normalize(), Path.of(input.path()))
                    .distinct();
        } catch (InvalidPathException _) {
            return Stream.of();
        }
    }

    private int compare(Run first, Run repeat) {
        List<String> different = first.results().entrySet().stream()
                .filter(table -> !table.getValue().equals(repeat.results().get(table.getKey())))
                .map(Map.Entry::getKey)
                .toList();
        if (different.isEmpty()) {
            kmrank.note("The same as in the recorded run, byte for byte: "
                    + String.join(", ", first.results().keySet()) + ".");
            return 0;
        }
        return kmrank.fail(
                Kmrank.FAILURE,
                "The new results are written, but differ from those of kmrank " + first.version() + " on "
                        + first.device() + " in " + String.join(", ", different) + "; this is kmrank "
                        + repeat.version() + " on " + repeat.device() + ".");
    }
}
