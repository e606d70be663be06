package org.kmrank.prepare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.Transform;

class PreparationTest {
    private static final int TIMES = 12;

    private interface Cell {
        double value(int gene, int time);
    }

    private static TimeCourse course(int genes, Cell cell) {
        double[] values = IntStream.range(0, genes * TIMES)
                .mapToDouble(i -> cell.value(i / TIMES, i % TIMES))
                .toArray();
        return new TimeCourse(IntStream.range(0, genes).mapToObj(g -> "g" + g).toList(), Sampling.even(TIMES), values);
    }

    private static Experiment prepare(TimeCourse course, Transform transform) {
        return Tables.prepare(course.geneCount(), TIMES, t -> Tables.column("t" + t, t, ""), course::value, transform);
    }

    private static Transform chosen(TimeCourse course) {
        return prepare(course, Transform.AUTO).only().transform();
    }

    /** Log-scale expression about a level, with a level and a spread of each gene's own, seen through a scale. */
    private static TimeCourse expression(double level, double levelSpread, DoubleUnaryOperator scale) {
        Random random = new Random(1);
        double[] levels = random.doubles(400)
                .map(_ -> level + levelSpread * random.nextGaussian())
                .toArray();
        double[] spreads = random.doubles(400, 0.1, 0.8).toArray();
        return course(400, (gene, _) -> scale.applyAsDouble(levels[gene] + spreads[gene] * random.nextGaussian()));
    }

    @Property(seed = "1", tries = 200)
    void gaussianValuesOfAnyScaleAndOffsetAreLeftAlone(@ForAll Random random) {
        double scale = Math.pow(10, random.nextInt(-9, 20));
        double offset = new double[] {0, 1, 10, 1000}[random.nextInt(4)];
        double[] spreads = random.doubles(300, 0.1, 2).toArray();
        boolean genesDiffer = random.nextBoolean();
        double[] own = random.doubles(300)
                .map(_ -> genesDiffer ? 5 * Math.exp(random.nextGaussian()) : 0)
                .toArray();
        assertThat(chosen(
                        course(300, (gene, _) -> scale * (offset + own[gene] + spreads[gene] * random.nextGaussian()))))
                .isEqualTo(Transform.NONE);
    }

    @Test
    void logScalesAreLeftAlone() {
        assertThat(chosen(expression(8, 2, x -> x))).isEqualTo(Transform.NONE);
        assertThat(chosen(expression(0, 0, x -> x))).isEqualTo(Transform.NONE);
        assertThat(chosen(expression(0, 3, x -> Math.log1p(Math.floor(10 * Math.pow(2, x)) / 10))))
                .isEqualTo(Transform.NONE);
    }

    @Test
    void intensitiesAndRatiosAreLogged() {
        assertThat(chosen(expression(8, 2, x -> Math.pow(2, x)))).isEqualTo(Transform.LOG2);
        assertThat(chosen(expression(8, 0, x -> Math.pow(2, x)))).isEqualTo(Transform.LOG2);
        assertThat(chosen(expression(8, 2, x -> Math.rint(Math.pow(2, x) - 10))))
                .isEqualTo(Transform.LOG2);
        assertThat(chosen(expression(0, 0, x -> Math.pow(2, x)))).isEqualTo(Transform.LOG2);
    }

    @Test
    void wholeAndNormalisedCountsAreCounts() {
        assertThat(chosen(expression(6, 3, x -> Math.floor(Math.pow(2, x))))).isEqualTo(Transform.COUNTS);
        assertThat(chosen(expression(6, 3, x -> Math.floor(Math.pow(2, x)) / 1.37)))
                .isEqualTo(Transform.COUNTS);
    }

    @Test
    void valuesAtOrBelowZeroGetTheLowestPositiveValue() {
        Experiment prepared = prepare(course(1, (_, t) -> t < 2 ? -t : 1 << t), Transform.LOG2);
        assertThat(prepared.summary().getFirst()).contains("2 values at or below zero raised to a floor of 4)");
        assertThat(prepared.only().course().row(0))
                .containsExactly(new double[] {2, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, within(1e-12));
    }

    @Test
    void libraryDepthIsNotRegulationEvenBesideAHugeResponse() {
        // The depths' geometric mean is 4; gene 0 comes to hold most of the reads.
        double[] depths = {1, 2, 4, 8, 16, 16, 8, 4, 2, 1, 4, 4};
        TimeCourse counts = course(50, (gene, t) -> depths[t] * (gene == 0 ? 1000 << (t / 2) : 10 * gene));
        TimeCourse logs = prepare(counts, Transform.COUNTS).only().course();
        for (double value : logs.row(7)) {
            assertThat(value).isCloseTo(Math.log(4 * 70 + 1) / Math.log(2), within(1e-12));
        }
        assertThat(logs.value(0, 11) - logs.value(0, 0)).isCloseTo(5, within(1e-3));
    }

    @Test
    void theOneGeneWithManyReadsDoesNotDecideTheDepths() {
        TimeCourse shallow = course(2000, (gene, time) -> gene == 0 ? 20 * (time + 1) : (gene + time) % 7);

        double[] sizes = prepare(shallow, Transform.COUNTS).only().librarySizes();

        assertThat(sizes[TIMES - 1] / sizes[0]).isBetween(0.95, 1.1);
    }

    @Test
    void unevenIntensitiesAreNoticed() {
        Random random = new Random(2);
        TimeCourse values =
                course(200, (gene, t) -> (t == 5 ? 3 : 1) * (50 + gene) * (1 + 0.01 * random.nextGaussian()));
        assertThat(prepare(values, Transform.LOG2).summary().getLast()).contains("differ 3-fold");
    }

    @Test
    void fewReadsAreSetAsideAndAFailedLibraryIsMissing() {
        Random random = new Random(3);
        TimeCourse counts = course(30, (gene, t) -> switch (gene) {
            case 0 -> 0;
            case 1 -> t % 4;
            case 2 -> t == 7 || t == 8 ? 53 : 0;
            default -> t == 4 ? random.nextInt(2) : 1000 + random.nextInt(20);
        });
        Experiment prepared = prepare(counts, Transform.AUTO);
        assertThat(prepared.only().statuses())
                .startsWith(GeneStatus.TOO_FEW_READS, GeneStatus.TOO_FEW_READS, GeneStatus.OK, GeneStatus.OK);
        assertThat(prepared.summary().getLast()).endsWith("usual reads: t4.");
        double[] row = prepared.only().course().row(9);
        assertThat(row[4]).isNaN();
        assertThat(Arrays.stream(row).filter(Double::isFinite)).hasSize(TIMES - 1);
    }

    @Test
    void negativeValuesAreNoCounts() {
        assertThatThrownBy(() -> prepare(course(2, (gene, t) -> t - gene), Transform.COUNTS))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("g1 has the negative value -1");
    }
}
