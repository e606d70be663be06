package org.kmrank.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.junit.jupiter.api.Test;

class StartingValuesTest {
    @Test
    void theBitsAreThoseOfJavasOwnSplitMix() {
        for (long seed : new long[] {0, 1, -7, Long.MAX_VALUE}) {
            SplittableRandom oracle = new SplittableRandom(seed);
            for (int place = 0; place < 100; place++) {
                assertThat(Seeds.bits(seed, place)).isEqualTo(oracle.nextLong());
            }
        }
    }

    @Test
    void loadingsGiveUnitVarianceAndAreUncorrelatedAcrossRegulatorsAndSuccessiveSeeds() {
        int n = 40_000;
        int m = 5;
        DMatrixRMaj both = new DMatrixRMaj(n, 2 * m);
        for (int seed = 0; seed < 2; seed++) {
            CommonOps_DDRM.insert(new StartingValues(n, m, seed, 0.5).get().G(), both, 0, seed * m);
        }
        DMatrixRMaj products = CommonOps_DDRM.multTransA(both, both, null);
        double fourErrors = 4 / Math.sqrt(n);
        for (int i = 0; i < 2 * m; i++) {
            assertThat(CommonOps_DDRM.sumCols(both, null).get(i) * Math.sqrt(m) / n)
                    .isCloseTo(0, within(fourErrors));
            for (int j = 0; j < 2 * m; j++) {
                assertThat(products.get(i, j) * m / n).isCloseTo(i == j ? 1 : 0, within(fourErrors));
            }
        }
    }
}
