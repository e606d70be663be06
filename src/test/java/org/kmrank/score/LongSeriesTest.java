package org.kmrank.score;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.kmrank.engine.Closeness.assertClose;
import static org.kmrank.score.MadeUp.BACKEND;
import static org.kmrank.score.MadeUp.WORKERS;
import static org.kmrank.score.MadeUp.samples;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.data.Experiment;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.Transform;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneScorer.Curves;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.ScoreTable;
import org.kmrank.stats.FalseDiscovery;

class LongSeriesTest {
    private static final int GENES = 12;
    private static final int TIMES = 14;

    /** Uneven times, batches, weights, missing cells and a short response, against the matrices of a back end. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void filtersGiveWhatMatricesDo(int replicates) {
        List<Sample> samples = IntStream.range(0, TIMES * replicates)
                .map(s -> s / replicates * 100 + s % 3)
                .mapToObj(code -> new Sample(
                        "s" + code,
                        Math.floorDiv(code, 100) + Math.floorDiv(code, 500),
                        "",
                        "",
                        List.of("b" + code % 100 % 2)))
                .toList();
        Design design = new Design(Sampling.of(samples));
        int S = design.size();
        Random random = new Random(1);
        double[] weights = random.doubles(S, 0.3, 1).toArray();
        double[] values = new double[GENES * S];
        Arrays.setAll(
                values,
                cell -> random.nextDouble() < cell / S % 3 * 0.15
                        ? Double.NaN
                        : random.nextGaussian()
                                + cell / S % 4 * Math.sin(samples.get(cell % S).time()));
        CourseModel solved = new LongSeries(design, weights, new int[] {5}).ofCurves(3);
        TimeKernels time = new TimeKernels(design.sampling());
        DMatrixRMaj pulse = new DMatrixRMaj(TIMES, TIMES);
        pulse.set(5, 5, 1);
        Geometry geometry = new Geometry(design, weights, Question.ofTime(design), false, WORKERS);
        List<DMatrixRMaj> shapes = Design.join(time.all(design.hasReplicates()), List.of(pulse));
        CourseModel dense = geometry.model(
                geometry.kernels(shapes.stream().map(Shape::signal).toList()), 3);
        int[] rows = IntStream.range(0, GENES).toArray();
        int levels = Geometry.levels(design).length;

        try (GeneScorer matrices = BACKEND.load(new ScoreTable(S, values));
                GeneScorer filters =
                        new HostScorer(row -> Arrays.copyOfRange(values, row * S, (row + 1) * S), WORKERS)) {
            for (int kernel = 0; kernel < shapes.size(); kernel++) {
                // At the lowest level, the directions that matrices leave out of a smooth kernel hardly count.
                int only = 1 + kernel * levels;
                double[] mixture = new double[dense.signalComponents().length];
                Arrays.setAll(mixture, c -> c == only ? 1 : 1e-200);
                Curves expected = matrices.curves(new GeneSet(dense, rows), mixture);
                Curves actual = filters.curves(new GeneSet(solved, rows), mixture);
                double tolerance = kernel == 2 || kernel == 3 ? 0.01 : 1e-6;

                assertThat(actual.evidence().freedom())
                        .isEqualTo(expected.evidence().freedom());
                assertThat(actual.evidence().logOdds())
                        .containsExactly(expected.evidence().logOdds(), within(5 * tolerance));
                assertClose(
                        "noise", actual.evidence().noise(), expected.evidence().noise(), tolerance);
                assertClose("curves", actual.means().data, expected.means().data, tolerance);
                assertClose("variances", actual.variances().data, expected.variances().data, tolerance);
                assertClose("covariances", actual.covariances().data, expected.covariances().data, tolerance);
            }
        }
    }

    @Test
    void aFastRhythmIsCalledAndNoiseThatGenesShareIsNot() {
        MadeUp.Signal fast = (gene, sample) -> gene < 10 ? 2 * Math.cos(sample.time() * 2 * Math.PI / 3.5 + gene) : 0;
        Experiment experiment = MadeUp.experiment(240, 1, fast, List.of(samples("", 210, 1)));
        Measurements genes = new Measurements(experiment.only().usable(), Transform.NONE, BACKEND, WORKERS);

        double[] q = FalseDiscovery.q(new Significance(BACKEND, WORKERS).p(genes, new LongSeries(genes)));

        assertThat(Arrays.stream(q, 0, 10).filter(value -> value < 0.05).count())
                .isGreaterThanOrEqualTo(9);
        assertThat(Arrays.stream(q, 10, 240).filter(value -> value < 0.05).count())
                .isLessThanOrEqualTo(2);
    }
}
