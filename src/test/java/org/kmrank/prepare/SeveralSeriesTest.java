package org.kmrank.prepare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Sample;
import org.kmrank.data.Series;
import org.kmrank.data.Transform;

/** Series a has the columns 0 to 7 and series b has 8 to 15, each four times by two. */
class SeveralSeriesTest {
    private final Random random = new Random(1);

    private static Experiment prepare(Tables.Cell cell) {
        return Tables.prepare(
                300, 16, s -> Tables.column("s" + s, s % 8 >> 1, s < 8 ? "a" : "b"), cell, Transform.AUTO);
    }

    private double log(int gene) {
        return random.nextGaussian(6 + gene / 50.0, 0.2);
    }

    private double count(int gene) {
        return Math.rint(Math.pow(2, log(gene)));
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 60})
    void depthIsNoDifferenceOfLevel(int depth) {
        Experiment experiment = prepare((gene, s) -> count(gene) * (s < 8 ? 1 : depth));
        Series a = experiment.series().getFirst();
        Series b = experiment.series().getLast();
        assertThat(Arrays.stream(a.course().values()).average().orElseThrow())
                .isCloseTo(Arrays.stream(b.course().values()).average().orElseThrow(), within(0.02));
        assertThat(b.librarySizes()[0] / a.librarySizes()[0]).isCloseTo(depth, within(0.05 * depth));
        assertThat(Math.IEEEremainder(b.libraries().countOf(b.course().value(9, 3), 3), depth))
                .isCloseTo(0, within(1e-6));
    }

    @Test
    void otherPlatformsAreTransformedApartAndNeverJoined() {
        Experiment mixed = prepare((gene, s) -> s < 8 ? count(gene) : log(gene));
        assertThat(mixed.series()).extracting(Series::transform).containsExactly(Transform.COUNTS, Transform.NONE);
        assertThatThrownBy(() -> mixed.joined(mixed.series())).hasMessageContaining("different scales");
        assertThat(prepare((gene, s) -> s < 8 ? random.nextGaussian() : log(gene))
                        .isOnOneScale())
                .isFalse();
    }

    @Test
    void aQuietSeriesOfRatiosIsLoggedLikeItsLivelyPartner() {
        Experiment ratios = prepare((_, s) -> Math.exp(random.nextGaussian(0, s < 8 ? 0.05 : 0.6)));
        assertThat(ratios.isOnOneScale()).isTrue();
        assertThat(ratios.series()).extracting(Series::transform).containsOnly(Transform.LOG2);
    }

    @Test
    void aGeneThatOneGroupExpressesIsTestedInTheJoinedSeries() {
        Experiment experiment = prepare((gene, s) -> switch (gene) {
            case 0 -> s >= 14 ? 13 : 0;
            case 1 -> s == 14 ? 500 : 0;
            default -> count(gene);
        });
        assertThat(experiment.series().getFirst().statuses().getFirst()).isEqualTo(GeneStatus.TOO_FEW_READS);
        assertThat(experiment.joined(experiment.series()).statuses())
                .startsWith(GeneStatus.OK, GeneStatus.TOO_FEW_READS);
    }

    @Test
    void aSharedBaselineIsJoinedOnceWhateverTheOrderOfTheSeries() {
        Experiment experiment = Tables.prepare(
                50,
                7,
                s -> s == 0 ? Tables.column("base", 0, "a", "b") : Tables.column("s" + s, 1 + s % 3, s < 4 ? "a" : "b"),
                (gene, _) -> count(gene),
                Transform.AUTO);
        Series joined = experiment.joined(experiment.series());
        assertThat(joined.course().sampling().samples())
                .extracting(Sample::series)
                .startsWith("")
                .containsExactlyInAnyOrder("", "a", "a", "a", "b", "b", "b");
        assertThat(experiment.joined(experiment.series().reversed()).course().values())
                .isEqualTo(joined.course().values());
        assertThat(joined.librarySizes()[0])
                .isEqualTo(experiment.series().getLast().librarySizes()[0]);
    }
}
