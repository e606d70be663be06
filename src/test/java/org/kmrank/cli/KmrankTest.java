package org.kmrank.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KmrankTest {
    @TempDir
    private Path folder;

    private Path table;

    @BeforeEach
    void simulate() throws IOException {
        table = Files.writeString(
                folder.resolve("table.tsv"),
                Outcome.of("simulate --genes 40 --times 0:10:70").succeeded().out());
    }

    static Set<String> commands() {
        return Kmrank.allCommands().getSubcommands().keySet();
    }

    @Test
    void aloneItListsItsCommandsAndSaysWhereToStart() {
        Outcome bare = Outcome.of();

        assertThat(bare.status()).isEqualTo(2);
        assertThat(bare.out()).isEmpty();
        assertThat(bare.err()).contains(commands()).contains("To start:");
        assertThat(Outcome.of("--help").succeeded().out()).isEqualTo(bare.err());
        assertThat(Outcome.of("--version").succeeded().out())
                .startsWith("kmrank ")
                .hasLineCount(1);
    }

    @Test
    void aSlipGetsOneSentenceWithAGuess() {
        Outcome.of("conect", table).isRefused("Unknown command: 'conect' (perhaps connect");
        Outcome.of("rank", table, "--dimensoin 3").isRefused("perhaps --dimension");
    }

    @ParameterizedTest
    @MethodSource("commands")
    void theExamplesOfEachHelpParse(String command) {
        List<String> help =
                Outcome.of(command, "--help").succeeded().out().lines().toList();

        assertThat(help).noneMatch(line -> line.startsWith("To start"));
        for (String line : help) {
            if (line.startsWith("  kmrank ")) {
                String[] arguments = line.replaceAll(".*kmrank | >.*|'", "").split(" ");
                assertThatCode(() -> Kmrank.allCommands().parseArgs(arguments))
                        .as(line)
                        .doesNotThrowAnyException();
            }
        }
    }

    @Test
    void aBadNumberOfThreadsIsRefusedBeforeAnyNote() {
        for (String command : List.of("rank", "fit", "dimension", "connect --all")) {
            Outcome.of(command, table, "--threads 0").isRefused("--threads");
            Outcome.of(command, table, "--threads 2147483647").isRefused("--threads must be from 1 to");
        }
    }

    @Test
    void aCardCannotBeNamedForTheProcessor() {
        Outcome.of("rank", table, "--device 0 --backend cpu").isRefused("--device");
        Outcome.of("bench --device 0 --backend cpu").isRefused("--device");
    }

    @Test
    void fitNamesTheGenesWhoseNoiseHasReachedItsFloor() throws IOException {
        String fit = "--dimension 1 --tolerance 0 --max-iterations 100";
        assertThat(Outcome.of("fit -q", table, fit).succeeded().err()).isEmpty();

        // Genes that are copies of one another are fitted exactly by one regulator.
        String values = Files.readAllLines(table).get(1).replaceFirst("gene1", "");
        for (int copy = 1; copy <= 7; copy++) {
            Files.writeString(table, "copy" + copy + values + "\n", StandardOpenOption.APPEND);
        }
        assertThat(Outcome.of("fit -q", table, fit).succeeded().err())
                .contains("Warning", "floor for 8 genes (gene1, copy1");
    }

    @Test
    void quietLeavesWarningsAndErrors() throws IOException {
        Outcome usual = Outcome.of("rank", table).succeeded();
        assertThat(usual.err()).contains("Running on").doesNotContain("\r");
        assertThat(Outcome.of("rank", table, "--quiet")).isEqualTo(new Outcome(0, usual.out(), ""));

        Files.writeString(table, Files.readString(table).replace("gene2\t", "gene1\t"));
        assertThat(Outcome.of("-q rank", table).succeeded().err())
                .hasLineCount(1)
                .contains("Warning", "repeated");
        Outcome.of("rank -q", table, "--dimension 99").isRefused("--dimension");
    }

    @Test
    @Timeout(60)
    void aPhaseThatLastsGetsABarWithTheTimeLeftWhichIsThenErased() throws InterruptedException {
        StringWriter terminal = new StringWriter();
        TerminalProgress progress = new TerminalProgress(new PrintWriter(terminal));

        progress.update("fitting", 0, 8);
        progress.update("fitting", 2, 8);
        while (!terminal.toString().contains("25%")) {
            Thread.sleep(20);
        }
        progress.clear();

        assertThat(terminal.toString())
                .containsPattern("fitting +25% \\[=+ +] 2/8 \\(0:00:\\d\\d / 0:0\\d:\\d\\d\\)")
                .matches("(?s).*\r +\r")
                .doesNotContain("\n");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void bashCompletesCommandsAndOptions() throws Exception {
        Files.writeString(
                folder.resolve("completion"),
                Outcome.of("completion").succeeded().out());

        Outcome completed = Outcome.ofScript(folder, """
                set +e
                source completion
                offer() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"; _complete_kmrank; echo "${COMPREPLY[@]}"; }
                offer kmrank conn
                offer kmrank rank --per
                """);

        assertThat(completed.out().lines()).containsExactly("connect", "--period");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aPlainRankingLoadsNoneOfTheLibrariesOfOtherPaths() throws Exception {
        Outcome.ofScript(folder, "OPTIONS=-Xlog:class+load:file=classes; kmrank rank table.tsv")
                .succeeded();

        assertThat(Files.readAllLines(folder.resolve("classes")))
                .anyMatch(line -> line.contains(" org.kmrank.cli.RankCommand "))
                .noneMatch(line -> line.matches(".*] (me.tongfei|org.jline|com.fasterxml|jcuda|picocli.AutoComplete"
                        + "|picocli.codegen|sun.security.provider.SHA2).*"));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void runningOutOfMemoryEndsInOneSentence() throws Exception {
        Outcome outcome = Outcome.ofScript(
                folder, "OPTIONS=-Xmx20m; kmrank rank table.tsv -q --backend cpu --restarts 100000 --max-iterations 1");

        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).hasLineCount(1).contains("KMRANK_JAVA_OPTS=-Xmx1g");
    }
}
