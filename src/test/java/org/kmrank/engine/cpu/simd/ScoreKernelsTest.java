package org.kmrank.engine.cpu.simd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScoreKernelsTest {
    private static final int ROWS = 17;

    @Test
    void theScalarKernelsGiveTheBitsOfTheVectorOnes() {
        for (long seed = 0; seed < 5; seed++) {
            assertThat(results(new ScalarScoreKernels(), seed)).isDeepEqualTo(results(ScoreKernels.ACTIVE, seed));
        }
    }

    @Test
    void logarithmsAndPowersAreAsCloseAsTheyClaim() {
        SplittableRandom random = new SplittableRandom(1);
        double[] given = random.doubles(ROWS * WIDTH, -250, 250).map(Math::exp).toArray();
        GeneColumns x = block(ROWS, Arrays.stream(given).iterator()::nextDouble);
        GeneColumns logs = block(ROWS, () -> 0);

        ScoreKernels.ACTIVE.subtractLogs(
                x,
                block(1, () -> 0).row(0),
                new double[ROWS],
                block(1, () -> -1).row(0),
                logs);
        GeneColumns ratios = block(ROWS, () -> 0);
        System.arraycopy(logs.data, 0, ratios.data, 0, logs.data.length);
        ScoreKernels.ACTIVE.toRatios(ratios);

        for (int gene = 0; gene < WIDTH; gene++) {
            double largest = 0;
            for (int c = 0; c < ROWS; c++) {
                largest = Math.max(largest, given[c * WIDTH + gene]);
            }
            for (int c = 0; c < ROWS; c++) {
                double value = given[c * WIDTH + gene];
                assertThat(logs.get(c, gene)).isCloseTo(Math.log(value) / Math.log(2), within(2e-13));
                assertThat(ratios.get(c, gene) / (value / largest)).isCloseTo(1, within(1e-12));
            }
        }
    }

    private static GeneColumns block(int rows, DoubleSupplier values) {
        GeneColumns block = new GeneColumns(rows, WIDTH);
        for (int at = block.index(0, 0); at < block.index(rows, 0); at++) {
            block.data[at] = values.getAsDouble();
        }
        return block;
    }

    private static double[][] results(ScoreKernels kernels, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        GeneColumns r = block(ROWS, () -> random.nextDouble(-1, 50));
        GeneColumns L = block(ROWS, random::nextGaussian);
        GeneColumns rows = block(3, () -> Math.exp(random.nextDouble(-3, 7)));
        GeneColumns sums = block(3, random::nextDouble);
        GeneColumns[] moments = Stream.generate(() -> block(ROWS, random::nextGaussian))
                .limit(3)
                .toArray(GeneColumns[]::new);

        kernels.subtractLogs(r, rows.row(0), random.doubles(ROWS).toArray(), rows.row(1), L);
        kernels.toRatios(L);
        kernels.addPosteriors(random.doubles(ROWS).toArray(), 2, ROWS, L, r, rows.row(2), sums);
        kernels.addMoments(r, rows.row(0), rows.row(2), moments[0], moments[1], moments[2]);
        return Stream.of(r, L, sums, moments[0], moments[1], moments[2])
                .map(block -> block.data)
                .toArray(double[][]::new);
    }
}
