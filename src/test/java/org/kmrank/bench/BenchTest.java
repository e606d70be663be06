package org.kmrank.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.TimeGrid;
import org.kmrank.engine.Backend;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.Innovation;
import org.kmrank.engine.JointGaussian;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.PairScanner.Hit;
import org.kmrank.engine.Partition;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workspace;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.engine.cpu.FmaChains;
import org.kmrank.model.Fit;

/** The clock here is the back end's own count of its work, so no test depends on real time. */
class BenchTest {
    private static final Shape SHAPE = new Shape(150, 12, 3, 0.05);
    private static final Workers ONE = new Workers(1);

    /** The CPU back end as a card that takes 1 ms for each 16 fits or part thereof and 1 us a pair, and may err. */
    static final class Card implements Backend {
        private final Backend cpu = new CpuBackend(ONE);
        UnaryOperator<TimeCourse> onLoad = course -> course;
        UnaryOperator<FitSettings> onSettings = settings -> settings;
        BiFunction<List<FitJob>, Fit, Fit> onFit = (_, fit) -> fit;
        UnaryOperator<List<Hit>> onHits = hits -> hits;
        long nanoseconds;
        int readings;

        List<Throughput> bench(Shape shape, double seconds) {
            BenchSettings settings = new BenchSettings(List.of(shape), Set.of(Work.values()), 3, seconds, 1);
            return new Bench(settings, Monitor.NONE, () -> {
                        readings++;
                        return nanoseconds;
                    })
                    .run(List.of(new Target(this, ONE, OptionalDouble.of(1e12))));
        }

        @Override
        public String description() {
            return "a mock card";
        }

        @Override
        public GeneScorer load(ScoreTable table) {
            return cpu.load(table);
        }

        @Override
        public int fullBatch() {
            return 1000;
        }

