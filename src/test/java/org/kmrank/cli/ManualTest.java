package org.kmrank.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Holds the manual and the example to the product. */
@DisabledOnOs(OS.WINDOWS)
class ManualTest {
    private static final Pattern SHELL_BLOCK = Pattern.compile("(?ms)^```sh\n(.*?)^```");

    @TempDir
    private Path folder;

    @BeforeEach
    void copyExamples() throws IOException {
        PathUtils.copyDirectory(Path.of("examples"), folder.resolve("examples"));
    }

    private static String page(String name) throws IOException {
        return Files.readString(Path.of("docs", name));
    }

    @Test
    void theTutorialLeadsFromCountsToTheRegulatedGenesAndEveryFileIsDescribed() throws Exception {
        String script = SHELL_BLOCK
                .matcher(page("tutorial.md"))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());

        Outcome outcome = Outcome.ofScript(folder, "set -o pipefail\n" + script).succeeded();

        List<String> called = Files.readAllLines(folder.resolve("genes.txt"));
        Set<String> regulated = Set.copyOf(Files.readAllLines(Path.of("examples/regulated.txt")));
        assertThat(called).hasSizeGreaterThan(regulated.size() / 2);
        assertThat(called.stream().filter(gene -> !regulated.contains(gene))).hasSizeLessThan(called.size() / 8);
        assertThat(outcome.out()).contains("usual reads: S15");
        assertThat(outcome.err()).contains("byte for byte");

        String described = page("output.md") + page("samples.md");
        try (Stream<Path> ranked = Files.list(folder.resolve("results"));
                Stream<Path> compared = Files.list(folder.resolve("compared"));
                Stream<Path> connected = Files.list(folder.resolve("links"))) {
            for (Path file : Stream.of(ranked, compared, connected)
                    .flatMap(files -> files)
                    .toList()) {
                assertThat(described).contains("`" + file.getFileName() + "`");
                if (file.toString().endsWith(".tsv")) {
                    for (String column : Files.readAllLines(file).getFirst().split("\t", -1)) {
                        assertThat(described).as(file.toString()).contains("`" + column + "`");
                    }
                }
            }
        }
    }

    @Test
    void everyCommandAndOptionIsInTheReference() throws IOException {
        String reference = page("commands.md");
        for (CommandLine command : Kmrank.allCommands().getSubcommands().values()) {
            assertThat(reference).contains("## " + command.getCommandName() + "\n");
            command.getCommandSpec()
                    .options()
                    .forEach(option -> assertThat(reference).containsPattern("`" + option.longestName() + "[ `]"));
        }
    }

    @Test
    void theLibraryExampleCompilesAndAgreesWithTheCommand() throws Exception {
        Path table = Files.writeString(
                folder.resolve("table.tsv"),
                Outcome.of("simulate --genes 40 --times 0:10:110").succeeded().out());
        List<String> best = Outcome.of("rank", table)
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .limit(5)
                .map(line -> line.split("\t", -1)[1])
                .toList();

        Outcome example = Outcome.ofScript(folder, "java examples/RankGenes.java table.tsv")
                .succeeded();

        assertThat(example.out().lines().limit(5).map(line -> line.split("\t", -1)[0]))
                .isEqualTo(best);
        assertThat(example.out()).contains("p = ");
        assertThat(example.err()).contains("fitting: 0 of");
    }
}
