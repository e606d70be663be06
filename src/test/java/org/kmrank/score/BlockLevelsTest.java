package org.kmrank.score;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.Tasks;
import org.kmrank.data.TimeCourse;

class BlockLevelsTest {
    private static final int SUBJECTS = 4;
    private static final int SAMPLES = 5 * SUBJECTS;

    @Test
    void theCourseIsLeftWithOrWithoutMissingCells() {
        Sampling sampling = Sampling.of(IntStream.range(0, SAMPLES)
                .mapToObj(s -> new Sample("", Math.floorDiv(s, SUBJECTS), "", "u" + s % SUBJECTS, List.of()))
                .toList());
        double[] values = IntStream.range(0, 2 * SAMPLES)
                .mapToDouble(cell -> cell == SAMPLES + 1 || cell == SAMPLES + 6
                        ? Double.NaN
                        : Math.sin(sampling.timeIndex(cell % SAMPLES)) + 3 * (cell % SUBJECTS))
                .toArray();

        TimeCourse level = BlockLevels.removed(
                new TimeCourse(List.of("whole", "gaps"), sampling, values), new Design(sampling), Tasks.IN_TURN);

        for (int s = 0; s < SAMPLES; s++) {
            double course = Math.sin(sampling.timeIndex(s));
            assertThat(level.value(0, s) - level.value(0, 0)).isCloseTo(course, within(1e-12));
            if (s != 1 && s != 6) {
                assertThat(level.value(1, s) - level.value(1, 0)).isCloseTo(course, within(1e-6));
            }
        }
    }
}
