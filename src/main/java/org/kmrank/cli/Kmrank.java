package org.kmrank.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.kmrank.api.Analyser;
import org.kmrank.bench.WrongAnswerException;
import org.kmrank.data.Heap;
import org.kmrank.data.InputException;
import org.kmrank.data.Remark;
import org.kmrank.engine.BackendUnavailableException;
import org.kmrank.engine.DisagreementException;
import org.kmrank.engine.cuda.runtime.CudaCallException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code kmrank} command: its subcommands, its two streams and its exit status. */
@Command(
        name = "kmrank",
        description = "Finds the regulated genes of an expression time course.",
        mixinStandardHelpOptions = true,
        versionProvider = Kmrank.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true)
public final class Kmrank implements Callable<Integer> {
    static final int FAILURE = 1;
    private static final int BAD_INPUT = 2;
    private static final int NO_BACKEND = 3;

    private static final List<Class<?>> COMMANDS = List.of(
            RankCommand.class,
            CompareCommand.class,
            ConnectCommand.class,
            CheckCommand.class,
            RepeatCommand.class,
            FitCommand.class,
            DimensionCommand.class,
            SimulateCommand.class,
            EvaluateCommand.class,
            PowerCommand.class,
            DevicesCommand.class,
            BenchCommand.class,
            CompletionCommand.class);

    private final OutputStream out;
    private final PrintWriter err;
    private final List<Path> inputs = new ArrayList<>();
    /** Java can't tell whether its standard error is a terminal, so the launcher does. */
    private final @Nullable TerminalProgress progress;

    private final Startup startup;
    private boolean isQuiet;

    private Kmrank(OutputStream out, PrintWriter err, String... arguments) {
        this.out = out;
        this.err = err;
        startup = new Startup(List.of(arguments), err);
        progress = Boolean.getBoolean("kmrank.terminal") ? new TerminalProgress(err) : null;
    }

    // A field would be reset when repeat parses its second command line.
    @Option(
            names = {"-q", "--quiet"},
            scope = ScopeType.INHERIT,
            description = "Print only warnings and errors on standard error.")
    void quiet(boolean isSet) {
        isQuiet |= isSet;
    }

    public static void main(String[] arguments) {
        // System.out would hide write errors.
        System.exit(run(new FileOutputStream(FileDescriptor.out), System.err, arguments));
    }

    /** Runs one command line and returns its exit status. */
    public static int run(OutputStream out, OutputStream err, String... arguments) {
        Kmrank kmrank = new Kmrank(out, new PrintWriter(err, true, StandardCharsets.UTF_8), arguments);
        try {
            return kmrank.commandLine(arguments.length == 0 ? "" : arguments[0]).execute(arguments);
        } catch (OutOfMemoryError _) {
            return kmrank.fail(
                    FAILURE, "The run needs more than " + Heap.described() + "; " + Heap.howToGetMore(0) + ".");
        } finally {
            kmrank.clearProgress();
            kmrank.startup.settle();
        }
    }

    /** The model of every command and option, from which the completion script and the man pages are made. */
    public static CommandLine allCommands() {
        return new Kmrank(OutputStream.nullOutputStream(), new PrintWriter(Writer.nullWriter())).commandLine("");
    }

    /** Reflecting on a command takes milliseconds, so one that is named is the only one to be added. */
    CommandLine commandLine(String named) {
        CommandLine line = new CommandLine(this);
        for (Class<?> command : COMMANDS) {
            if (command.getAnnotation(Command.class).name().equals(named)) {
                line.addSubcommand(command);
                break;
            }
        }
        if (line.getSubcommands().isEmpty() && !named.equals("--version")) {
            COMMANDS.forEach(line::addSubcommand);
            line.getCommandSpec()
                    .usageMessage()
                    .footerHeading("%nTo start:%n")
                    .footer(
                            "  kmrank check table.tsv              is the file read as you meant it?",
                            "  kmrank rank table.tsv -o results    then open results/report.html",
                            "  kmrank rank --help                  a command's options and examples");
        }
        return line.setOut(new PrintWriter(out, true, StandardCharsets.UTF_8))
                .setErr(err)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionStrategy(this::execute)
                .setParameterExceptionHandler((problem, _) -> fail(BAD_INPUT, explain(problem)))
                .setExecutionExceptionHandler((problem, _, _) -> fail(problem));
    }

