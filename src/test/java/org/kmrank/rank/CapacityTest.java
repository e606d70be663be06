package org.kmrank.rank;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.model.Method;

class CapacityTest {
    private static final RankSettings DEFAULT = RankSettings.builder().build();

    private static Experiment noise(int genes, int times) {
        return Rankings.experiment(Rankings.course(genes, Sampling.even(times), 1, (_, _) -> 0));
    }

    @Test
    void saysWhatWouldFitInTooSmallAHeap() {
        Experiment genome = noise(24_000, 48);

        assertThatCode(() -> Capacity.check(genome, DEFAULT, 192 << 20)).doesNotThrowAnyException();
        assertThatThrownBy(() -> Capacity.check(genome, DEFAULT, 48 << 20))
                .isInstanceOf(InputException.class)
                .hasMessageMatching(".*about \\d{4} genes of 48 samples, not 24000.*-Xmx\\d+g.*");
    }

    @Test
    void countsTheKernelsOfALongSeries() {
        assertThatThrownBy(() -> Capacity.check(noise(3000, 200), DEFAULT, 72 << 20))
                .hasMessageContaining("memory");
        assertThatThrownBy(() -> Capacity.check(noise(300, 400), DEFAULT, 150 << 20))
                .hasMessageContaining("memory");
        assertThatCode(() -> Capacity.check(noise(300, 400), DEFAULT, 220 << 20))
                .doesNotThrowAnyException();
    }

    @Test
    void veryLongSeriesAreLeftToThePapersMethod() {
        Experiment series = noise(3, 1001);

        assertThatThrownBy(() -> Capacity.check(series, DEFAULT)).hasMessageContaining("--method paper");
        assertThatCode(() -> Capacity.check(
                        series, RankSettings.builder().method(Method.PAPER).build()))
                .doesNotThrowAnyException();
    }
}
