package org.kmrank.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.kmrank.rank.Rankings.column;
import static org.kmrank.rank.Rankings.course;
import static org.kmrank.rank.Rankings.experiment;
import static org.kmrank.rank.Rankings.rank;
import static org.kmrank.rank.Rankings.ranker;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.kmrank.cluster.Cluster;
import org.kmrank.curves.Effect;
import org.kmrank.curves.Response;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.io.ClusterTable;
import org.kmrank.io.Content;
import org.kmrank.io.RankedList;
import org.kmrank.model.Method;
import org.kmrank.rank.Rankings.Signal;

/** What a ranking says that genes do: effects, the test against a threshold, and clusters. The noise has a deviation of 1. */
class ResponsesTest {
    private static final Sampling EIGHT_BY_THREE =
            Sampling.of(IntStream.range(0, 24).map(s -> s / 3).asDoubleStream().toArray());
    /** In the order in which they get half way; each reaches 1. */
    private static final double[][] SHAPES = {
        {0, 1, 1, 1, 1, 1, 1, 1},
        {0, 0, 1, 0.5, 0.1, 0, 0, 0},
        {0, 0, 0, 0.2, 1, 0.5, 0, 0},
        {0, 0, 0, 0, 0.1, 0.4, 0.8, 1}
    };

    /** Genes take the shapes in turn, each up and then down. */
    private static double shape(int gene, double time) {
        return (gene % 2 == 0 ? 1 : -1) * SHAPES[gene % 8 / 2][(int) time];
    }

    private static double size(int gene) {
        return 4 + gene % 7;
    }

    private static Signal responders(int count) {
        return (gene, time) -> gene < count ? size(gene) * shape(gene, time) : 0;
    }

    /** A third of each gene's noise comes from three factors of the samples. */
    private static TimeCourse withSharedNoise(int genes, long seed, Signal signal) {
        Random random = new Random(-seed);
        double[] factors =
                random.doubles(3 * 24).map(_ -> random.nextGaussian()).toArray();
        double[] loadings =
                random.doubles(3L * genes).map(_ -> random.nextGaussian() / 3).toArray();
        TimeCourse own = course(genes, EIGHT_BY_THREE, seed, (_, _) -> 0);
        double[] values = new double[genes * 24];
        Arrays.setAll(
                values,
                cell -> signal.at(cell / 24, EIGHT_BY_THREE.timeIndex(cell % 24))
                        + Math.sqrt(2.0 / 3) * own.values()[cell]
                        + IntStream.range(0, 3)
                                .mapToDouble(f -> loadings[cell / 24 * 3 + f] * factors[f * 24 + cell % 24])
                                .sum());
        return own.withValues(values);
    }

    private static double share(int from, int to, IntPredicate holds) {
        return (double) IntStream.range(from, to).filter(holds).count() / (to - from);
    }

