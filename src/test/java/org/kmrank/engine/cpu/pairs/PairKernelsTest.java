package org.kmrank.engine.cpu.pairs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.kmrank.engine.cpu.pairs.PairKernels.PANEL;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class PairKernelsTest {
    private static final int SAMPLES = 13;

    @Test
    void theScalarKernelsGiveTheBitsOfTheVectorOnes() {
        for (long seed = 0; seed < 20; seed++) {
            assertThat(results(new ScalarPairKernels(), seed)).isDeepEqualTo(results(PairKernels.ACTIVE, seed));
        }
    }

    @Test
    void roughLogsAreAsCloseAsTheyClaim() {
        double[] values = new SplittableRandom(1)
                .doubles(100L * PANEL, -700, 700)
                .map(Math::exp)
                .toArray();
        double[] logs = new double[values.length];

        PairKernels.ACTIVE.roughLogs(values, logs);

        assertThat(logs)
                .containsExactly(Arrays.stream(values).map(Math::log).toArray(), within(PairKernels.ROUGH_LOG_ERROR));
    }

    private static double[][] results(PairKernels kernels, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double[] x = random.doubles(SAMPLES, -2, 2).toArray();
        double[] steps = random.doubles(SAMPLES).toArray();
        double[] xy = new double[SAMPLES * PANEL];
        double[] sums = new double[PANEL];
        kernels.weigh(x, random.doubles(xy.length, -2, 2).toArray(), xy, sums);

        Gains gains = Gains.of(Arrays.stream(x).map(value -> value * value).toArray(), SAMPLES, steps);
        double[] least = random.doubles(PANEL, 50, 100).toArray();
        kernels.lowerResiduals(gains, xy, random.doubles(PANEL, 20, 40).toArray(), least);

        TargetFilters state = new TargetFilters();
        state.startDiffuse();
        kernels.advance(state, steps, random.doubles(xy.length).toArray(), xy, 0, SAMPLES);
        double[] logs = new double[PANEL];
        kernels.roughLogs(state.N, logs);
        return new double[][] {xy, sums, least, state.A, state.B, state.D, state.E, state.N, logs};
    }
}
