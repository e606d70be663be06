package org.kmrank.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kmrank.engine.Closeness.assertClose;
import static org.kmrank.engine.Closeness.assertSameFit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.TimeGrid;
import org.kmrank.data.Transform;
import org.kmrank.engine.Backend;
import org.kmrank.engine.BackendContract;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.Innovation;
import org.kmrank.engine.Likelihoods;
import org.kmrank.engine.Partition;
import org.kmrank.engine.Problem;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workspace;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.engine.cuda.em.Hankel;
import org.kmrank.engine.cuda.em.Wave;
import org.kmrank.engine.cuda.runtime.Lane;
import org.kmrank.model.Fit;
import org.kmrank.score.Geometry;
import org.kmrank.score.Measurements;
import org.kmrank.score.Question;
import org.kmrank.score.Question.Disturbance;
import org.kmrank.score.Shape;
import org.kmrank.score.TimeKernels;

/** The contract of all back ends, and the sizes at which this one changes its layout or its way. */
abstract class CudaContract extends BackendContract {
    static void assertAsOnCpu(List<Fit> fits, Problem problem, List<FitJob> jobs, FitSettings settings) {
        List<Fit> expected = problem.fit(new CpuBackend(new Workers(1)), jobs, settings);
        assertThat(fits).hasSameSizeAs(expected);
        for (int job = 0; job < jobs.size(); job++) {
            assertSameFit(fits.get(job), expected.get(job), 1e-8);
        }
    }

    static void assertHankelAsOnCpu(Backend backend, Problem problem, List<Partition> partitions, int lag) {
        try (Workspace onCard = backend.load(problem.course());
                Workspace onCpu = new CpuBackend(new Workers(1)).load(problem.course())) {
            List<double[]> values = onCard.hankelValues(partitions, lag);
            List<double[]> expected = onCpu.hankelValues(partitions, lag);
            assertThat(values).hasSameSizeAs(expected);
            for (int p = 0; p < expected.size(); p++) {
                assertClose("Hankel values", values.get(p), expected.get(p), 1e-10);
            }
        }
    }

    private void assertAsOnCpu(Problem problem, List<FitJob> jobs, FitSettings settings) {
        assertAsOnCpu(problem.fit(backend(), jobs, settings), problem, jobs, settings);
    }

