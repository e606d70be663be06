package org.kmrank.score;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.kmrank.engine.Closeness.assertClose;
import static org.kmrank.score.MadeUp.BACKEND;
import static org.kmrank.score.MadeUp.WORKERS;
import static org.kmrank.score.MadeUp.normal;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.Transform;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.CourseModel.Kernel;
import org.kmrank.engine.CourseModel.Noise;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneScorer.Curves;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.ScoreTable;
import org.kmrank.score.Design.Factor;
import org.kmrank.score.Question.Disturbance;

/** A cohort's equations against a back end's matrices over all samples, on unbalanced designs with weights and gaps. */
class CohortTest {
    private static final int GENES = 40;
    private static final int TIMES = 4;

    enum Kind {
        REPLICATES,
        SUBJECTS,
        PAIRED,
        UNALIGNED
    }

    private static final class Case {
        final Design design;
        final Geometry geometry;
        final CourseModel dense;
        final CourseModel solved;
        final ScoreTable table;

        Case(Kind kind) {
            boolean compares = kind == Kind.PAIRED || kind == Kind.UNALIGNED;
            List<Sample> samples = IntStream.range(0, 12 * TIMES)
                    .filter(s -> s % 7 != 3)
                    .mapToObj(s -> new Sample(
                            "s" + s,
                            Math.floorDiv(s, 12),
                            compares ? "c" + s % 2 : "",
                            kind == Kind.REPLICATES ? "" : "d" + (s % 12 < 8 ? s % 12 / 2 : s % 12),
                            List.of("b" + s % 5 % 2)))
                    .toList();
            design = new Design(Sampling.of(samples));
            int S = design.size();
            Random random = new Random(1);
            double[] weights = random.doubles(S, 0.3, 1).toArray();
            Question question = compares ? comparison(kind, random) : Question.ofTime(design);
            int G = design.groups().size();
            List<Shape> shapes = IntStream.of(2, G)
                    .mapToObj(rank -> DMatrixRMaj.wrap(
                            G, rank, random.doubles((long) G * rank, -1, 1).toArray()))
                    .map(root -> Shape.signal(CommonOps_DDRM.multTransB(root, root, null)))
                    .toList();
            geometry = new Geometry(design, weights, question, false, WORKERS);
            dense = geometry.model(geometry.kernels(shapes), 3);
            Geometry cohort = new Geometry(design, weights, question, true, WORKERS);
            solved = cohort.model(cohort.kernels(shapes), 3);
            double[] values = new double[GENES * S];
            Arrays.setAll(values, cell -> {
                int gene = cell / S;
                Sample sample = samples.get(cell % S);
                boolean isMissing = random.nextDouble() < gene % 4 * 0.1
                        || (gene % 5 == 1 && sample.time() == 2)
                        || (gene % 7 == 2 && sample.subject().equals("d1"));
                return isMissing
                        ? Double.NaN
                        : random.nextGaussian()
                                + gene % 3 * normal(gene, sample.time(), sample.series())
                                + gene % 2 * normal(gene, sample.subject());
            });
            table = new ScoreTable(S, values);
        }

        private Question comparison(Kind kind, Random random) {
            List<Sample> samples = design.sampling().samples();
            Factor units = Factor.of(samples, sample -> List.of(sample.subject(), sample.series()));
            List<double[]> courses = design.sampling()
                    .overSamples(2, random.doubles(2 * TIMES, -1, 1).toArray());
            int G = design.groups().size();
            Question question = new Question(
                    design.levelsOf(sample -> sample.subject().compareTo("d2") < 0 ? sample.subject() : null),
                    List.of(
                            new Disturbance(List.of(Design.ones(design.size())), units, new double[] {0, 5}),
                            new Disturbance(courses, units, new double[] {0, 0.5})),
                    DMatrixRMaj.wrap(3, G, random.doubles(3L * G, -1, 1).toArray()));
            return kind == Kind.PAIRED
                    ? question.allowing(Factor.of(samples, Sample::time).columns())
                    : question.disturbedBy(List.of(new Disturbance(courses, new double[] {0, 16})));
        }

        GeneScorer host() {
            int S = table.width();
            return new HostScorer(row -> Arrays.copyOfRange(table.values(), row * S, (row + 1) * S), WORKERS);
        }

        double[] randomWeights() {
            return new Random(2)
                    .doubles(dense.signalComponents().length, 0.01, 1)
                    .toArray();
        }
    }

    private static GeneSet all(CourseModel model) {
        return new GeneSet(model, IntStream.range(0, GENES).toArray());
    }

