package org.kmrank.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.kmrank.engine.Closeness.assertClose;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.ejml.data.DMatrixRMaj;
import org.hipparchus.special.Gamma;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statistics, each against its definition. */
class StatisticsTest {
    /** EJML by itself gives up at several of these sizes. */
    @Test
    void aMatrixOfOnesHasOneEigenvalueAtEverySize() {
        for (int size = 40; size < 60; size++) {
            DMatrixRMaj ones = new DMatrixRMaj(size, size);
            ones.fill(1);

            assertThat(Eigensystem.of(ones).above(0).values()).containsExactly(new double[] {size}, within(1e-9));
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
        assertClose("p", CombinedP.fisher(new double[] {0.1, Double.NaN, 0.02}), 0.002 * (1 - Math.log(0.002)), 1e-10);
    }

    @Test
    void simesTakesTheLeastPOverItsShareOfTheRanks() {
        assertClose("p", CombinedP.simes(new double[] {0.03, Double.NaN, 0.02, 0.9}), 0.045, 1e-12);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.7, 2, 11.5})
    void chiSquareDrawsFollowTheirDistribution(double freedom) {
        SplittableRandom random = new SplittableRandom(1);
        double[] draws = DoubleStream.generate(() -> ChiSquare.draw(freedom, random))
                .limit(20_000)
                .sorted()
                .toArray();

        for (double share : new double[] {0.02, 0.3, 0.7, 0.98}) {
            assertThat(Gamma.regularizedGammaP(freedom / 2, draws[(int) (share * draws.length)] / 2))
                    .isCloseTo(share, withinPercentage(share < 0.1 ? 15 : 3));
        }
    }

    @Test
    void theVariancePriorRecoversItsFreedomAndItsTrend() {
        SplittableRandom random = new SplittableRandom(1);
        double[] levels = random.doubles(20_000, 0, 3).toArray();
        int[] freedom = random.ints(levels.length, 4, 12).toArray();
        double[] variances = new double[levels.length];
        Arrays.setAll(
                variances,
                gene -> Math.exp(-levels[gene])
                        * (6 / ChiSquare.draw(6, random))
                        * (ChiSquare.draw(freedom[gene], random) / freedom[gene]));

        VariancePrior prior = VariancePrior.of(variances, freedom, levels);

        assertThat(prior.freedom()).isCloseTo(6, withinPercentage(10));
        for (int gene = 0; gene < 100; gene++) {
            assertThat(prior.variances()[gene]).isCloseTo(Math.exp(-levels[gene]), withinPercentage(10));
        }
    }
}
