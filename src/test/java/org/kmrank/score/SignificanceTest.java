package org.kmrank.score;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.kmrank.score.MadeUp.BACKEND;
import static org.kmrank.score.MadeUp.WORKERS;
import static org.kmrank.score.MadeUp.calls;
import static org.kmrank.score.MadeUp.normal;
import static org.kmrank.score.MadeUp.samples;
import static org.kmrank.score.MadeUp.shareBelow5Percent;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.hipparchus.distribution.continuous.FDistribution;
import org.junit.jupiter.api.Test;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.Transform;
import org.kmrank.engine.Closeness;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneSet;

/** The test of time, where genes share noise. One set's share of small p swings widely, so many are averaged. */
class SignificanceTest {
    private record Trouble(String name, List<Sample> samples, MadeUp.Signal signal) {}

    private static final List<Trouble> TROUBLES = List.of(
            new Trouble("none", samples("", 12, 1), MadeUp.NONE),
            new Trouble("replicates", samples("", 5, 2), MadeUp.NONE),
            new Trouble("three times", samples("", 3, 3), MadeUp.NONE),
            new Trouble(
                    "uneven times",
                    samples("", 8, 1).stream()
                            .map(sample -> sample.withTime(Math.pow(2, sample.time())))
                            .toList(),
                    MadeUp.NONE),
            new Trouble(
                    "missing cells", samples("", 10, 1), (gene, sample) -> normal(gene, sample) > 0.8 ? Double.NaN : 0),
            new Trouble(
                    "heavy tails",
                    samples("", 10, 1),
                    (gene, sample) -> normal(gene, sample) * Math.exp(0.7 * normal(sample, gene))),
            new Trouble(
                    "one noisy time",
                    samples("", 5, 3),
                    (gene, sample) -> sample.time() == 1 ? 2.5 * normal(gene, sample) : 0),
            new Trouble(
                    "donors",
                    MadeUp.ofSubjects(samples("", 6, 3), "d", 3).subList(1, 17),
                    (gene, sample) -> 3 * normal(gene, sample.subject())));

    private static double[] p(Experiment experiment) {
        Measurements genes = new Measurements(experiment.only().usable(), Transform.NONE, BACKEND, WORKERS);
        Design design = genes.design();
        Geometry geometry = new Geometry(genes, Question.ofTime(design), WORKERS);
        List<Shape> shapes = new TimeKernels(design.sampling())
                .all(design.hasReplicates()).stream().map(Shape::signal).toList();
        return new Significance(BACKEND, WORKERS).p(genes, geometry, geometry.kernels(shapes));
    }

    @Test
    void whereTimeMeansNothingPIsUniformAndCallsAreRare() {
        int sets = 25;
        double overall = 0;
        int withCalls = 0;
        for (Trouble trouble : TROUBLES) {
            List<double[]> p = IntStream.range(0, sets)
                    .mapToObj(set -> p(MadeUp.experiment(
                            400, 100L * TROUBLES.indexOf(trouble) + set, trouble.signal, List.of(trouble.samples))))
                    .toList();
            double share =
                    p.stream().mapToDouble(MadeUp::shareBelow5Percent).average().orElseThrow();
            assertThat(share).as(trouble.name).isBetween(0.015, 0.09);
            overall += share / TROUBLES.size();
            withCalls += (int) p.stream().filter(ofSet -> calls(ofSet) > 0).count();
        }

        assertThat(overall).isBetween(0.03, 0.06);
        assertThat(withCalls).isLessThanOrEqualTo(sets * TROUBLES.size() / 10);
    }

    @Test
    void nullGenesAmongRespondersStayNullAndRespondersAreCalled() {
        MadeUp.Signal signal = (gene, sample) -> gene < 400 ? 2.5 * Math.cos(sample.time() / 2 + gene) : 0;
        List<double[]> p = IntStream.range(0, 12)
                .mapToObj(set -> p(MadeUp.experiment(1000, set, signal, List.of(samples("", 16, 1)))))
                .toList();

        assertThat(shareBelow5Percent(p.stream()
                        .flatMapToDouble(of -> Arrays.stream(of, 400, 1000))
                        .toArray()))
                .isLessThan(0.07);
        assertThat(p).allMatch(of -> calls(of) > 300);
    }