    /** Restarts on the last genes of the problem, last first. */
    static List<FitJob> restarts(Problem problem, int genes, int m, int count) {
        int last = problem.course().geneCount() - 1;
        Partition partition =
                new Partition(IntStream.range(0, genes).map(i -> last - i).toArray());
        TimeGrid grid = TimeGrid.of(problem.course().sampling());
        return IntStream.range(0, count)
                .mapToObj(seed -> FitJob.seeded(partition, m, genes + seed, grid))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"3, 7, 0", "3, 8, 0.1", "24, 27, 0.01"})
    void partitionsOfSeveralSlabs(int m, int T, double missing) {
        Random random = new Random(T);
        Problem problem =
                Problem.draw(2100, m, Sampling.even(T), missing, random).standardised();
        List<FitJob> jobs = new ArrayList<>();
        for (int genes : m < 10 ? new int[] {1023, 1024, 1025, 1500, 2049} : new int[] {1025}) {
            jobs.addAll(restarts(problem, genes, m, 2));
        }

        assertAsOnCpu(problem, jobs, new FitSettings(0, 2, Innovation.WOODBURY, false));
    }

    /** With no iteration, a fit's model is its start. An uneven grid has a persistence whose square is rounded. */
    @ParameterizedTest
    @CsvSource({"1, 5", "3, 1100", "11, 70"})
    void theCardDrawsTheHostsStartingValuesBitForBit(int m, int genes) {
        Random random = new Random(m);
        Problem problem = Problem.draw(genes, 2, Problem.sampling(14, 3, 1, random), 0, random)
                .standardised();
        List<FitJob> jobs = new ArrayList<>(restarts(problem, genes, m, 3));
        jobs.addAll(restarts(problem, genes - 2, m, 1));
        jobs.add(problem.seededJob(m, Long.MIN_VALUE + 1));

        List<Fit> fits = problem.fit(backend(), jobs, new FitSettings(0, 0, Innovation.WOODBURY, false));

        assertThat(fits.stream().map(Fit::model).toList())
                .usingRecursiveComparison()
                .isEqualTo(jobs.stream().map(job -> job.start().get()).toList());
    }

    @Test
    void aFitLargerThanOneCopyAndStartsThatTheHostSupplies() {
        int genes = Lane.STAGING_BYTES / Double.BYTES / 4 + 900;
        Problem problem =
                Problem.draw(genes, 3, Sampling.even(6), 0, new Random(23)).standardised();
        FitJob smaller = restarts(problem, genes - 300, 3, 1).getFirst();
        List<FitJob> jobs =
                List.of(FitJob.from(smaller.partition(), smaller.start().get()), problem.seededJob(3, 1));

        assertAsOnCpu(problem, jobs, new FitSettings(0, 1, Innovation.WOODBURY, true));
    }

    /** A longer gap or a missing cell ends a plateau of the covariances, and another follows. */
    @ParameterizedTest
    @CsvSource({"0, 0", "1, 0", "0, 0.0004"})
    void seriesInWhichTheCovariancesSettle(int extraSteps, double missing) {
        Sampling sampling = Sampling.of(IntStream.range(0, 70)
                .mapToDouble(t -> t < 40 ? t : t + extraSteps)
                .toArray());
        Problem problem = Problem.draw(90, 2, sampling, missing, new Random(24)).standardised();

        assertAsOnCpu(problem, restarts(problem, 90, 2, 2), new FitSettings(0, 3, Innovation.WOODBURY, true));
    }

    /** More waves than work at once, and then one kind in halves. */
    @Test
    void manyWavesSideBySide() {
        Problem problem =
                Problem.draw(3100, 3, Sampling.even(7), 0, new Random(25)).standardised();
        List<FitJob> jobs = new ArrayList<>();
        for (int genes : new int[] {30, 1030, 2060, 3100}) {
            IntStream.rangeClosed(1, 3).forEach(m -> jobs.addAll(restarts(problem, genes, m, 1)));
        }
        FitSettings settings = new FitSettings(0, 2, Innovation.WOODBURY, false);

        assertAsOnCpu(problem, jobs, settings);
        assertAsOnCpu(problem, restarts(problem, 9, 2, 513), settings);
    }

    @Test
    void stacksThatAreSplitOrPartlyVacantAndEndInDifferentRounds() {
        Random random = new Random(21);
        Problem problem = Problem.draw(50, 3, Sampling.even(11), 0.02, random).standardised();
        List<FitJob> jobs = new ArrayList<>(restarts(problem, 33, 3, 45));
        jobs.addAll(restarts(problem, 7, 3, 1));
        jobs.addAll(restarts(problem, 50, 3, 5));
        FitSettings settings = new FitSettings(1e-3, 19, Innovation.WOODBURY, false);

        List<Fit> fits = problem.fit(backend(), jobs, settings);

        assertThat(fits.stream().map(fit -> fit.trace().length / Wave.ROUND).distinct())
                .hasSizeGreaterThan(1);
        assertAsOnCpu(fits, problem, jobs, settings);
    }

    /** 10 and 11 lie either side of what registers hold, and 72 leaves no matrix in shared memory. */
    @ParameterizedTest
    @CsvSource({"10, 30", "11, 30", "72, 90"})
    void dimensionsAtTheLimitsOfFastMemory(int m, int T) {
        Random random = new Random(m);
        Problem problem =
                Problem.draw(m + 20, m, Sampling.even(T), 0.005, random).standardised();

        assertAsOnCpu(
                problem,
                restarts(problem, m + 20, m, m < 20 ? 2 : 1),
                new FitSettings(0, 1, Innovation.WOODBURY, false));
    }

    /** Odd and even orders, more pairs than warps, fewer genes than times, and a time without values. */
    @ParameterizedTest
    @CsvSource({"1, 5, 1", "9, 12, 2", "41, 19, 1", "30, 12, 3", "15, 7, 3"})
    void hankelValuesOfManyPartitionsOfDifferentSizes(int n, int T, int lag) {
        Random random = new Random(n);
        Problem problem = Problem.draw(n + Hankel.MANY, 3, Problem.sampling(T, 2, 2, random), 0.05, random)
                .standardised();
        Sampling sampling = problem.course().sampling();
        for (int sample = 0; sample < sampling.sampleCount(); sample++) {
            problem = sampling.timeIndex(sample) == 3 ? problem.withoutSample(sample) : problem;
        }
        List<Partition> partitions = IntStream.range(0, Hankel.MANY)
                .mapToObj(p -> new Partition(IntStream.range(p, p + Math.max(1, n - p * p / 2))
                        .toArray()))
                .toList();

        assertHankelAsOnCpu(backend(), problem, partitions, lag);
    }

    /** Eight times of five subjects with courses of their own, of whom the first gene has lost one whole. */
    private static final class Subjects {
        final ScoreTable table;
        final CourseModel model;
        final int[] rows;
        final double[] weights;

        Subjects(int n, double missing) {
            Random random = new Random(n);
            Sampling sampling = Sampling.of(IntStream.range(0, 40)
                    .mapToObj(s -> new Sample("", Math.floorDiv(s, 5), "", "p" + s % 5, List.of()))
                    .toList());
            double[] values = new double[n * 40];
            Arrays.setAll(
                    values,
                    cell -> (cell < 40 && cell % 5 == 0) || random.nextDouble() < missing
                            ? Double.NaN
                            : random.nextGaussian() + cell / 40 % 3 * Math.sin(sampling.timeIndex(cell % 40)));
            Workers workers = new Workers(1);
            TimeCourse course = new TimeCourse(
                    IntStream.range(0, n).mapToObj(gene -> "g" + gene).toList(), sampling, values);
            Measurements genes = new Measurements(course, Transform.NONE, new CpuBackend(workers), workers);
            Question question = Question.ofTime(genes.design())
                    .disturbedBy(List.of(new Disturbance(
                            List.of(
                                    random.doubles(40).toArray(),
                                    random.doubles(40).toArray()),
                            new double[] {0, 2})));
            Geometry geometry = new Geometry(genes, question, workers);
            model = geometry.model(
                    geometry.kernels(new TimeKernels(sampling)
                            .autoregressions().stream().map(Shape::signal).toList()),
                    4);
            table = genes.table(genes.observed());
            rows = genes.rows();
            weights = random.doubles(model.signalComponents().length, 0.01, 1).toArray();
        }

        /** Each kind of answer, for the table whole and in rounds that are partly rotated. */
        List<double[]> score(Backend backend) {
            Random random = new Random(1);
            List<GeneSet> sets = new ArrayList<>(List.of(new GeneSet(model, rows)));
            for (int round = 0; round < 7; round++) {
                int[] some = random.ints(round < 6 ? 33 : 5, 0, rows.length).toArray();
                DMatrixRMaj turned = model.basis().copy();
                Arrays.setAll(turned.data, at -> turned.data[at] * random.nextDouble(0.1, 0.4));
                sets.add(new GeneSet(
                        model,
                        some,
                        round < 2
                                ? null
                                : new GeneSet.Rotation(
                                        turned,
                                        random.doubles(some.length, 9, 50).toArray())));
            }
            List<double[]> answers = new ArrayList<>();
            try (GeneScorer scorer = backend.load(table);
                    Likelihoods likelihoods = scorer.weigh(sets)) {
                for (GeneScorer.Evidence evidence : scorer.evidence(sets, weights)) {
                    answers.addAll(List.of(evidence.logOdds(), evidence.signal(), evidence.noise()));
                    answers.add(
                            Arrays.stream(evidence.freedom()).asDoubleStream().toArray());
                }
                GeneScorer.Curves curves = scorer.curves(sets.getFirst(), weights);
                answers.addAll(List.of(curves.means().data, curves.variances().data, curves.covariances().data));
                answers.addAll(likelihoods.learn(List.of(new int[] {0}, new int[] {7, 2, 4}), weights, 4));
                answers.addAll(likelihoods.mix(IntStream.of(5, 0, 7)
                        .mapToObj(set -> new Likelihoods.Mixture(set, weights))
                        .toList()));
                List<double[]> ofGenes = sets.stream()
                        .map(set -> random.doubles(set.rows().length).toArray())
                        .toList();
                scorer.grams(sets, ofGenes).forEach(gram -> answers.add(gram.data));
            }
            return answers;
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "129, 0.05", "2100, 0.25"})
    void theScoreOfOneSlabOrSeveralIsTheCpus(int genes, double missing) {
        Subjects given = new Subjects(genes, missing);
        List<double[]> expected = given.score(new CpuBackend(new Workers(1)));
        List<double[]> answers = given.score(backend());

        assertThat(answers).hasSameSizeAs(expected);
        for (int i = 0; i < expected.size(); i++) {
            assertClose("answer " + i, answers.get(i), expected.get(i), 1e-8);
        }
    }

    @Test
    void manyThreadsScoreAndFitAtOnceAndGetTheSameBytes() {
        Subjects given = new Subjects(40, 0.05);
        Problem problem =
                Problem.draw(9, 2, Sampling.even(6), 0, new Random(22)).standardised();
        List<FitJob> jobs = restarts(problem, 9, 2, 2);
        IntFunction<List<?>> work = _ -> List.of(
                given.score(backend()),
                problem.fit(backend(), jobs, new FitSettings(0, 3, Innovation.WOODBURY, false)));

        assertThat(new Workers(6).mapIndices(12, work))
                .usingRecursiveComparison()
                .isEqualTo(Collections.nCopies(12, work.apply(0)));
    }

    /** A virtual thread may come back from any wait on another thread of the system. */
    @Test
    void anyThreadMayUseAWorkspace() {
        Problem problem =
                Problem.draw(9, 2, Sampling.even(6), 0, new Random(22)).standardised();
        List<FitJob> jobs = restarts(problem, 9, 2, 2);
        FitSettings settings = new FitSettings(0, 3, Innovation.WOODBURY, false);

        try (Workspace workspace = backend().load(problem.course())) {
            assertThat(workspace.fit(List.of(), settings)).isEmpty();
            assertThat(workspace.hankelValues(List.of(), 1)).isEmpty();
            List<Fit> fits = CompletableFuture.supplyAsync(
                            () -> workspace.fit(jobs, settings), Thread::startVirtualThread)
                    .join();
            assertAsOnCpu(fits, problem, jobs, settings);
        }
    }
}