    private static List<String> lines(Content content) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        content.writeTo(out);
        return out.toString(StandardCharsets.UTF_8).lines().toList();
    }

    @Test
    void changesLieWithinTheirErrors() {
        // Shared noise moves all genes of a set together, so it takes several.
        double covered = IntStream.range(1, 11)
                .mapToObj(seed -> rank(withSharedNoise(400, seed, responders(200))))
                .mapToDouble(ranking -> share(0, 200, gene -> {
                    Effect effect = ranking.effect(gene);
                    return Math.abs(effect.change() - size(gene) * (gene % 2 == 0 ? 1 : -1)) < 1.96 * effect.changeSe();
                }))
                .average()
                .orElseThrow();

        assertThat(covered).isBetween(0.9, 0.98);
    }

    @Test
    void shapesHaveTheirWordsAndSignsUnderBothMethods() throws IOException {
        List<Response> words = List.of(
                Response.UP,
                Response.DOWN,
                Response.TRANSIENT_UP,
                Response.TRANSIENT_DOWN,
                Response.TRANSIENT_UP,
                Response.TRANSIENT_DOWN,
                Response.UP,
                Response.DOWN);
        for (Method method : Method.values()) {
            Ranking ranking = rank(
                    withSharedNoise(1200, 1, responders(600)),
                    RankSettings.builder().method(method));

            assertThat(share(0, 600, gene -> ranking.effect(gene).shape() == words.get(gene % 8)))
                    .isGreaterThan(0.95);
            assertThat(share(600, 1200, gene -> ranking.effect(gene).shape() == Response.FLAT))
                    .isGreaterThan(0.9);
            assertThat(share(0, 75, i -> ranking.effect(8 * i + 2).peakTime() == 2))
                    .isGreaterThan(0.95);
            assertThat(share(0, 300, i -> Double.isNaN(ranking.effect(2 * i + 1).peakTime())))
                    .isGreaterThan(0.98);
            List<Integer> signed = lines(RankedList.signed(ranking)).stream()
                    .map(line -> Integer.parseInt(line.substring(1, line.indexOf('\t'))))
                    .toList();
            assertThat(signed.subList(0, 100)).allMatch(gene -> gene < 600 && gene % 2 == 0);
            assertThat(signed.subList(1100, 1200)).allMatch(gene -> gene < 600 && gene % 2 == 1);
        }
    }

    @Test
    void aRhythmHasItsFirstPeakAndAReversalIsComplex() {
        Ranking ranking = rank(course(300, Sampling.even(25), 1, (gene, time) -> switch (gene) {
            case 0 -> 20 * Math.cos(2 * Math.PI * (time - 4.5) / 12);
            case 1 -> time < 2 ? 0 : 20 * Math.sin(2 * Math.PI * (time - 2) / 28);
            default -> 0;
        }));

        assertThat(ranking.effect(0).shape()).isEqualTo(Response.RHYTHMIC);
        assertThat(ranking.effect(0).peakTime()).isCloseTo(4.5, within(0.3));
        assertThat(ranking.effect(0).amplitude()).isCloseTo(20, within(2.0));
        assertThat(ranking.effect(1).shape()).isEqualTo(Response.COMPLEX);
    }

    @Test
    void genesAtTheThresholdAreNullAndThoseBeyondItAreFound() {
        TimeCourse course = withSharedNoise(2400, 2, (gene, time) -> (gene < 2000 ? 4 : 8) * shape(gene, time));

        double[] plain = column(rank(course), GeneScore::p);
        double[] p = column(rank(course, RankSettings.builder().minChange(4)), GeneScore::p);

        assertThat(share(0, 2000, gene -> plain[gene] < 0.05)).isGreaterThan(0.95);
        assertThat(share(0, 2000, gene -> p[gene] < 0.05)).isLessThan(0.05);
        assertThat(share(0, 500, i -> p[8 * (i / 2) + i % 2] < 0.05))
                .as("lasting changes")
                .isBetween(0.01, 0.06);
        assertThat(share(2000, 2400, gene -> p[gene] < 0.05)).isGreaterThan(0.95);
        assertThat(share(0, 2400, gene -> p[gene] >= plain[gene])).isOne();
    }

    @Test
    void plantedShapesBecomeClustersInTheirOrderAndAnOddGeneJoinsNone() {
        // Of the 8 kinds, the last four are a fifth as common. Gene 999 zigzags.
        IntPredicate responds = gene -> gene < 800 && (gene % 8 < 4 || gene < 160);
        TimeCourse course = withSharedNoise(
                1000,
                3,
                (gene, time) ->
                        responds.test(gene) ? size(gene) * shape(gene, time) : gene == 999 ? 10 * (time % 2) : 0);

        Ranking ranking = rank(course);

        int[] numbers = ranking.clusters().numbers();
        assertThat(ranking.clusters().all()).hasSize(8);
        assertThat(IntStream.range(0, 8).map(kind -> (numbers[kind] - 1) / 2)).containsExactly(0, 0, 1, 1, 2, 2, 3, 3);
        assertThat(share(0, 800, gene -> !responds.test(gene) || numbers[gene] == numbers[gene % 8]))
                .isGreaterThan(0.98);
        assertThat(ranking.genes().get(999).q()).isLessThan(0.05);
        assertThat(numbers[999]).isZero();
        Cluster falling = ranking.clusters().all().get(numbers[1] - 1);
        assertThat(falling.genes()).isCloseTo(100, within(5));
        assertThat(falling.courses().getFirst().mean()[4]).isCloseTo(-7, within(0.5));
        assertThat(falling.courses().getFirst().sd()[4]).isCloseTo(2.1, within(0.4));

        RankSettings.Builder other = RankSettings.builder().seed(2);
        assertThat(ranker(1).rank(experiment(course), other.build()).clusters().numbers())
                .isEqualTo(numbers);
        assertThat(rank(course, other.clusters(5)).clusters().all()).hasSize(5);
        assertThat(rank(course, other.clusters(12)).clusters().all()).hasSize(12);
    }

    @Test
    void noiseHasNoClustersEvenOnRequest() throws IOException {
        Ranking ranking = rank(
                withSharedNoise(1000, 4, (_, _) -> 0), RankSettings.builder().clusters(3));

        assertThat(ranking.clusters().numbers()).containsOnly(0);
        assertThat(lines(ClusterTable.of(ranking.clusters(), false))).containsExactly("cluster\ttime\tmean\tsd\tgenes");
        assertThat(ranking.notes()).anyMatch(note -> note.contains("--clusters asked for 3"));
    }

    @Test
    void severalSeriesAreClusteredSideBySideAndTheLargestChangeStandsForAll() {
        // All 100 genes rise in the first series. In the second half of them fall further, and the others stay.
        Ranking ranking = ranker(2)
                .rank(
                        experiment(
                                course(500, EIGHT_BY_THREE, 5, (gene, time) -> gene < 100 ? 6 * shape(6, time) : 0),
                                course(500, EIGHT_BY_THREE, 6, (gene, time) -> gene < 50 ? -12 * shape(6, time) : 0)),
                        RankSettings.builder().build());

        int[] numbers = ranking.clusters().numbers();
        assertThat(ranking.clusters().all()).hasSize(2);
        assertThat(numbers[0]).isNotEqualTo(numbers[50]);
        assertThat(share(0, 100, gene -> numbers[gene] == numbers[gene / 50 * 50]))
                .isGreaterThan(0.97);
        assertThat(share(0, 100, gene -> ranking.effect(gene).shape() == (gene < 50 ? Response.DOWN : Response.UP)))
                .isGreaterThan(0.97);
    }

    @Test
    void settingsWithoutAMeaningAreRefused() {
        assertThatThrownBy(RankSettings.builder().minChange(-1)::build)
                .isInstanceOf(InputException.class)
                .hasMessageContaining("--min-change");
        assertThatThrownBy(RankSettings.builder().minChange(Double.NaN)::build).hasMessageContaining("--min-change");
        assertThatThrownBy(RankSettings.builder().clusters(0)::build).hasMessageContaining("--clusters");
        assertThatThrownBy(RankSettings.builder().method(Method.PAPER).minChange(1)::build)
                .hasMessageContaining("has no p");
    }
}
