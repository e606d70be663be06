package org.kmrank.engine.pairs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.kmrank.data.Sampling;
import org.kmrank.data.Tasks;
import org.kmrank.engine.PairProblem;
import org.kmrank.engine.PairScanner.Hit;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;

class TargetsTest {
    /** Each of four targets in turn lacks nothing, the first sample, two in the middle, or all but four. */
    private static final int[][] LACKS = {{}, {0}, {3, 4}, {1, 2, 5, 7, 8}};

    private static PairProblem problem() {
        Sampling sampling = Sampling.of(0, 1, 1, 3, 4, 8, 9, 9, 12);
        PairProblem problem = PairProblem.draw(19, 1000, sampling, 0.02, 2, new Random(8));
        for (int target = 0; target < problem.scan().targetCount(); target++) {
            for (int sample : LACKS[target % LACKS.length]) {
                problem.scan().targets()[target * sampling.sampleCount() + sample] = Double.NaN;
            }
        }
        return problem;
    }

    @Test
    void targetsThatLackTheSameSamplesShareAGroupAndKeepTheirStatistics() {
        PairProblem problem = problem();
        List<Hit> expected = problem.denseHits();

        assertThat(Targets.of(problem.scan(), Tasks.IN_TURN).groups(192, 8))
                .map(group -> group.areAlike() ? group.lacking().toString() : "mixed")
                .containsExactlyInAnyOrder("{}", "{0}", "{3, 4}", "{1, 2, 5, 7, 8}", "mixed");
        List<Hit> alone = problem.scan(new CpuBackend(new Workers(1)), Double.NEGATIVE_INFINITY);
        PairProblem.assertSameHits(alone, expected, 1e-8);
        assertThat(problem.scan(new CpuBackend(new Workers(3)), 2))
                .isNotEmpty()
                .isEqualTo(alone.stream().filter(hit -> hit.statistic() >= 2).toList());
    }
}
