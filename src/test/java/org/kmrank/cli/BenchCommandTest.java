package org.kmrank.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.engine.cpu.FmaChains;

class BenchCommandTest {
    private static final String BRIEF = "bench --seconds 0 --rounds 2 --shape 30,8,2";

    private static List<List<String>> cells(String table) {
        return table.lines().map(line -> List.of(line.split("\t"))).toList();
    }

    @Test
    void timesEachWorkAndShapeOnOneThreadAndOnAll() {
        List<List<String>> rows = cells(Outcome.of(BRIEF + " --shape 20,9,3,0.1 --backend cpu --threads 3")
                .succeeded()
                .out());

        assertThat(rows.stream().map(row -> String.join(" ", row.subList(0, 7))).filter(row -> !row.contains("fma")))
                .containsExactly(
                        "backend threads work genes times dimension missing",
                        "cpu 1 em 30 8 2 0",
                        "cpu 1 em 20 9 3 0.1",
                        "cpu 1 pairs 30 8 2 0",
                        "cpu 1 pairs 20 9 3 0.1",
                        "cpu 3 em 30 8 2 0",
                        "cpu 3 em 20 9 3 0.1",
                        "cpu 3 pairs 30 8 2 0",
                        "cpu 3 pairs 20 9 3 0.1");
        int error = rows.getFirst().indexOf("error");
        assertThat(rows.subList(1, rows.size()))
                .allSatisfy(
                        row -> assertThat(Double.parseDouble(row.get(error))).isLessThan(1e-9));
    }

    @Test
    void roundsTooShortForAPeakAreNotBlamedOnJava() {
        assumeTrue(FmaChains.ofThisMachine().isPresent(), "This Java has no fused vector instructions.");

        Outcome outcome = Outcome.of(BRIEF + " --backend cpu --threads 1").succeeded();

        List<List<String>> rows = cells(outcome.out());
        assertThat(rows.getLast().get(rows.getFirst().indexOf("share_of_peak"))).isEqualTo("NA");
        assertThat(outcome.err()).doesNotContain("no fused vector instructions");
    }

    @Test
    void theJsonHoldsTheTableAndTheManualNamesItsColumns(@TempDir Path folder) throws IOException {
        Outcome.of(BRIEF + " --backend cpu --threads 1 -o", folder).succeeded();

        List<List<String>> table = cells(Files.readString(folder.resolve("bench.tsv")));
        List<?> rows = (List<?>)
                JSON.std.mapFrom(folder.resolve("bench.json").toFile()).get("rows");
        String manual = Files.readString(Path.of("docs/commands.md"));
        assertThat(rows).hasSize(table.size() - 1);
        for (int column = 0; column < table.getFirst().size(); column++) {
            String name = table.getFirst().get(column);
            assertThat(manual).contains("`" + name + "`");
            for (int row = 0; row < rows.size(); row++) {
                String cell = table.get(row + 1).get(column);
                switch (((Map<?, ?>) rows.get(row)).get(name)) {
                    case null -> assertThat(cell).isEqualTo("NA");
                    case Number number ->
                        assertThat(Double.parseDouble(cell)).isCloseTo(number.doubleValue(), within(0.0));
                    case Object text -> assertThat(cell).isEqualTo(text);
                }
            }
        }
        assertThat(JSON.std.mapFrom(Outcome.of(BRIEF + " --json").succeeded().out()))
                .containsKey("rows");
    }

    @Test
    void anAbsentCardIsANoteUnlessItWasAskedFor() {
        assumeTrue(Outcome.of("devices").out().contains("unavailable"), "This machine has a card.");

        Outcome required = Outcome.of(BRIEF + " --backend cuda");

        assertThat(required.status()).isEqualTo(3);
        assertThat(required.out()).isEmpty();
        assertThat(Outcome.of(BRIEF).succeeded().err()).contains("Not timed on cuda");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --shape 630,19               | GENES,TIMES,DIMENSION
            --shape 630x19x4             | GENES,TIMES,DIMENSION
            --shape 630,19,4,            | GENES,TIMES,DIMENSION
            --shape 99999999999,19,4     | GENES,TIMES,DIMENSION
            --shape 2000000000,19,4      | genes, not 2000000000
            --shape 630,3,1              | times, not 3
            --shape 630,19,19            | dimension
            --shape 630,19,0             | dimension
            --shape 630,19,4,3           | missing share
            --shape 630,19,4,NaN         | missing share
            --shape 1000000,1000,10      | as much work
            --shape 900,1000,800         | as much work
            --shape 900000,60,1 --threads 999 | KMRANK_JAVA_OPTS
            --threads 100000             | --threads
            --rounds 0                   | --rounds
            --seconds 1e9                | --seconds
            --work all                   | --work
            """)
    void refusesWhatCannotBeTimed(String options, String cause) {
        Outcome.of("bench --backend cpu " + options).isRefused(cause);
    }
}
