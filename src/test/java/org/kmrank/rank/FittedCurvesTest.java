package org.kmrank.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.data.Experiment;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;

class FittedCurvesTest {
    private static final Workers WORKERS = new Workers(2);
    private static final int GROUP = 150;
    private static final List<Shape> SHAPES = List.of(Shape.values());

    private final Random random = new Random(5);

    private enum Shape {
        RHYTHM,
        STEP,
        PULSE,
        NOISE
    }

    /** Genes of unit noise around known curves. */
    private record Made(Series series, double[][] truth) {}

    @ParameterizedTest
    @CsvSource({"24, 1, 0, 0", "24, 1, 0.15, 1.5", "48, 1, 0, 0", "12, 1, 0, 0", "6, 3, 0.1, 0"})
    void bandsCoverTheTruthAndCurvesLieNearIt(int T, int replicates, double missing, double artefact) {
        Sampling sampling = Sampling.of(IntStream.range(0, T * replicates)
                .map(s -> s / replicates)
                .asDoubleStream()
                .toArray());
        Made made =
                make(sampling, 6 * GROUP, gene -> curve(SHAPES.get(Math.min(3, gene / GROUP)), T), missing, artefact);
        FittedCurves curves = fit(made.series);
        for (Shape shape : Shape.values()) {
            int covered = 0;
            int cells = 0;
            double squares = 0;
            double ofMeans = 0;
            for (int gene : made.series.usableRows()) {
                for (int t = 0; t < T && gene / GROUP == SHAPES.indexOf(shape); t++, cells++) {
                    double error = curves.fitted(gene, t) - made.truth[gene][t];
                    covered += Math.abs(error) <= 1.96 * curves.se(gene, t) ? 1 : 0;
                    squares += error * error;
                    ofMeans += 1.0
                            / Math.max(
                                    1,
                                    Arrays.stream(made.series.course().row(gene), t * replicates, (t + 1) * replicates)
                                            .filter(Double::isFinite)
                                            .count());
                }
            }
            // A band holds the doubt about whether a gene is flat, so it covers a flat truth more often than it must.
            assertThat((double) covered / cells)
                    .as("coverage of %s", shape)
                    .isBetween(0.88, shape == Shape.NOISE ? 1 : 0.99);
            // In units of the error of the replicates' mean. A curve that is flat for noise is off only by its level's
            // error.
            assertThat(Math.sqrt(squares / ofMeans))
                    .as("error of %s", shape)
                    .isLessThan(shape == Shape.NOISE ? 1.6 / Math.sqrt(T) : T < 12 ? 1.1 : 0.95);
        }
    }

    @Test
    void aFewGenesDoNotBecomeTheirOwnRegulators() {
        Made made = make(Sampling.even(24), 5, _ -> new double[24], 0, 0);
        FittedCurves curves = fit(made.series);
        for (int gene = 0; gene < 5; gene++) {
            assertThat(Arrays.stream(curves.fitted(gene))
                            .map(value -> value * value)
                            .average()
                            .orElseThrow())
                    .isLessThan(0.25);
        }
    }

    @Test
    void unitsOnlyScaleACurveAndGenesSetAsideHaveNone() {
        Sampling sampling = Sampling.even(6);
        double[] row = {1, 3, Double.NaN, 7, 6, 2};
        double[] values = IntStream.range(0, 18)
                .mapToDouble(i -> i < 6 ? row[i] : i < 12 ? 1e90 * (row[i - 6] + 100) : 4)
                .toArray();
        Series series = Series.screen("", new TimeCourse(List.of("a", "b", "constant"), sampling, values));
        FittedCurves curves = fit(series);
        for (int t = 0; t < 6; t++) {
            assertThat(curves.fitted(1, t) / 1e90 - 100).isCloseTo(curves.fitted(0, t), within(1e-9));
            assertThat(curves.se(1, t) / 1e90).isCloseTo(curves.se(0, t), within(1e-9));
            assertThat(curves.fitted(2, t)).isNaN();
            assertThat(curves.se(2, t)).isNaN();
        }
    }

    private static FittedCurves fit(Series series) {
        Ranking ranking = new Ranker(new CpuBackend(WORKERS), WORKERS, Monitor.NONE)
                .rank(
                        new Experiment(List.of(series), List.of()),
                        RankSettings.builder().partitionings(1).build());
        return ranking.series().getFirst().curves();
    }

    private Made make(Sampling sampling, int genes, IntFunction<double[]> curveOf, double missing, double artefact) {
        int S = sampling.sampleCount();
        double[][] truth = IntStream.range(0, genes).mapToObj(curveOf).toArray(double[][]::new);
        double[] flips = alternation(sampling.timeCount());
        double[] values = new double[genes * S];
        for (int gene = 0; gene < genes; gene++) {
            double loading = artefact * random.nextGaussian();
            for (int s = 0; s < S; s++) {
                int t = sampling.timeIndex(s);
                values[gene * S + s] = random.nextDouble() < missing
                        ? Double.NaN
                        : truth[gene][t] + loading * flips[t] + random.nextGaussian();
            }
        }
        List<String> ids =
                IntStream.range(0, genes).mapToObj(gene -> "g" + gene).toList();
        return new Made(Series.screen("", new TimeCourse(ids, sampling, values)), truth);
    }

    /** With a range of 3 to 6 deviations of the noise, at a place of the gene's own. */
    private double[] curve(Shape shape, int T) {
        double range = random.nextDouble(3, 6) * (random.nextBoolean() ? 1 : -1);
        double place = random.nextDouble(0.2, 0.8);
        DoubleUnaryOperator course =
                switch (shape) {
                    case RHYTHM -> u -> Math.sin(2 * Math.PI * (1.5 * u + 2 * place)) / 2;
                    case STEP -> u -> u > place ? 1 : 0;
                    case PULSE -> u -> Math.exp(-Math.pow((u - place) / 0.15, 2));
                    case NOISE -> _ -> 0;
                };
        return IntStream.range(0, T)
                .mapToDouble(t -> range * course.applyAsDouble(t / (T - 1.0)))
                .toArray();
    }

    private static double[] alternation(int T) {
        return IntStream.range(0, T).mapToDouble(t -> t % 2 == 0 ? 1 : -1).toArray();
    }
}
