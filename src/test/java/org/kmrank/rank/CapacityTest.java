package org.kmrank.rank;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;

class CapacityTest {
    private static final RankSettings DEFAULT = RankSettings.builder().build();
    private static final RankSettings RHYTHMS =
            RankSettings.builder().period(new PeriodBand(20, 28)).build();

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
        assertThatThrownBy(() -> Capacity.check(noise(300, 400), RHYTHMS, 150 << 20))
                .hasMessageContaining("memory");
        assertThatCode(() -> Capacity.check(noise(300, 400), RHYTHMS, 220 << 20))
                .doesNotThrowAnyException();
        assertThatCode(() -> Capacity.check(noise(300, 400), DEFAULT, 64 << 20)).doesNotThrowAnyException();
    }

    @Test
    void aVeryLongSeriesIsRankedButNotForOneRhythm() {
        Experiment series = noise(3, 1001);

        assertThatThrownBy(() -> Capacity.check(series, RHYTHMS)).hasMessageContaining("--period takes 1000 times");
        assertThatCode(() -> Capacity.check(series, DEFAULT)).doesNotThrowAnyException();
    }

    @Test
    void aComparisonIsRefusedInTooSmallAHeap() {
        Series one = noise(24_000, 24).only();
        Experiment two = new Experiment(
                Stream.of("a", "b")
                        .map(name -> Series.screen(name, one.course()))
                        .toList(),
                List.of());

        assertThatCode(() -> Capacity.checkComparison(two, 192 << 20)).doesNotThrowAnyException();
        assertThatThrownBy(() -> Capacity.checkComparison(two, 48 << 20))
                .hasMessageContaining("memory to compare about");
    }
}