        @Override
        public Workspace load(TimeCourse course) {
            Workspace workspace = cpu.load(onLoad.apply(course));
            return new Workspace() {
                @Override
                public List<double[]> hankelValues(List<Partition> partitions, int lag) {
                    throw new UnsupportedOperationException();
                }

                @Override
                public List<Fit> fit(List<FitJob> jobs, FitSettings settings) {
                    nanoseconds += 1_000_000L * Math.ceilDiv(jobs.size(), 16);
                    return workspace.fit(jobs, onSettings.apply(settings)).stream()
                            .map(fit -> onFit.apply(jobs, fit))
                            .toList();
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public PairScanner load(PairScan scan) {
            PairScanner scanner = cpu.load(scan);
            return new PairScanner() {
                @Override
                public List<Hit> scan(double[] sources, double floor) {
                    nanoseconds += 1000L * sources.length / scan.sampleCount() * scan.targetCount();
                    return onHits.apply(new ArrayList<>(scanner.scan(sources, floor)));
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public void close() {}
    }

    @Test
    void ratesAreCountsOverTheClockOfBatchesThatFillTheDevice() {
        List<Throughput> rows = new Card().bench(SHAPE, 0.0005);

        assertThat(rows).extracting(Throughput::work).containsExactly(Work.EM, Work.PAIRS);
        Throughput em = rows.getFirst();
        assertThat(em.batch()).isEqualTo(32);
        assertThat(em.fitsPerSecond()).isCloseTo(16_000, within(1e-6));
        assertThat(em.iterationsPerSecond()).isCloseTo(640_000, within(1e-6));
        double flops = 640_000.0 * 4 * 150 * 3 * 12;
        assertThat(em.gflops()).isCloseTo(flops / 1e9, within(1e-9));
        assertThat(em.shareOfPeak()).isCloseTo(flops / 1e12, within(1e-9));
        assertThat(em.peak().isRated()).isTrue();
        assertThat(em.pairsPerSecond()).isNaN();
        assertThat(rows.getLast().pairsPerSecond()).isCloseTo(1e6, within(1e-3));
        assertThat(rows).allSatisfy(row -> assertThat(row.rates()).hasSize(3));
    }

    @Test
    void theFigureIsTheMedianAndTheSpreadItsEnds() {
        Throughput row = new Throughput(
                "", 1, Work.PAIRS, SHAPE, 1, new double[] {9, 1, 4, 2}, 1e9, new Throughput.Peak(12e9, false), 0);

        assertThat(List.of(row.gflops(), row.lowestGflops(), row.highestGflops(), row.shareOfPeak()))
                .containsExactly(3.0, 1.0, 9.0, 0.25);
    }

    private static Fit claiming(Fit fit, double logLikelihood) {
        return new Fit(fit.model(), fit.states(), null, logLikelihood, fit.trace(), fit.stop());
    }

    private static Arguments fault(String symptom, Consumer<Card> cause) {
        return Arguments.of(symptom, cause);
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                fault("a small fit", card -> card.onFit = (_, fit) -> claiming(fit, Double.NaN)),
                fault("a small fit", card -> card.onFit = (_, fit) -> claiming(fit, fit.logLikelihood() * 1.00001)),
                // Only the last gene is misread, which no small cut would show.
                fault(
                        "a whole fit",
                        card -> card.onLoad = course -> {
                            double[] values = course.values().clone();
                            Arrays.fill(values, values.length - 6, values.length, 2);
                            return course.withValues(values);
                        }),
                fault(
                        "did not climb",
                        card -> card.onSettings = settings -> new FitSettings(
                                0, Math.min(20, settings.maxIterations()), settings.innovation(), false)),
                fault("a scan gave", card -> card.onHits = hits -> hits.subList(1, hits.size())),
                fault("other pairs", card -> card.onHits = List::reversed),
                fault(
                        "a pair's statistic",
                        card -> card.onHits = hits -> {
                            Hit last = hits.removeLast();
                            hits.add(new Hit(last.source(), last.target(), last.statistic() + 1e-3));
                            return hits;
                        }));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aWrongBackEndIsRefusedBeforeTheClockIsRead(String symptom, Consumer<Card> cause) {
        Card card = new Card();
        cause.accept(card);

        assertThatThrownBy(() -> card.bench(SHAPE, 0.001))
                .isInstanceOf(WrongAnswerException.class)
                .hasMessageContainingAll("a mock card", symptom);
        assertThat(card.readings).isZero();
    }

    @Test
    void aBackEndThatGoesWrongOnlyInBatchesIsRefusedToo() {
        Card card = new Card();
        card.onFit = (jobs, fit) -> jobs.size() > 4 ? claiming(fit, fit.logLikelihood() + 1) : fit;

        assertThatThrownBy(() -> card.bench(SHAPE, 0.001)).isInstanceOf(WrongAnswerException.class);
    }

    @ParameterizedTest
    @CsvSource({"2,4,1,0", "2,4,1,0.5", "5,5,4,0.5", "3,300,2,0.1", "400,4,3,0.5", "40,30,25,0.2", "60,8,7,0.5"})
    void aRightBackEndPassesAtTheEdgesOfWhatIsAllowed(int genes, int times, int dimension, double missing) {
        assertThat(new Card().bench(new Shape(genes, times, dimension, missing), 0))
                .hasSize(2);
    }

    @Test
    void thePlainFilterGivesTheLikelihoodOfTheJointGaussian() {
        TimeCourse course = new Shape(9, 7, 3, 0.2).course(5);
        Fit fit;
        try (Workspace workspace = new CpuBackend(ONE).load(course)) {
            fit = workspace
                    .fit(
                            List.of(FitJob.seeded(Partition.first(9), 3, 1, TimeGrid.of(course.sampling()))),
                            new FitSettings(0, 2, Innovation.WOODBURY, false))
                    .getFirst();
        }

        assertThat(PlainFilter.logLikelihood(course, fit.model()))
                .isCloseTo(new JointGaussian(course, fit.model()).logLikelihood(), within(1e-9));
    }

    @Test
    void aCourseHasItsShareOfMissingCells() {
        double[] values = new Shape(1000, 40, 2, 0.1).course(1).values();

        assertThat(Arrays.stream(values).filter(Double::isNaN).count()).isBetween(3800L, 4200L);
    }

    @Test
    void chainsThatSkipStepsAreNoPeak() {
        FmaChains lazy = new FmaChains() {
            @Override
            public int chains() {
                return 3;
            }

            @Override
            public void advance(double[] values) {
                for (int step = 1; step < STEPS; step++) {
                    Arrays.setAll(values, chain -> Math.fma(values[chain], values[chain], values[chain]));
                }
            }
        };
        Target cpu = new Target(new CpuBackend(ONE), ONE, OptionalDouble.empty());

        assertThatThrownBy(() -> new FmaLoad(lazy).check(cpu)).isInstanceOf(WrongAnswerException.class);
    }
}
