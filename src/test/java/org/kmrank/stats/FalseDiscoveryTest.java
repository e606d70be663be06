package org.kmrank.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kmrank.engine.Closeness.assertClose;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class FalseDiscoveryTest {
    @Test
    void qIsBenjaminiHochbergAmongThoseTested() {
        double[] q = FalseDiscovery.q(new double[] {0.04, Double.NaN, 0.01, 0.03, 0.5});

        assertThat(q[1]).isNaN();
        assertClose("q", new double[] {q[0], q[2], q[3], q[4]}, new double[] {0.16 / 3, 0.04, 0.16 / 3, 0.5}, 1e-12);
    }

    @Test
    void testsThatAreNotGivenCountAsOne() {
        double[] all = FalseDiscovery.q(new double[] {0.04, 0.01, 0.7, 1, 1, 1});

        assertThat(FalseDiscovery.q(new double[] {0.04, 0.01, 0.7}, 6)).isEqualTo(Arrays.copyOf(all, 3));
    }
}
