package org.kmrank.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pins whole tables. After a change that is meant to move them: {@code mvn test -Dtest=GoldenTest -Dgolden=write}. */
class GoldenTest {
    private static final Path FOLDER = Path.of("src/test/resources/golden");
    /** Machines with other vector widths round otherwise. */
    private static final double TOLERANCE = 1e-6;

    @ParameterizedTest
    @CsvSource({
        "rank-gaps, rank, gaps, --seed 1",
        "rank-replicates, rank, replicates, --seed 1",
        "rank-period, rank, gaps, --period 8..12",
        "rank-paper-gaps, rank, gaps, --method paper",
        "rank-paper-replicates, rank, replicates, --method paper",
        "connect-pair, connect, gaps, --pair gene1 gene2",
        "connect-all, connect, gaps, --all --top 20"
    })
    void tablesStayAsTheyAre(String name, String command, String input, String options) throws IOException {
        String printed = Outcome.of(command, FOLDER.resolve(input + ".tsv"), options, "--backend cpu")
                .succeeded()
                .out();
        Path pinned = FOLDER.resolve("expected").resolve(name + ".tsv");
        if ("write".equals(System.getProperty("golden"))) {
            Files.writeString(pinned, printed);
        }

        List<String> expected = Files.readAllLines(pinned);
        List<String> lines = printed.lines().toList();
        assertThat(lines).hasSameSizeAs(expected).hasSizeGreaterThan(10);
        for (int line = 0; line < lines.size(); line++) {
            assertSameCells(lines.get(line), expected.get(line));
        }
    }

    private static void assertSameCells(String line, String expected) {
        String[] cells = line.split("\t", -1);
        String[] pinned = expected.split("\t", -1);
        assertThat(cells).as(line).hasSameSizeAs(pinned);
        for (int i = 0; i < cells.length; i++) {
            if (pinned[i].matches("-?\\d+(\\.\\d+(E-?\\d+)?)?")) {
                double value = Double.parseDouble(pinned[i]);
                assertThat(Double.parseDouble(cells[i])).as(line).isCloseTo(value, within(TOLERANCE * Math.abs(value)));
            } else {
                assertThat(cells[i]).as(line).isEqualTo(pinned[i]);
            }
        }
    }
}
