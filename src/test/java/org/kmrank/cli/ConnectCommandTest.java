package org.kmrank.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.PublicData;

class ConnectCommandTest {
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    @TempDir
    private Path folder;

    private String table;

    @BeforeEach
    void writeTwoSeries() throws IOException {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder("gene");
        for (int sample = 0; sample < 16; sample++) {
            text.append(sample < 10 ? "\twt_" + 10 * sample : "\tmut_" + 10 * (sample - 10));
        }
        for (String gene : List.of("YA1/ONE", "YA2/TWO", "YA3/TWO", "=YA4", "YA5/")) {
            text.append('\n').append(gene);
            random.doubles(16, -2, 2).forEach(value -> text.append('\t').append(value));
        }
        table = write("table.tsv", text + "\n");
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private int run(String file, String options, String... more) {
        out.reset();
        err.reset();
        return Kmrank.run(
                out,
                err,
                Stream.of(new String[] {"connect", file}, options.split(" "), more)
                        .flatMap(Arrays::stream)
                        .toArray(String[]::new));
    }

    private List<String> lines(String options, String... more) {
        assertThat(run(table, options, more)).as(() -> err.toString(UTF_8)).isZero();
        return out.toString(UTF_8).lines().toList();
    }

    @Test
    void aPairHasARowForEachTimeOfEachSeries() {
        List<String> lines = lines("--pair one ya5");

        assertThat(lines.getFirst()).isEqualTo("source\ttarget\ttime\tbeta\tse\tdrift\tstatistic\tp\tseries");
        assertThat(lines).hasSize(17);
        assertThat(lines.get(6)).startsWith("YA1/ONE\tYA5/\t50\t").endsWith("\tmut");
        assertThat(lines.get(7)).startsWith("YA1/ONE\tYA5/\t0\t").endsWith("\twt");
        assertThat(lines("--pair one ya5 --columns wt").get(1) + "\twt").isEqualTo(lines.get(7));
    }

    @Test
    void aListOfPairsMayHaveAHeaderOrBeAnEdgeTable() throws IOException {
        List<String> expected = lines("--pair one ya5 --pair ya2 one");

        assertThat(lines("--pairs", write("plain", "one ya5\r\nya2 one\r\n"))).isEqualTo(expected);
        assertThat(lines("--pairs", write("named", "n,Target,Source\n1,ya5,one\n2,one,ya2\n3,ya5,one\n")))
                .isEqualTo(expected);
        assertThat(run(table, "--pairs", write("short", "one\tya5\nya2\n"))).isEqualTo(2);
        assertThat(err.toString(UTF_8)).contains("line 2: a pair needs a source and a target");
    }

    @Test
    void aScanWritesTheCoefficientsThatItsPairsGiveByThemselves() throws IOException {
        List<String> ranking = lines("--all --columns wt --top 20");
        assertThat(ranking).hasSize(21).startsWith("source\ttarget\tstatistic\tdrift\tp\tq");

        assertThat(lines("--all --columns wt --top 20 -o", folder.resolve("net").toString()))
                .isEmpty();

        Path edges = folder.resolve("net/edges.tsv");
        assertThat(Files.readAllLines(edges))
                .zipSatisfy(ranking, (edge, ranked) -> assertThat(edge).startsWith(ranked + "\t"))
                .anyMatch(edge -> edge.startsWith("'=YA4"));
        assertThat(withoutP(Files.readAllLines(folder.resolve("net/coefficients.tsv"))))
                .hasSize(201)
                .isEqualTo(withoutP(lines("--columns wt --pairs", edges.toString())));
    }

    private static List<String> withoutP(List<String> lines) {
        return lines.stream()
                .map(line -> line.substring(0, line.lastIndexOf('\t')))
                .toList();
    }

    @Test
    void aRankingsTopGenesNarrowTheScan() throws IOException {
        String ranking = write("ranking.tsv", "rank\tgene\tscore\n1\tYA5/\t9\n2\tYA2/TWO\t8\n3\tYA1/ONE\t7\n");

        assertThat(lines("--all --columns wt --top-genes 2 --genes", ranking))
                .hasSize(3)
                .isEqualTo(lines("--all --columns wt --genes", write("list", "ya2\nya5\n")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --columns wt                         | either pairs
            --all --pair one ya5                 | either pairs
            --pair one                           | --pair
            --pair one ya1                       | needs two genes
            --pair one two                       | YA2/TWO, YA3/TWO
            --pair one ya55                      | nearest ids are YA5/
            --pair one ya5 --top 3               | need --all
            --pair one ya5 --drift -1            | --drift must be
            --pair one ya5 --drift NaN           | --drift must be
            --all --drift 0                      | nothing to rank
            --all --top 0                        | --top must be
            --all --top-genes 3                  | needs --genes
            --all --genes nowhere.txt            | no such file
            """)
    void badUsageGetsOneSentence(String options, String cause) {
        assertThat(run(table, options)).isEqualTo(2);
        assertThat(out.size()).isZero();
        assertThat(err.toString(UTF_8)).hasLineCount(1).contains(cause);
    }

    @Test
    void aDriftTooLargeForTheSourceIsRefused() {
        assertThat(run(table, "--pair one ya5 --drift 1e300")).isEqualTo(2);
        assertThat(out.size()).isZero();
        assertThat(err.toString(UTF_8).lines().toList().getLast()).contains("--drift is too large");
    }

    @Test
    void thePapersYeastPairsCannotBeToldFromConstantLinks() {
        Path cho = PublicData.file("genomes/cho1998.tsv");

        assertThat(run(cho.toString(), "--method paper --transform none --pair YNL309w YML060w --pair YDL164c YLR383w"))
                .isZero();

        assertThat(out.toString(UTF_8).lines().skip(1).map(line -> line.split("\t")))
                .hasSize(34)
                .allMatch(cells -> Double.parseDouble(cells[6]) < 0.54 && Double.parseDouble(cells[7]) > 0.05);
    }
}
