package org.kmrank.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareCommandTest {
    private static final String DESIGN =
            "--scenario responses --genes 300 --times 5 --conditions 2 --difference-size 3";

    @TempDir
    Path folder;

    @Test
    void aComparisonIsWrittenAndRepeatedToTheByteOnAnyThreads() throws IOException {
        Outcome.of("simulate --subjects 3 --unpaired", DESIGN, "-o", folder.resolve("in"))
                .succeeded();
        Path table = folder.resolve("in/simulated.tsv");

        Outcome run = Outcome.of(
                        "compare",
                        table,
                        "--samples",
                        folder.resolve("in/samples.tsv"),
                        "--threads 2 -o",
                        folder.resolve("out"))
                .succeeded();

        assertThat(run.err()).contains("Differences are treated less control");
        assertThat(Files.readAllLines(folder.resolve("out/comparison.tsv")))
                .hasSize(301)
                .first()
                .asString()
                .startsWith(
                        "rank\tgene\tscore\tp\tq\tstatus\tp_shape\tq_shape\tdifference\tdifference_se\tdifference_time");
        assertThat(Outcome.of("repeat", folder.resolve("out"), "--threads 1 -o", folder.resolve("again"))
                        .succeeded()
                        .err())
                .contains("byte for byte: comparison.tsv, signed.rnk");
        assertThat(Outcome.of("rank", table).succeeded().err()).contains("use compare");
        Outcome.of("compare", table, "--reference wt").isRefused("control, treated");
        Outcome.of("compare", table, "--columns control").isRefused("two series");
    }

    @Test
    void powerComparesTwoConditions() {
        List<List<String>> rows = Outcome.of("power --replicates 3 --sets 3", DESIGN)
                .succeeded()
                .out()
                .lines()
                .map(line -> List.of(line.split("\t", -1)))
                .toList();

        assertThat(Double.parseDouble(rows.get(1).get(rows.getFirst().indexOf("found"))))
                .isBetween(12.0, 15.0);
    }
}
