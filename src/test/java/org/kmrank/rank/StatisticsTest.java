package org.kmrank.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.kmrank.engine.Closeness.assertClose;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.stats.Eigensystem;
import org.kmrank.stats.Ranks;

/** The score's parts, each against its definition. */
class StatisticsTest {
    @Property(tries = 20, seed = "1")
    void aKernelGivesTheBayesFactorAndSignalOfTheDenseFormulas(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 9) int rank) {
        int d = 9;
        SimpleMatrix root = SimpleMatrix.random_DDRM(d, rank, -1, 1, new Random(seed));
        SimpleMatrix K = root.mult(root.transpose());
        TimeCourse course = Rankings.course(3, Sampling.even(d), seed, (_, _) -> 0);
        Panel panel = Panel.of(course, SimpleMatrix.identity(d).getDDRM(), 0, new Workers(1));
        Evidence evidence = new Evidence(3);

        Kernel kernel = new Kernel(Eigensystem.of(K.getDDRM()).above(0), d);
        Kernel.weigh(List.of(kernel), panel, new int[] {0, 1, 2}, VariancePrior.NONE, List.of(evidence));

        SimpleMatrix x = new SimpleMatrix(course.row(2));
        for (int level = 0; level < Kernel.LEVELS; level++) {
            SimpleMatrix signal = K.scale(Kernel.SIGNAL_TO_NOISE[level] * d / K.trace());
            SimpleMatrix C = signal.plus(SimpleMatrix.identity(d));
            double q = x.dot(C.solve(x));
            double squares = Math.pow(signal.mult(C.solve(x)).normF(), 2)
                    + q / d * signal.mult(C.invert()).trace();
            assertClose(
                    "log Bayes factor",
                    evidence.peak(2) + Math.log(evidence.relativeFactor(2, level)),
                    -(Math.log(C.determinant()) + d * Math.log(q / x.dot(x))) / 2,
                    1e-7);
            assertClose("share", evidence.share(2, level), squares / (squares + q), 1e-8);
        }
    }

    @Property(tries = 50, seed = "1")
    void descendingTellsApartNumbersOfAnySizeAndNeighbouringOnes(@ForAll long seed) {
        double[] values = new Random(seed)
                .longs(100)
                .mapToDouble(Double::longBitsToDouble)
                .filter(value -> !Double.isNaN(value))
                .flatMap(value -> Arrays.stream(new double[] {value, Math.nextUp(value), -value, 1 / (0 * value)}))
                .toArray();

        assertThat(Arrays.stream(Ranks.descending(values)).boxed())
                .containsExactlyElementsOf(IntStream.range(0, values.length)
                        .boxed()
                        .sorted((a, b) -> Double.compare(values[b], values[a]))
                        .toList());
    }

    @Property(tries = 100, seed = "1")
    void ranksCountTheLargerValues(@ForAll List<@IntRange(min = -3, max = 4) Integer> numbers) {
        double[] values = numbers.stream()
                .mapToDouble(number -> number == 4 ? Double.NaN : number)
                .toArray();
        double[] lastIfMissing = Arrays.stream(values)
                .map(value -> Double.isNaN(value) ? -9 : value)
                .toArray();

        double[] ranks = Ranks.of(values);

        for (int i = 0; i < values.length; i++) {
            double own = lastIfMissing[i];
            assertThat(ranks[i])
                    .isEqualTo(Arrays.stream(lastIfMissing)
                                    .map(other -> other > own ? 1 : other == own ? 0.5 : 0)
                                    .sum()
                            + 0.5);
        }
        assertThat(Arrays.stream(Ranks.descending(values)).boxed())
                .containsExactlyElementsOf(IntStream.range(0, values.length)
                        .boxed()
                        .sorted((a, b) -> Double.compare(lastIfMissing[b], lastIfMissing[a]))
                        .toList());
    }

    @Test
    void twoPValuesCombineAsFisherSays() {
        assertClose(
                "p", Significance.combine(new double[] {0.1, Double.NaN, 0.02}), 0.002 * (1 - Math.log(0.002)), 1e-10);
    }

    @Test
    void theVariancePriorRecoversItsParameters() {
        Random random = new Random(1);
        TimeCourse course = Rankings.course(5000, Sampling.of(0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 3, 3), 2, (_, _) -> 0);
        for (int gene = 0; gene < 5000; gene++) {
            double deviation = Math.sqrt(0.25
                    * 6
                    / IntStream.range(0, 6)
                            .mapToDouble(_ -> Math.pow(random.nextGaussian(), 2))
                            .sum());
            for (int sample = 0; sample < 12; sample++) {
                course.values()[gene * 12 + sample] = deviation * course.value(gene, sample)
                        + course.sampling().timeIndex(sample);
            }
        }

        VariancePrior prior = VariancePrior.of(course);

        assertThat(prior.freedom()).isCloseTo(6, withinPercentage(10));
        assertThat(prior.variance()).isCloseTo(0.25, withinPercentage(5));
    }

    @Test
    void tamingClipsASpikeAndKeepsAStep() {
        TimeCourse course =
                Rankings.course(2, Sampling.even(20), 1, (gene, time) -> (gene == 0 ? time == 7 : time >= 7) ? 50 : 0);

        TimeCourse tamed = Taming.apply(course, new Workers(1));

        assertThat(tamed.value(0, 7) - tamed.value(0, 6)).isBetween(1.0, 8.0);
        assertThat(tamed.value(1, 7) - tamed.value(1, 6))
                .isCloseTo(course.value(1, 7) - course.value(1, 6), withinPercentage(1e-9));
    }
}
