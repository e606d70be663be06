package org.kmrank.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kmrank.engine.Closeness.assertClose;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.cli.Kmrank;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Problem;
import org.kmrank.engine.cuda.StandIns.Dial;
import org.kmrank.engine.cuda.runtime.SearchPath;

/** Whole {@code kmrank rank} processes on the stand-ins, on uneven times with missing cells. */
class CommandTest {
    private static final int GENES = 120;

    @TempDir
    Path folder;

    private Path table;

    /** kmrank on a card that faults in the middle of a run. */
    static final class OnAFaultyCard {
        public static void main(String[] arguments) {
            Dial.FAILING_LAUNCH.set(30);
            Kmrank.main(arguments);
        }
    }

    /** kmrank on a machine with three cards. */
    static final class OnThreeCards {
        public static void main(String[] arguments) {
            Dial.CARDS.set(3);
            Kmrank.main(arguments);
        }
    }

    private static Map<String, String> standInsWith(String variable, String value) {
        Map<String, String> environment = new HashMap<>(StandIns.environment());
        environment.put(variable, value);
        return environment;
    }

    @BeforeEach
    void writeTable() throws IOException {
        Random random = new Random(41);
        TimeCourse course = Problem.draw(GENES, 2, Problem.sampling(12, 2, 1, random), 0.03, random)
                .course();
        StringBuilder text = new StringBuilder("gene");
        Arrays.stream(course.sampling().times())
                .forEach(time -> text.append("\tt").append((int) time));
        for (int gene = 0; gene < GENES; gene++) {
            text.append('\n').append(course.genes().get(gene));
            Arrays.stream(course.row(gene)).forEach(z -> text.append('\t').append(Double.isNaN(z) ? "NA" : z));
        }
        table = Files.writeString(folder.resolve("course.tsv"), text.append('\n'));
    }

    private Child rank(Map<String, String> environment, Class<?> main, String... options) {
        return Child.java(
                environment,
                main,
                Stream.concat(
                                Stream.of("rank", table.toString(), "--partition-size", "40", "--partitionings", "1"),
                                Stream.of(options))
                        .toArray(String[]::new));
    }

    private static List<String> column(Child run, String name) {
        assertThat(run.status()).as(run.err()).isZero();
        List<List<String>> rows =
                run.out().lines().map(line -> List.of(line.split("\t"))).toList();
        return rows.stream()
                .skip(1)
                .map(row -> row.get(rows.getFirst().indexOf(name)))
                .toList();
    }

    private static double[] scores(Child run) {
        return column(run, "score").stream().mapToDouble(Double::parseDouble).toArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "paper"})
    void ranksAsTheCpuDoes(String method) {
        Child cuda = rank(StandIns.environment(), Kmrank.class, "--method", method, "--backend", "cuda");
        Child cpu = rank(Map.of(), Kmrank.class, "--method", method, "--backend", "cpu");

        assertThat(cuda.err()).contains("CPU stand-in for a card");
        assertThat(column(cuda, "gene")).hasSize(GENES).isEqualTo(column(cpu, "gene"));
        assertClose("scores", scores(cuda), scores(cpu), 1e-8);
    }

    @Test
    void cardsAreNumberedAndPickedAmongTheVisible() {
        Map<String, String> environment = standInsWith("CUDA_VISIBLE_DEVICES", "2,0");

        assertThat(column(Child.java(environment, OnThreeCards.class, "devices"), "detail"))
                .satisfiesExactly(
                        cpu -> assertThat(cpu).startsWith("cpu"),
                        first -> assertThat(first).contains("device 0", "slot C"),
                        second -> assertThat(second).contains("device 1", "slot A"));
        Child both = rank(environment, OnThreeCards.class, "--device", "0,1");
        Child one = rank(environment, OnThreeCards.class, "--device", "1");
        assertThat(both.err()).contains("slot C", "slot A");
        assertThat(one.err()).contains("slot A").doesNotContain("slot C");
        assertThat(column(both, "gene")).isEqualTo(column(one, "gene"));
        assertClose("scores", scores(both), scores(one), 1e-8);
        assertThat(rank(environment, OnThreeCards.class, "--device", "2").status())
                .isEqualTo(3);
    }

    @Test
    void aFaultExitsWithOneAndNoRanking() {
        Child run = rank(StandIns.environment(), OnAFaultyCard.class, "--backend", "cuda");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).isEmpty();
        assertThat(run.err().lines().toList().getLast()).startsWith("kmrank: The CUDA call cu");
    }

    @Test
    void aDriverWithoutTheLibrariesExitsWithThreeBeforeTheTableIsRead() throws IOException {
        Path standIns = Path.of(StandIns.environment().get(SearchPath.VARIABLE));
        Files.copy(standIns.resolve("libcuda.so.1"), folder.resolve("libcuda.so.1"));

        Child run = rank(Map.of(SearchPath.VARIABLE, folder.toString()), Kmrank.class, "--backend", "cuda");

        assertThat(run.status()).isEqualTo(3);
        assertThat(run.out()).isEmpty();
        assertThat(run.err())
                .contains("NVRTC, cuBLAS and cuSOLVER", SearchPath.VARIABLE)
                .doesNotContain(table.toString());
    }
}
