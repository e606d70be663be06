package org.kmrank.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kmrank.io.Inputs.assertThatRefusal;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kmrank.engine.Workers;
import org.kmrank.io.results.ResultFiles;

class ResultsTest {
    private static final Content NEW = out -> out.write("new".getBytes(UTF_8));

    @TempDir
    Path folder;

    @Test
    void aTableHasShortExactNumbersAndHarmlessText() throws IOException {
        List<String> genes = List.of("=1+1", "a\tb\nc", "5\"x", "@home", "plain");
        double[] scores = {0.1, 1.0 / 3, Double.NaN, 2, -1.5e-300};
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new Table(5)
                .integer("rank", i -> i + 1)
                .text("gene", genes::get)
                .number("+score", i -> scores[i])
                .writeTo(out);
        assertThat(out.toString(UTF_8)).isEqualTo("""
                rank\tgene\t'+score
                1\t'=1+1\t0.1
                2\ta b c\t0.3333333333333333
                3\t"5""x"\tNA
                4\t'@home\t2
                5\tplain\t-1.5E-300
                """);
    }

    @Test
    void aLongTableHasEveryRowInOrderOnAnyThreads() throws IOException {
        int rows = 300_001;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new Table(rows)
                .integer("n", i -> i)
                .text("é", _ -> "é")
                .on(new Workers(3))
                .writeTo(out);
        String expected = IntStream.range(0, rows).mapToObj(i -> i + "\té\n").collect(Collectors.joining());
        assertThat(out.toByteArray()).isEqualTo(("n\té\n" + expected).getBytes(UTF_8));
    }

    @Test
    void aGeneListMayHaveAHeaderCommentsAndMoreColumns() {
        for (String list :
                List.of("a\n=b\n", "# known\r\ngene\r\na\r\n\r\n'=b", "a,1\n=b,2\n", "n\tgene\n1\ta\n2\t=b")) {
            assertThat(GeneLists.read(Inputs.write(folder, list), List.of())).containsExactly("a", "=b");
        }
        assertThatRefusal(() -> GeneLists.readRanking(Inputs.write(folder, "a\nb\n")))
                .contains("gene and score");
    }

    @Test
    void knownIdsTellAnIdWithASpaceOrCommaFromTwoCells() {
        List<String> known = List.of("gene 1", "gene 2", "my gene", "ARF1,2", "a", "b");
        Map.of(
                        "gene 1\n", List.of("gene 1"),
                        "my gene\nGene 2\na\n", List.of("my gene", "Gene 2", "a"),
                        "gene\ngene 1\ngene 2\n", List.of("gene 1", "gene 2"),
                        "ARF1,2\n", List.of("ARF1,2"),
                        "a 0.5\nb 0.1\n", List.of("a", "b"),
                        "a, b, c\n", List.of("a", "b", "c"))
                .forEach((list, ids) -> assertThat(GeneLists.read(Inputs.write(folder, list), known))
                        .isEqualTo(ids));
    }

    @Test
    void filesAppearInANewFolderAndReplaceEarlierOnes() throws IOException {
        Path file = folder.resolve("a/b/result");
        new ResultFiles(List.of()).write(Map.of(file, NEW));
        Files.writeString(file, "old and longer");
        new ResultFiles(List.of()).write(Map.of(file, NEW));
        assertThat(file).hasContent("new");
        assertThat(file.getParent().toFile().list()).containsExactly("result");
    }

    @Test
    void aFailureLeavesEveryEarlierResultAsItWas() throws IOException {
        Map<Path, Content> files = new LinkedHashMap<>();
        files.put(Files.writeString(folder.resolve("first"), "old"), NEW);
        files.put(folder.resolve("second"), out -> {
            out.write(new byte[100_000]);
            throw new IOException("No space left on device");
        });
        assertThatThrownBy(() -> new ResultFiles(List.of()).write(files))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageEndingWith("second: No space left on device.");
        assertThat(folder.resolve("first")).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("first");
    }

    @Test
    void anInputIsNeverOverwrittenUnderAnyName() throws IOException {
        Path input = Files.writeString(folder.resolve("input"), "data");
        for (Path name : List.of(
                input,
                folder.resolve("new/../input"),
                Files.createSymbolicLink(folder.resolve("symbolic"), input),
                Files.createLink(folder.resolve("hard"), input))) {
            assertThatRefusal(() -> new ResultFiles(List.of(input)).write(Map.of(name, NEW)))
                    .contains("would overwrite an input");
        }
        assertThat(input).hasContent("data");
    }

    @Test
    void aPlaceThatCannotBeWrittenIsRefusedBeforehand() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "");
        assertThatRefusal(() -> new ResultFiles(List.of()).check(file.resolve("result")))
                .contains("is not a folder");
        assertThatRefusal(() -> new ResultFiles(List.of()).check(folder)).contains("it is a folder");
    }
}
