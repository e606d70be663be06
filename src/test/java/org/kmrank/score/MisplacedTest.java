package org.kmrank.score;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.LUDecomposition;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.score.SampleWeights.Entry;
import org.kmrank.stats.Orthonormal;

class MisplacedTest {
    private static final int GENES = 400;

    /** Half of the genes follow two smooth courses, and half of the noise is one factor that all share. */
    private static TimeCourse course(int times, int replicates, boolean hasSubjects, double signal, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int S = times * replicates;
        Sampling sampling = Sampling.of(IntStream.range(0, S)
                .mapToObj(s -> new Sample(
                        "s" + s, Math.floorDiv(s, replicates), "", hasSubjects ? "d" + s % replicates : "", List.of()))
                .toList());
        double[] factor = normals(S, random);
        double[] values = new double[GENES * S];
        for (int gene = 0; gene < GENES; gene++) {
            double[] loadings = normals(3, random);
            double[] levels = hasSubjects ? normals(replicates, random) : new double[replicates];
            for (int s = 0; s < S; s++) {
                double angle = Math.PI * sampling.timeIndex(s) / (times - 1);
                values[gene * S + s] =
                        gene % 2 * signal * (loadings[0] * Math.cos(angle) + loadings[1] * Math.sin(angle))
                                + levels[s % replicates]
                                + loadings[2] * factor[s]
                                + random.nextGaussian();
            }
        }
        return new TimeCourse(
                IntStream.range(0, GENES).mapToObj(gene -> "g" + gene).toList(), sampling, values);
    }

    private static double[] normals(int count, SplittableRandom random) {
        return DoubleStream.generate(random::nextGaussian).limit(count).toArray();
    }

    private static TimeCourse swapped(TimeCourse course, int a, int b) {
        int[] order = IntStream.range(0, course.sampleCount())
                .map(s -> s == a ? b : s == b ? a : s)
                .toArray();
        return course.withValues(course.columns().select(order).values());
    }

    private static List<Entry> flagged(TimeCourse course) {
        return SampleWeights.of(course, new Design(course.sampling()), MadeUp.WORKERS).entries().stream()
                .filter(entry -> !entry.fault().isEmpty())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"6, 3, false", "8, 2, false", "6, 3, true", "24, 1, false"})
    void namesBothSamplesOfASwapAndNoOther(int times, int replicates, boolean hasSubjects) {
        int a = times / 4 * replicates;
        int b = (3 * times / 4 + 1) * replicates - 1;

        long right = IntStream.range(0, 20)
                .mapToObj(seed -> flagged(swapped(course(times, replicates, hasSubjects, 4, seed), a, b)))
                .filter(found -> found.stream()
                        .map(entry -> entry.sample().name())
                        .toList()
                        .equals(List.of("s" + a, "s" + b)))
                .count();

        assertThat(right).isGreaterThanOrEqualTo(18);
    }

    @ParameterizedTest
    @CsvSource({"6, 3, 0", "8, 2, 0", "6, 3, 2", "8, 2, 2", "24, 1, 2"})
    void flagsUnderOnePercentOfCleanSamples(int times, int replicates, double signal) {
        int sets = 50;

        int flags = IntStream.range(0, sets)
                .map(seed ->
                        flagged(course(times, replicates, false, signal, seed)).size())
                .sum();

        assertThat((double) flags / (sets * times * replicates)).isLessThan(0.01);
    }

    @Test
    void aNoisierSeriesHasNoMoreMisplacedSamples() {
        Sampling sampling = Sampling.of(IntStream.range(0, 36)
                .mapToObj(s -> new Sample("s" + s, Math.floorDiv(s, 6), s % 2 == 0 ? "a" : "b", "", List.of()))
                .toList());
        List<String> genes =
                IntStream.range(0, GENES).mapToObj(gene -> "g" + gene).toList();
        SplittableRandom random = new SplittableRandom(1);

        int flags = 0;
        for (int set = 0; set < 20; set++) {
            double[] values = IntStream.range(0, GENES * 36)
                    .mapToDouble(cell -> (1 + cell % 2) * random.nextGaussian())
                    .toArray();
            flags += flagged(new TimeCourse(genes, sampling, values)).size();
        }

        assertThat(flags / (20.0 * 36)).isLessThan(0.01);
    }

    @Test
    void oneSampleWithAnotherTimesLabelIsLeftOutAlone() {
        TimeCourse four = course(6, 4, false, 4, 1);
        // The spare replicate of time 4 stands in for one of time 1.
        int[] columns = IntStream.range(0, 24)
                .filter(s -> s % 4 < 3)
                .map(s -> s == 4 ? 19 : s)
                .toArray();
        TimeCourse course = course(6, 3, false, 0, 1)
                .withValues(four.columns().select(columns).values());

        assertThat(flagged(course))
                .containsExactly(new Entry(course.sampling().samples().get(3), 0, "misplaced: fits time 4"));
    }

    @Test
    void aJumpFromTheBaselineAndAShortResponseAreNoSwap() {
        TimeCourse flat = course(16, 1, false, 0, 1);
        double[] values = flat.values().clone();
        for (int gene = 0; gene < GENES / 4; gene++) {
            for (int t = 1; t < 16; t++) {
                values[gene * 16 + t] += gene % 2 == 0 ? 20 * Math.exp(-t / 3.0) : t == 8 ? 20 : 0;
            }
        }

        assertThat(flagged(flat.withValues(values)))
                .noneMatch(entry -> entry.fault().contains("misplaced"));
    }

    /** The reference is the determinant and the inverse themselves. */
    @Test
    void aScatterHasTheDeterminantAndTheInverseOfItsMatrix() {
        double[] a = {0.5, -0.3, 0.4};
        double[] b = {1.5, 0.7, -2};
        double[] x = {1, 2, -1};
        RealMatrix E = MatrixUtils.createRealIdentityMatrix(3)
                .subtract(new ArrayRealVector(a).outerProduct(new ArrayRealVector(a)))
                .add(new ArrayRealVector(b).outerProduct(new ArrayRealVector(b)));

        assertThat(new Scatter(a, b).determinant()).isCloseTo(new LUDecomposition(E).getDeterminant(), within(1e-12));
        assertThat(new Scatter(a, b).square(x))
                .isCloseTo(Orthonormal.dot(x, MatrixUtils.inverse(E).operate(x)), within(1e-12));
    }
}
