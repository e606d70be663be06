package org.kmrank.engine.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.api.Analyser;
import org.kmrank.connect.ConnectSettings;
import org.kmrank.data.Experiment;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.DisagreementException;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.Problem;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workspace;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.rank.RankSettings;

class RefereeTest {
    private static final Backend CPU = new CpuBackend(new Workers(1));

    private final Referee referee = new Referee(CPU);

    /** A sound card, which rounds otherwise: here, each value as it is loaded. */
    private static final class Rounding implements Backend {
        private static double[] moved(double[] values) {
            Random random = new Random(5);
            return Arrays.stream(values)
                    .map(value -> value + random.nextInt(-2, 3) * Math.ulp(value))
                    .toArray();
        }

        @Override
        public String description() {
            return "rounding";
        }

        @Override
        public int fullBatch() {
            return 4;
        }

        @Override
        public Workspace load(TimeCourse course) {
            return CPU.load(course.withValues(moved(course.values())));
        }

        @Override
        public GeneScorer load(ScoreTable table) {
            return CPU.load(new ScoreTable(table.width(), moved(table.values())));
        }

        @Override
        public PairScanner load(PairScan scan) {
            return CPU.load(new PairScan(scan.gaps(), moved(scan.targets()), scan.drifts()));
        }

        @Override
        public void close() {}
    }

    /** Long fits on uneven times, of genes with missing cells and ever less noise. */
    @ParameterizedTest
    @ValueSource(doubles = {1, 1e-3, 1e-6, 0})
    void roundingRaisesNoAlarm(double noise) {
        Random random = new Random(3);
        Sampling sampling = Problem.sampling(12, 3, 2, random);
        TimeCourse noisy = Problem.draw(80, 2, sampling, 0.03, random).course();
        double[] values = noisy.values().clone();
        int width = sampling.sampleCount();
        Arrays.setAll(
                values,
                cell -> noise * values[cell] + Math.sin(Math.floorDiv(cell, width)) * sampling.timeIndex(cell % width));
        Experiment experiment = new Experiment(List.of(Series.screen("", noisy.withValues(values))), List.of());
        Analyser analyser = Analyser.builder()
                .backend(_ -> new CheckedBackend(new Rounding(), CPU))
                .build();
        RankSettings settings = RankSettings.builder()
                .partitionings(1)
                .restarts(1)
                .tolerance(1e-9)
                .maxIterations(300)
                .build();

        assertThat(analyser.rank(experiment, settings).best()).hasSize(80);
        if (noise > 1e-4) {
            assertThat(analyser.connectAll(experiment, experiment.genes(), 5, ConnectSettings.DEFAULT)
                            .edges())
                    .hasSize(5);
        }
    }

    @Test
    void onlyWhatMagnifiesRoundingGetsMoreRoom() {
        double[] values = {1 + 1e-12, 1};
        Function<Referee.Jolt, double[]> work = jolt -> {
            double[] x = jolt.of(values);
            return new double[] {Math.log(Math.abs(x[0] - x[1])), x[0] + x[1]};
        };
        double[] right = work.apply(x -> x);

        referee.confirm("it", new double[] {right[0] + 1e-3, right[1]}, work);
        assertThatThrownBy(() -> referee.confirm("it", new double[] {right[0] + 1e-3, right[1] + 1e-5}, work))
                .isInstanceOf(DisagreementException.class);
        assertThatThrownBy(() -> referee.confirm("it", new double[] {Double.NaN, right[1]}, work))
                .hasMessageContaining("it has NaN where the processor has -27.6");
    }

    @Test
    void theFirstCallsAndTheLargeAreCheckedAndFewOfTheSmall() {
        assertThat(IntStream.range(0, 2000)
                        .filter(_ -> referee.isDue(1, "small"))
                        .boxed())
                .startsWith(0, 1, 2)
                .hasSize(13);
        assertThat(IntStream.range(0, 10).boxed()).allMatch(_ -> referee.isDue(500, "large"));
    }
}