    @ParameterizedTest
    @EnumSource
    void evidenceWeightsAndCurvesAreThoseOfABackEnd(Kind kind) {
        Case given = new Case(kind);
        double[] weights = given.randomWeights();
        // A back end's variances are exact for a single component of a kernel.
        double[] single = new double[weights.length];
        Arrays.setAll(single, c -> c == weights.length - 3 ? 1 : 1e-200);
        try (GeneScorer dense = BACKEND.load(given.table);
                GeneScorer host = given.host()) {
            Curves expected = dense.curves(all(given.dense), weights);
            Curves actual = host.curves(all(given.solved), weights);
            Evidence evidence = actual.evidence();

            assertThat(evidence.freedom()).isEqualTo(expected.evidence().freedom());
            assertClose("odds", evidence.logOdds(), expected.evidence().logOdds(), 1e-6);
            assertClose("signal", evidence.signal(), expected.evidence().signal(), 1e-6);
            assertClose("noise", evidence.noise(), expected.evidence().noise(), 1e-6);
            assertClose("curves", actual.means().data, expected.means().data, 1e-5);
            assertClose(
                    "weights",
                    MixtureWeights.learn(host, given.solved, GENES),
                    MixtureWeights.learn(dense, given.dense, GENES),
                    1e-6);
            Curves one = host.curves(all(given.solved), single);
            Curves other = dense.curves(all(given.dense), single);
            assertClose("variances", one.variances().data, other.variances().data, 1e-5);
            assertClose("covariances", one.covariances().data, other.covariances().data, 1e-5);
        }
    }

    @ParameterizedTest
    @EnumSource
    void madeUpGenesGiveTheNullOfABackEnd(Kind kind) {
        Case given = new Case(kind);
        double[] weights = given.randomWeights();

        assertThat(logTail(given.solved, weights)).containsExactly(logTail(given.dense, weights), within(0.25));
    }

    /** At some Bayes factors, over some seeds. */
    private static double[] logTail(CourseModel model, double[] weights) {
        List<NullTail> tails = IntStream.range(0, 4)
                .mapToObj(seed -> NullDraws.tails(model, List.of(weights), BACKEND, WORKERS, seed)
                        .getFirst())
                .toList();
        return DoubleStream.of(-1, 0, 2, 5, 10)
                .map(logFactor -> tails.stream()
                        .mapToDouble(tail -> tail.logP(logFactor))
                        .average()
                        .orElseThrow())
                .toArray();
    }

    /** The model takes such courses for white noise, so only their spread can tell. */
    @Test
    void subjectsThatRespondEachTheirOwnWayGiveNoCallsButASharedCourseDoes() {
        MadeUp.Signal signal = (gene, sample) -> normal(gene, sample) > 2
                ? Double.NaN
                : (normal(gene, sample.subject()) + (gene < 20 ? 1.5 : 0)) * sample.time() / 2;
        List<Sample> samples = MadeUp.ofSubjects(MadeUp.samples("", TIMES, 40), "d", 40);
        TimeCourse course =
                MadeUp.experiment(1000, 1, signal, List.of(samples)).only().usable();
        Measurements genes = new Measurements(course, Transform.NONE, BACKEND, WORKERS);
        Geometry geometry = new Geometry(genes, Question.ofTime(genes.design()), WORKERS);
        List<Shape> shapes = new TimeKernels(course.sampling())
                .all(true).stream().map(Shape::signal).toList();

        double[] p = new Significance(BACKEND, WORKERS).p(genes, geometry, geometry.kernels(shapes));

        double[] ofNull = Arrays.copyOfRange(p, 20, p.length);
        assertThat(MadeUp.shareBelow5Percent(ofNull)).isBetween(0.02, 0.08);
        assertThat(MadeUp.calls(ofNull)).isZero();
        assertThat(MadeUp.calls(p)).isGreaterThanOrEqualTo(18);
    }

    @ParameterizedTest
    @EnumSource(names = {"REPLICATES", "SUBJECTS"})
    void aTurnedGeneIsWeighedAsByABackEnd(Kind kind) {
        Case given = new Case(kind);
        GeneSet.Rotation rotation = new GeneSet.Rotation(
                given.geometry
                        .nuisance()
                        .randomBeyond(TIMES - 1, new SplittableRandom(1))
                        .toMatrix(),
                new Random(1).doubles(GENES, 20, 60).toArray());
        int[] rows = IntStream.range(0, GENES).toArray();
        // The two have other coordinates, so both are given the same kernels.
        try (GeneScorer dense = BACKEND.load(given.table);
                GeneScorer host = given.host()) {
            List<Kernel> kernels = given.dense.noises().getFirst().kernels();
            Noise white = given.solved.noises().getFirst();
            CourseModel same = given.solved.withNoises(
                    List.of(new Noise(white.vectors(), white.strengths(), white.priorVariance(), kernels)));

            assertClose(
                    "odds",
                    host.evidence(List.of(new GeneSet(same, rows, rotation)), given.randomWeights())
                            .getFirst()
                            .logOdds(),
                    dense.evidence(List.of(new GeneSet(given.dense, rows, rotation)), given.randomWeights())
                            .getFirst()
                            .logOdds(),
                    1e-6);
        }
    }
}