    @Test
    void theDrawsReachFarIntoTheTailOfAnFTest() {
        // Under the one kernel of any course, the Bayes factor of a balanced design rises with F.
        Experiment experiment = MadeUp.experiment(
                60, 1, (gene, sample) -> gene / 8.0 * normal(gene, sample.time()), List.of(samples("", 4, 4)));
        TimeCourse course = experiment.only().usable();
        Measurements genes = new Measurements(course, Transform.NONE, BACKEND, WORKERS);
        Geometry geometry = new Geometry(genes, Question.ofTime(genes.design()), WORKERS);
        CourseModel model =
                geometry.model(geometry.kernels(List.of(Shape.signal(new TimeKernels(course.sampling()).any()))), 0);
        double[] weights = MixtureWeights.even(model.signalComponents(), 1, 1);
        // One seed's draws are good to 5% near the calls and 15% far out, so several show a bias the better.
        List<NullTail> tails = IntStream.range(0, 16)
                .mapToObj(seed -> NullDraws.tails(model, List.of(weights), BACKEND, WORKERS, seed)
                        .getFirst())
                .toList();

        double least = 1;
        try (GeneScorer scorer = BACKEND.load(genes.table(course))) {
            double[] logFactors = scorer.evidence(List.of(new GeneSet(model, genes.rows())), weights)
                    .getFirst()
                    .logOdds();
            for (int gene = 0; gene < 60; gene++) {
                double[] x = course.row(gene);
                double within = IntStream.range(0, 4)
                        .mapToDouble(t -> squares(Arrays.copyOfRange(x, 4 * t, 4 * t + 4)))
                        .sum();
                double exact =
                        new FDistribution(12, 3).cumulativeProbability(within / 12 / ((squares(x) - within) / 3));
                double logFactor = logFactors[gene];
                assertThat(tails.stream()
                                .mapToDouble(tail -> Math.exp(tail.logP(logFactor)))
                                .average()
                                .orElseThrow())
                        .isCloseTo(exact, withinPercentage(exact > 1e-4 ? 5 : 15));
                least = Math.min(least, exact);
            }
        }
        assertThat(least).isLessThan(1e-11);
    }

    private static double squares(double[] x) {
        double mean = Arrays.stream(x).average().orElseThrow();
        return Arrays.stream(x).map(value -> (value - mean) * (value - mean)).sum();
    }

    @Test
    void subjectsLevelsCostNoPowerAndRatiosToTheirFirstTimeChangeNoP() {
        List<Sample> donors = MadeUp.ofSubjects(samples("", 5, 3), "d", 3);
        Experiment plain = MadeUp.experiment(90, 1, (gene, sample) -> gene < 30 ? sample.time() : 0, List.of(donors));
        TimeCourse course = plain.only().course();
        double[] ratios = new double[course.values().length];
        Arrays.setAll(ratios, cell -> course.values()[cell] - course.value(cell / 15, cell % 3));

        double[] p = p(plain);

        assertThat(calls(p)).isBetween(27L, 36L);
        Closeness.assertClose(
                "p", p(new Experiment(List.of(Series.screen("", course.withValues(ratios))), List.of())), p, 1e-6);
    }

    @Test
    void aBatchThatCouldBeAStepIsRefused() {
        Function<Predicate<Sample>, Design> batched = isFirst -> new Design(Sampling.of(samples("", 6, 2).stream()
                .map(sample -> new Sample("", sample.time(), "", "", List.of("b" + isFirst.test(sample))))
                .toList()));

        batched.apply(sample -> sample.time() % 2 == 0).requireTimeToShow();
        assertThatThrownBy(batched.apply(sample -> sample.time() < 4)::requireTimeToShow)
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("before 4", "--batch-column none");
    }
}
