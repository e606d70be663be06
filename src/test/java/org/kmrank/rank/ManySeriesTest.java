package org.kmrank.rank;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;

class ManySeriesTest {
    @Test
    void seriesSideBySideAreRankedAsEachIsAlone() {
        List<Sampling> samplings = List.of(Sampling.even(9), Sampling.of(0, 0, 1, 1, 3, 3, 4, 4), Sampling.even(7));
        TimeCourse[] courses = IntStream.range(0, 7)
                .mapToObj(i -> Rankings.course(
                        60, samplings.get(i % 3), i, (gene, time) -> gene < 20 ? 3 * Math.sin(time / 2 + i) : 0))
                .toArray(TimeCourse[]::new);

        List<SeriesRanking> together = Rankings.ranker(4)
                .rank(Rankings.experiment(courses), RankSettings.builder().build())
                .series();

        for (int i = 0; i < courses.length; i++) {
            SeriesRanking alone = Rankings.rank(courses[i]).series().getFirst();
            assertThat(together.get(i).genes()).isEqualTo(alone.genes());
            assertThat(together.get(i).modes()).isEqualTo(alone.modes());
            assertThat(together.get(i).regulators())
                    .usingRecursiveComparison()
                    .withComparatorForType(Double::compare, Double.class)
                    .isEqualTo(alone.regulators());
        }
    }
}
