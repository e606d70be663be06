package org.kmrank.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.kmrank.api.Analyser;
import org.kmrank.data.Experiment;
import org.kmrank.data.Remark;
import org.kmrank.io.Json;
import org.kmrank.io.results.Run;
import org.kmrank.io.results.RunJson;
import org.kmrank.io.table.Fingerprints;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Follows a command from its inputs to its results, for {@code run.json}. A new option is recorded unasked. */
final class Recorder {
    /** The name under which the positional parameter is recorded. */
    static final String TABLE = "file";

    private static final Set<String> NOT_SETTINGS = Set.of("--help", "--version", "--quiet");

    private final Kmrank kmrank;
    private final CommandSpec command;
    private final OutputOptions output;
    private final PhaseClock clock = new PhaseClock("reading");
    private final Fingerprints fingerprints = new Fingerprints();
    private final List<String> notes = new ArrayList<>();
    private String device = "";

    Recorder(Kmrank kmrank, CommandSpec command, OutputOptions output) {
        this.kmrank = kmrank;
        this.command = command;
        this.output = output;
    }

    /** All inputs must be read within this. */
    <T> T reading(Supplier<T> reader) {
        return output.hasFolder() ? fingerprints.watch(reader) : reader.get();
    }

    /** Reads the table. What can't be analysed or written is refused before any note and any work. */
    Experiment read(InputOptions input, Consumer<Experiment> check, Outputs<?> files) {
        return reading(() -> input.read(kmrank, check.andThen(_ -> files.check())));
    }

    Analyser analyser(BackendOptions backends) {
        return kmrank.analyser(backends)
                .listener(new BackendNotes(kmrank) {
                    @Override
                    public void starting(double flops) {
                        clock.start("starting");
                        super.starting(flops);
                    }

                    @Override
                    public void running(String description) {
                        device = description;
                        super.running(description);
                    }

                    @Override
                    public void fellBack(Remark warning) {
                        notes.add(warning.sentence());
                        super.fellBack(warning);
                    }
                })
                .monitor((phase, done, total) -> {
                    clock.start(phase);
                    kmrank.progress(phase, done, total);
                })
                .build();
    }

    /** Writes the files and, into a folder, their record with the command's own details. */
    <R> void write(Outputs<R> files, R result, Experiment experiment, UnaryOperator<Json> details) {
        clock.start("writing");
        files.write(result, shared -> {
            Path folder = Objects.requireNonNull(output.folder());
            return details.apply(RunJson.with(shared, inputs(folder), settings(), device, experiment, clock.seconds()))
                    .append("notes", notes);
        });
    }

    /** Whether an option's value is recorded as it is. Files are recorded as inputs, or not at all. */
    static boolean isSetting(OptionSpec option) {
        return option.type() != Path.class && !NOT_SETTINGS.contains(option.longestName());
    }

    private Map<String, @Nullable Object> settings() {
        Map<String, @Nullable Object> settings = new LinkedHashMap<>();
        for (OptionSpec option : command.options()) {
            if (isSetting(option)) {
                Object value = option.getValue();
                settings.put(
                        name(option),
                        value instanceof Enum<?> word ? word.name().toLowerCase(Locale.ROOT) : value);
            }
        }
        return settings;
    }

    private Map<String, Run.Input> inputs(Path folder) {
        Map<String, Run.Input> inputs = new LinkedHashMap<>();
        for (ArgSpec argument : command.args()) {
            Object value = argument.getValue();
            if (value instanceof Path file) {
                fingerprints
                        .ofRead(file)
                        .ifPresent(sum -> inputs.put(
                                name(argument), new Run.Input(file.toString(), pathFrom(folder, file), sum)));
            }
        }
        return inputs;
    }

    private static String name(ArgSpec argument) {
        return argument instanceof OptionSpec option ? option.longestName().replaceFirst("^-+", "") : TABLE;
    }

    private static String pathFrom(Path folder, Path file) {
        Path from = folder.toAbsolutePath().normalize();
        Path to = file.toAbsolutePath().normalize();
        if (file.toString().equals("-") || !from.getRoot().equals(to.getRoot())) {
            return file.toString();
        }
        return from.relativize(to).toString().replace(file.getFileSystem().getSeparator(), "/");
    }
}
