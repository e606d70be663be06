package org.kmrank.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class EmpiricalNullTest {
    private static final double[] EXPONENTIAL = DoubleStream.generate(new Random(13)::nextExponential)
            .limit(100_000)
            .toArray();

    @Test
    void pIsTheShareOfTheDrawsWithTiesAndTheDataItself() {
        double[] p = new EmpiricalNull(2, Double.NaN, 9, 0)
                .add(1, 2 - 1e-12, Double.NaN, 3)
                .p();

        assertThat(p[1]).isNaN();
        assertThat(new double[] {p[0], p[2], p[3]}).containsExactly(0.75, 0.25, 1);
    }

    @Test
    void theTailCarriesPBeyondTheDraws() {
        EmpiricalNull drawn = new EmpiricalNull(2, 9, 16).add(EXPONENTIAL);

        assertThat(Math.log(drawn.p()[0])).isCloseTo(-2, within(0.03));
        assertThat(Math.log(drawn.p()[1])).isCloseTo(-9, within(0.5));
        assertThat(Math.log(drawn.p()[2])).isCloseTo(-16, within(1.2));
        assertThat(Math.log(drawn.p(2)[2])).isCloseTo(-9.1 - 6.9 / 2, within(0.5));
    }

    @Test
    void drawsBelowTheFloorNeedOnlyBeCounted() {
        EmpiricalNull counted = new EmpiricalNull(4, 16);
        for (double draw : EXPONENTIAL) {
            if (draw < counted.floor()) {
                counted.addBelowFloor(1);
            } else {
                counted.add(draw);
            }
        }

        assertThat(counted.floor()).isGreaterThan(3);
        assertThat(counted.p())
                .isEqualTo(new EmpiricalNull(4, 16).add(EXPONENTIAL).p());
    }
}
