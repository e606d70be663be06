package org.kmrank.engine.cpu.pairs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.kmrank.engine.cpu.pairs.CpuPairScanner.PANEL;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.kmrank.data.Tasks;
import org.kmrank.engine.HardPairs;
import org.kmrank.engine.PairProblem;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner.Hit;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.engine.pairs.Margins;
import org.kmrank.engine.pairs.TargetGroup;
import org.kmrank.engine.pairs.Targets;
import org.kmrank.engine.pairs.UnitGene;

class ScreenTest {
    @BeforeAll
    static void needsVectors() {
        assumeTrue(CpuPairScanner.HAS_VECTORS, "Nothing is screened without vectors.");
    }

    @Test
    void roughLogsLeaveHalfOfTheirMarginToRounding() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 200; round++) {
            float[] values =
                    Screen.rounded(random.doubles(PANEL, -87, 87).map(Math::exp).toArray());
            float[] logs = values.clone();

            VectorPairKernels.roughLogs(logs);

            for (int lane = 0; lane < PANEL; lane++) {
                assertThat((double) logs[lane]).isCloseTo(Math.log(values[lane]), within(Margins.LOG_ERROR / 2));
            }
        }
    }

    /** With the floor at each pair's own statistic, it must survive. A little above that, most must not, even if closely linked. */
    @ParameterizedTest
    @EnumSource
    void everyPairSurvivesItsOwnStatisticAndLittleMore(HardPairs kind) {
        PairProblem problem = kind.draw(150, true, new Random(3));
        PairScan scan = problem.scan();
        List<Hit> hits = problem.scan(new CpuBackend(new Workers(1)), Double.NEGATIVE_INFINITY);
        List<TargetGroup> groups = Targets.of(scan, Tasks.IN_TURN).groups(75, PANEL);

        assertThat(hits).hasSizeGreaterThan(300).noneMatch(hit -> isDropped(problem, groups, hit, hit.statistic()));
        if (kind == HardPairs.PLAIN || kind == HardPairs.OFF_ZERO) {
            assertThat(hits.stream().filter(hit -> !isDropped(problem, groups, hit, hit.statistic() + 1)))
                    .hasSizeLessThan(hits.size() / 20);
        }
    }

    private static boolean isDropped(PairProblem problem, List<TargetGroup> groups, Hit pair, double floor) {
        PairScan scan = problem.scan();
        TargetGroup group = groups.get(Arrays.binarySearch(groups.getFirst().rows(), pair.target()) >= 0 ? 0 : 1);
        int place = Arrays.stream(group.rows()).boxed().toList().indexOf(pair.target());
        UnitGene source = UnitGene.of(problem.sources(), pair.source(), scan.sampleCount(), group.lacking());
        Screen screen = group.areAlike()
                ? new AlikeScreen(source, group, scan, new Margins(scan), floor)
                : new MixedScreen(source, group, scan, new Margins(scan), floor);
        long lanes = screen.dropped(place / PANEL * PANEL * scan.sampleCount(), new Screen.Scratch(scan.sampleCount()));
        return (lanes >>> (place % PANEL) & 1) == 1;
    }
}