    /** A command that computes has all its files weighed before it opens any, as some may be pipes. */
    private int execute(ParseResult parsed) {
        ParseResult command = parsed.subcommand();
        if (command != null && command.commandSpec().findOption(BackendOptions.NAME) != null) {
            for (ArgSpec argument : command.matchedArgs()) {
                for (Object value : argument.typedValues()) {
                    if (value instanceof Path file) {
                        startup.expectReading(file);
                    }
                }
            }
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    /** With no command, shows them all. */
    @Override
    public Integer call() {
        commandLine("").usage(err, CommandLine.Help.Ansi.OFF);
        return BAD_INPUT;
    }

    static String version() {
        return Objects.requireNonNullElse(Kmrank.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }

    /** The library, set to compute where the options say and to show its progress. */
    Analyser.Builder analyser(BackendOptions backends) {
        int threads = backends.workers().threads();
        backends.check();
        return Analyser.builder()
                .threads(threads)
                .backend(backends.wanted())
                .cards(backends.cards())
                .listener(new BackendNotes(this))
                .monitor(this::progress);
    }

    /** For a command to state work that no back end hears of. */
    Startup startup() {
        return startup;
    }

    void progress(String phase, long done, long total) {
        startup.settle();
        if (progress != null && !isQuiet) {
            progress.update(phase, done, total);
        }
    }

    private void clearProgress() {
        if (progress != null) {
            progress.clear();
        }
    }

    /** Standard output, for results alone. */
    OutputStream out() {
        startup.settle();
        clearProgress();
        return out;
    }

    /** Marks a file as an input, which no result may overwrite. */
    void protect(Path input) {
        inputs.add(input.toString().equals("-") ? Path.of("/dev/stdin") : input);
    }

    List<Path> inputs() {
        return inputs;
    }

    /** Tells the user something on standard error. Warnings, and data that were left out, show even if quiet. */
    void note(Remark remark) {
        if (!isQuiet || remark.level() != Remark.Level.INFO) {
            print(remark.sentence());
        }
    }

    /** The same for plain information. */
    void note(String information) {
        note(Remark.info(information));
    }

    private void print(String message) {
        clearProgress();
        startup.say("kmrank: " + message);
    }

    private static String explain(ParameterException problem) {
        String help = "see " + problem.getCommandLine().getCommandSpec().qualifiedName() + " --help";
        if (!(problem instanceof UnmatchedArgumentException unmatched)) {
            return problem.getMessage() + " (" + help + ").";
        }
        boolean isCommand = problem.getCommandLine().getParent() == null && !unmatched.isUnknownOption();
        String what =
                isCommand ? "Unknown command: '" + unmatched.getUnmatched().getFirst() + "'" : problem.getMessage();
        List<String> alike = isCommand || unmatched.isUnknownOption() ? unmatched.getSuggestions() : List.of();
        return what + " (" + (alike.isEmpty() ? "" : "perhaps " + String.join(" or ", alike) + "; ") + help + ").";
    }

    private int fail(Exception problem) throws Exception {
        String message = String.valueOf(problem.getMessage());
        return switch (problem) {
            case InputException _ -> fail(BAD_INPUT, message);
            case BackendUnavailableException _ -> fail(NO_BACKEND, message);
            case UncheckedIOException _ -> fail(FAILURE, message);
            case CudaCallException _ -> fail(FAILURE, message);
            case WrongAnswerException _, DisagreementException _ -> fail(FAILURE, message);
            default -> throw problem;
        };
    }

    int fail(int status, String message) {
        print(message);
        return status;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"kmrank " + version()};
        }
    }
}
