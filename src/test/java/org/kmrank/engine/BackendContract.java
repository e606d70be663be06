package org.kmrank.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kmrank.engine.Closeness.assertClose;
import static org.kmrank.engine.Closeness.assertSameFit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.TimeGrid;
import org.kmrank.engine.PairScanner.Hit;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.model.Fit;
import org.kmrank.model.StateSpaceModel;
import org.kmrank.model.Stop;

/** What every back end must do, on sizes that straddle lane, warp and block widths. */
public abstract class BackendContract extends ScoreContract {
    private static final double EXACT = 1e-9;
    private static final double PARITY = 1e-8;
    private static final Backend REFERENCE = new CpuBackend(new Workers(1));

    private static FitSettings exactly(int iterations, Innovation innovation) {
        return new FitSettings(0, iterations, innovation, true);
    }

    @ParameterizedTest
    @CsvSource({
        // genes, times, dimension, longest gap, most replicates, share missing
        "1, 4, 1, 1, 1, 0",
        "5, 9, 2, 7, 1, 0.2",
        "9, 7, 3, 30, 3, 0.2",
        "4, 70, 2, 1, 1, 0",
        "7, 40, 3, 1, 1, 0.01",
        "33, 10, 9, 4, 1, 0.1"
    })
    public void smoothingEqualsTheJointGaussian(int n, int T, int m, int longestGap, int replicates, double missing) {
        Random random = new Random(n);
        Problem problem = Problem.draw(n, m, Problem.sampling(T, longestGap, replicates, random), missing, random);
        if (missing >= 0.1) {
            problem = problem.withoutSample(4);
        }
        JointGaussian oracle = new JointGaussian(problem.course(), problem.truth());

        for (Innovation innovation : Innovation.values()) {
            Fit fit = problem.fit(backend(), FitJob.from(problem.allGenes(), problem.truth()), exactly(0, innovation));
            assertSmoothedAs(fit, oracle);
            assertThat(fit.trace()).isEmpty();
        }
    }

    private static void assertSmoothedAs(Fit fit, JointGaussian oracle) {
        int T = fit.states().numRows - 1;
        assertClose("log-likelihood", fit.logLikelihood(), oracle.logLikelihood(), EXACT / 100);
        assertClose("means", fit.states().data, oracle.means(), EXACT);
        for (int k = 0; k <= T; k++) {
            assertClose(
                    "variance " + k, fit.covariances().marginal().get(k).data, data(oracle.covariance(k, k)), EXACT);
        }
        for (int k = 0; k < T; k++) {
            assertClose(
                    "lag one " + k, fit.covariances().lagOne().get(k).data, data(oracle.covariance(k + 1, k)), EXACT);
        }
    }

    @ParameterizedTest
    @EnumSource
    public void resultsBelongToTheReturnedModel(Innovation innovation) {
        Random random = new Random(11);
        Problem problem = Problem.draw(12, 2, Problem.sampling(12, 5, 2, random), 0.1, random)
                .standardised();

        Fit fit = problem.fit(backend(), problem.seededJob(2, 1), exactly(4, innovation));

        assertSmoothedAs(fit, new JointGaussian(problem.course(), fit.model()));
        assertThat(fit.trace()).hasSize(4).endsWith(fit.logLikelihood());
        assertThat(fit.stop()).isEqualTo(Stop.MAX_ITERATIONS);
    }

    @Test
    public void oneIterationIsTheTextbookUpdate() {
        Random random = new Random(12);
        int T = 9;
        int m = 3;
        Problem problem = Problem.draw(11, m, Problem.sampling(T, 1, 2, random), 0.15, random);
        TimeCourse course = problem.course();
        JointGaussian oracle = new JointGaussian(course, problem.truth());

        StateSpaceModel next = problem.fit(
                        backend(), FitJob.from(problem.allGenes(), problem.truth()), exactly(1, Innovation.WOODBURY))
                .model();

        SimpleMatrix S00 = new SimpleMatrix(m, m);
        SimpleMatrix S10 = S00;
        SimpleMatrix S11 = S00;
        for (int k = 1; k <= T; k++) {
            S00 = S00.plus(oracle.moment(k - 1, k - 1));
            S10 = S10.plus(oracle.moment(k, k - 1));
            S11 = S11.plus(oracle.moment(k, k));
        }
        SimpleMatrix F = S10.mult(S00.invert());
        assertClose("F", next.F().data, data(F), EXACT);
        assertClose("Q", next.Q().data, data(S11.minus(F.mult(S10.transpose())).divide(T)), EXACT);
        assertClose("mu", next.mu(), data(oracle.mean(0)), EXACT);
        assertClose("Sigma", next.Sigma().data, data(oracle.covariance(0, 0)), EXACT);
        for (int gene = 0; gene < course.geneCount(); gene++) {
            SimpleMatrix S = new SimpleMatrix(m, m);
            SimpleMatrix a = new SimpleMatrix(m, 1);
            double[] z = course.row(gene);
            for (int sample = 0; sample < z.length; sample++) {
                int k = course.sampling().timeIndex(sample) + 1;
                if (!Double.isNaN(z[sample])) {
                    S = S.plus(oracle.moment(k, k));
                    a = a.plus(z[sample], oracle.mean(k));
                }
            }
            SimpleMatrix g = S.solve(a);
            double[] seen = Arrays.stream(z).filter(Double::isFinite).toArray();
            double squares = Arrays.stream(seen).map(value -> value * value).sum();
            assertClose("G", data(SimpleMatrix.wrap(next.G()).getRow(gene)), data(g), EXACT);
            assertClose("R", next.R()[gene], (squares - g.dot(a)) / seen.length, EXACT);
        }
    }

    @ParameterizedTest
    @CsvSource({
        // genes, times, dimension, longest gap, most replicates, share missing
        "3, 5, 1, 1, 1, 0",
        "31, 8, 1, 3, 2, 0.1",
        "257, 7, 2, 1, 1, 0.02",
        "129, 9, 3, 9, 1, 0.05",
        "241, 11, 6, 1, 1, 0",
        "250, 12, 5, 1, 2, 0.3",
        "33, 33, 7, 1, 1, 0",
        "64, 17, 8, 2, 1, 0.05",
        "65, 19, 9, 1, 2, 0.05",
        "63, 40, 24, 2, 1, 0.02",
        "70, 41, 33, 1, 1, 0",
        "67, 65, 48, 1, 1, 0.01"
    })
    public void bothInnovationsEqualTheReference(int n, int T, int m, int longestGap, int replicates, double missing) {
        Random random = new Random(m);
        Problem problem = Problem.draw(n, m, Problem.sampling(T, longestGap, replicates, random), missing, random)
                .standardised();
        FitJob job = problem.seededJob(m, 5);
        int iterations = m > 9 ? 2 : 5;
        Fit expected = problem.fit(REFERENCE, job, exactly(iterations, Innovation.WOODBURY));

        assertThat(expected.stop()).isEqualTo(Stop.MAX_ITERATIONS);
        for (Innovation innovation : Innovation.values()) {
            assertSameFit(problem.fit(backend(), job, exactly(iterations, innovation)), expected, PARITY);
        }
    }

    @ParameterizedTest
    @EnumSource
    public void aMixedBatchEqualsItsJobsAloneAndRepeatsExactly(Innovation innovation) {
        Random random = new Random(13);
        Problem problem = Problem.draw(90, 3, Problem.sampling(10, 2, 1, random), 0.03, random)
                .standardised();
        TimeGrid grid = TimeGrid.of(problem.course().sampling());
        List<Integer> rows = new ArrayList<>(IntStream.range(0, 90).boxed().toList());
        List<FitJob> jobs = new ArrayList<>();
        for (int size : new int[] {40, 41, 17, 40}) {
            Collections.shuffle(rows, random);
            Partition partition =
                    new Partition(rows.stream().limit(size).mapToInt(row -> row).toArray());
            for (int m : new int[] {2, 2, 1 + size % 3}) {
                jobs.add(FitJob.seeded(partition, m, jobs.size(), grid));
            }
        }
        FitSettings settings = new FitSettings(5e-3, 50, innovation, false);

        List<Fit> fits = problem.fit(backend(), jobs, settings);
        List<Fit> again = problem.fit(backend(), jobs, settings);

        assertThat(fits.stream().map(fit -> fit.trace().length).distinct()).hasSizeGreaterThan(1);
        for (int j = 0; j < jobs.size(); j++) {
            FitJob job = jobs.get(j);
            Problem alone = new Problem(problem.course().select(job.partition().rows()), problem.truth());
            assertSameFit(fits.get(j), alone.fit(REFERENCE, alone.seededJob(job.dimension(), j), settings), PARITY);
            assertSameFit(again.get(j), fits.get(j), 0);
            assertThat(fits.get(j).covariances()).isNull();
        }
    }

    @Test
    public void stopsAtTheFirstSmallGain() {
        Random random = new Random(14);
        Problem problem = Problem.draw(40, 3, Sampling.even(20), 0, random).standardised();

        Fit fit = problem.fit(backend(), problem.seededJob(3, 1), FitSettings.DEFAULT);

        double[] trace = fit.trace();
        assertThat(fit.stop()).isEqualTo(Stop.CONVERGED);
        assertThat(trace).hasSizeGreaterThan(3);
        for (int i = 1; i < trace.length; i++) {
            assertThat(trace[i] - trace[i - 1] < 0.0005 * Math.abs(trace[i - 1]))
                    .isEqualTo(i == trace.length - 1);
        }
    }

    @ParameterizedTest
    @CsvSource({"30, 15, 3, 1, 0", "30, 12, 2, 6, 0.1", "20, 6, 5, 1, 0", "20, 6, 5, 3, 0.05", "2, 8, 3, 1, 0"})
    public void theLikelihoodNeverFallsIn500Iterations(int n, int T, int m, int longestGap, double missing) {
        Random random = new Random(T);
        Problem problem = Problem.draw(n, 2, Problem.sampling(T, longestGap, 1, random), missing, random)
                .standardised();

        Fit fit = problem.fit(backend(), problem.seededJob(m, 1), exactly(500, Innovation.WOODBURY));

        assertNeverFalls(fit, 500);
    }

    /** Nothing but rounding may lower the likelihood, and both covariances stay symmetric and positive definite. */
    public static void assertNeverFalls(Fit fit, int iterations) {
        double[] trace = fit.trace();
        assertThat(fit.stop()).isEqualTo(Stop.MAX_ITERATIONS);
        assertThat(trace).hasSize(iterations);
        for (int i = 1; i < trace.length; i++) {
            assertThat(trace[i]).as("iteration %d", i).isGreaterThan(trace[i - 1] - 1e-9 * (100 + Math.abs(trace[i])));
        }
        for (DMatrixRMaj covariance : List.of(fit.model().Q(), fit.model().Sigma())) {
            assertThat(MatrixFeatures_DDRM.isSymmetric(covariance, 0)).isTrue();
            assertThat(MatrixFeatures_DDRM.isPositiveDefinite(covariance)).isTrue();
        }
    }

    /** Step lengths that depend smoothly on the gradient would amplify rounding until this fails. */
    @ParameterizedTest
    @CsvSource({"9, 3, 9", "30, 4, 30", "8, 3, 100"})
    public void longRunsOnUnevenGridsStayWithTheReference(int T, int m, int longestGap) {
        Random random = new Random(T);
        Problem problem = Problem.draw(24, 3, Problem.sampling(T, longestGap, 1, random), 0.03, random)
                .standardised();
        FitJob job = problem.seededJob(m, 1);

        Fit expected = problem.fit(REFERENCE, job, exactly(25, Innovation.DENSE));

        assertSameFit(problem.fit(backend(), job, exactly(25, Innovation.WOODBURY)), expected, PARITY);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.5, 2000})
    public void recoversAHalfLifeAcrossLongGaps(double startingHalfLife) {
        double planted = 20;
        int recovered = 0;
        for (int seed = 0; seed < 10; seed++) {
            Random random = new Random(seed);
            StateSpaceModel truth = withHalfLife(Problem.model(30, 1, random), planted);
            Problem problem = Problem.draw(truth, Problem.sampling(60, 30, 1, random), 0, random)
                    .standardised();
            StateSpaceModel start =
                    withHalfLife(problem.seededJob(1, seed).start().get(), startingHalfLife);

            Fit fit = problem.fit(backend(), FitJob.from(problem.allGenes(), start), FitSettings.DEFAULT);

            double halfLife = Math.log(0.5) / Math.log(fit.model().F().get(0));
            recovered += halfLife > planted / 2 && halfLife < planted * 2 ? 1 : 0;
        }
        assertThat(recovered).isGreaterThanOrEqualTo(8);
    }

    private static StateSpaceModel withHalfLife(StateSpaceModel model, double halfLife) {
        double a = Math.pow(0.5, 1 / halfLife);
        DMatrixRMaj F = new DMatrixRMaj(new double[] {a});
        DMatrixRMaj Q = new DMatrixRMaj(new double[] {1 - a * a});
        return new StateSpaceModel(F, Q, model.G(), model.R(), model.mu(), model.Sigma());
    }

    @ParameterizedTest
    @EnumSource
    public void aFitThatTurnsNonFiniteSaysSoAndHarmsNoOther(Innovation innovation) {
        Random random = new Random(15);
        Problem problem = Problem.draw(20, 2, Sampling.even(8), 0.05, random).standardised();
        StateSpaceModel poisoned = Problem.model(20, 2, random);
        poisoned.G().set(3, 1, Double.NaN);
        StateSpaceModel indefinite = Problem.model(20, 2, random);
        indefinite.Q().set(0, 0, -1);
        List<FitJob> jobs = List.of(
                FitJob.from(problem.allGenes(), poisoned),
                problem.seededJob(2, 1),
                FitJob.from(problem.allGenes(), indefinite));

        List<Fit> fits = problem.fit(backend(), jobs, exactly(3, innovation));

        assertThat(fits).extracting(Fit::stop).containsExactly(Stop.NON_FINITE, Stop.MAX_ITERATIONS, Stop.NON_FINITE);
        assertSameFit(fits.get(1), problem.fit(REFERENCE, jobs.get(1), exactly(3, innovation)), PARITY);
    }

    @Test
    public void theDensePathRefusesWhatCannotFit() {
        Problem problem = Problem.draw(200_000, 1, Sampling.even(4), 0, new Random(16));

        assertThatThrownBy(() -> problem.fit(backend(), problem.seededJob(1, 1), exactly(1, Innovation.DENSE)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("dense");
    }

    @ParameterizedTest
    @CsvSource({"1, 5, 1, 1", "6, 12, 2, 1", "12, 12, 1, 1", "33, 9, 3, 2", "70, 35, 1, 1", "40, 6, 3, 1"})
    public void hankelValuesAreThoseOfTheFullMatrix(int n, int T, int lag, int replicates) {
        Random random = new Random(n);
        Problem problem = Problem.draw(n + 5, 3, Problem.sampling(T, 3, replicates, random), 0.1, random)
                .withoutSample(3)
                .standardised();
        List<Partition> partitions =
                List.of(new Partition(IntStream.range(0, n).map(i -> n + 4 - i).toArray()), problem.allGenes());

        try (Workspace workspace = backend().load(problem.course())) {
            List<double[]> values = workspace.hankelValues(partitions, lag);

            for (int p = 0; p < partitions.size(); p++) {
                double[] full = fullHankel(
                                problem.course().select(partitions.get(p).rows()), lag)
                        .svd(true)
                        .getSingularValues();
                assertThat(values.get(p))
                        .hasSize(lag * Math.min(partitions.get(p).size(), T));
                assertClose("Hankel values", Arrays.copyOf(values.get(p), full.length), full, EXACT);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1e-10, 1e-7, 1e-4})
    public void hankelValuesKeepTheirDigitsWhereThreeCoursesMakeUpAllGenes(double noise) {
        Random random = new Random(3);
        SimpleMatrix Z = SimpleMatrix.random_DDRM(130, 3, -1, 1, random)
                .mult(SimpleMatrix.random_DDRM(3, 14, -1, 1, random))
                .plus(noise, SimpleMatrix.random_DDRM(130, 14, -1, 1, random));
        TimeCourse course = new TimeCourse(
                IntStream.range(0, 130).mapToObj(i -> "g" + i).toList(), Sampling.even(14), Z.getDDRM().data);
        double[] full = fullHankel(course, 1).svd(true).getSingularValues();

        try (Workspace workspace = backend().load(course)) {
            double[] values =
                    workspace.hankelValues(List.of(Partition.first(130)), 1).getFirst();

            assertClose("Hankel values", Arrays.copyOf(values, full.length), full, 1e-12);
        }
    }

    /** Equation 4 of the paper, as it is written. */
    private static SimpleMatrix fullHankel(TimeCourse course, int lag) {
        int n = course.geneCount();
        int T = course.timeCount();
        SimpleMatrix Z = new SimpleMatrix(n, T);
        for (int cell = 0; cell < n * T; cell++) {
            int gene = cell / T;
            int t = cell % T;
            Z.set(
                    gene,
                    t,
                    IntStream.range(0, course.sampleCount())
                            .filter(sample -> course.sampling().timeIndex(sample) == t)
                            .mapToDouble(sample -> course.value(gene, sample))
                            .filter(Double::isFinite)
                            .average()
                            .orElse(0));
        }
        SimpleMatrix H = new SimpleMatrix(lag * n, lag * n);
        for (int a = 1; a <= lag; a++) {
            for (int b = 1; b <= lag; b++) {
                SimpleMatrix gamma = new SimpleMatrix(n, n);
                for (int t = 0; t + a + b - 1 < T; t++) {
                    gamma = gamma.plus(
                            1.0 / T,
                            Z.getColumn(t + a + b - 1).mult(Z.getColumn(t).transpose()));
                }
                H.insertIntoThis((a - 1) * n, (b - 1) * n, gamma);
            }
        }
        return H;
    }

    @ParameterizedTest
    @CsvSource({
        // targets, times, longest gap, most replicates, share missing, drifts
        "1, 4, 1, 1, 0, 1",
        "17, 9, 7, 1, 0.3, 3",
        "33, 7, 30, 3, 0.1, 5",
        "131, 12, 1, 1, 0.05, 4",
        "5, 150, 3, 1, 0.005, 9"
    })
    public void pairStatisticsEqualTheDenseFormula(
            int targets, int T, int longestGap, int replicates, double missing, int drifts) {
        Random random = new Random(targets);
        Sampling sampling = Problem.sampling(T, longestGap, replicates, random);
        PairProblem problem = PairProblem.draw(3, targets, sampling, missing, drifts, random);

        List<Hit> hits = problem.scan(backend(), Double.NEGATIVE_INFINITY);

        assertThat(hits).isNotEmpty();
        PairProblem.assertSameHits(hits, problem.denseHits(), PARITY);
        PairProblem.assertSameHits(hits, problem.scan(REFERENCE, Double.NEGATIVE_INFINITY), PARITY);
    }

    @Test
    public void aFloorKeepsExactlyThePairsThatReachIt() {
        PairProblem problem = PairProblem.draw(40, 70, Sampling.even(24), 0.04, 6, new Random(51));
        List<Hit> all = problem.scan(backend(), Double.NEGATIVE_INFINITY);
        double[] sorted = all.stream().mapToDouble(Hit::statistic).sorted().toArray();

        for (int kept : new int[] {1, 10, 300, 2000}) {
            double floor = sorted[sorted.length - kept] - 1e-7;
            assertThat(problem.scan(backend(), floor))
                    .hasSize(kept)
                    .isEqualTo(
                            all.stream().filter(hit -> hit.statistic() >= floor).toList());
        }
        assertThat(problem.scan(backend(), sorted[sorted.length - 1] + 1e-7)).isEmpty();
    }

    /** Each floor is some pair's very statistic. Without a floor nothing is screened out. */
    @ParameterizedTest
    @EnumSource
    public void theScreenLosesNoPairThatReachesTheFloor(HardPairs kind) {
        for (boolean areMixed : new boolean[] {false, true}) {
            assertNoPairIsLost(kind.draw(kind == HardPairs.PLAIN ? 400 : 40, areMixed, new Random(52)));
        }
    }

    private void assertNoPairIsLost(PairProblem problem) {
        List<Hit> all = problem.scan(REFERENCE, Double.NEGATIVE_INFINITY);

        assertThat(all).hasSizeGreaterThan(100);
        try (PairScanner scanner = backend().load(problem.scan())) {
            for (int i = 0; i < all.size(); i += all.size() / 16) {
                double floor = all.get(i).statistic();
                assertThat(scanner.scan(problem.sources(), floor))
                        .isEqualTo(all.stream()
                                .filter(hit -> hit.statistic() >= floor)
                                .toList());
            }
        }
    }

    @Test
    public void pairsThatFitExactlyOrShareTooLittleHaveNoStatistic() {
        double na = Double.NaN;
        double[] sources = {1, -2, 3, 1, na, 2, 0, 0, 0, 0, 0, 0};
        double[] targets = {
            2, -4, 6, 2, 9, 4, // twice the first source
            2, -4, na, 2, 9, 4, // the same with a gap
            na, 1, na, 5, 2, 3, // shares three samples
            0, 0, 0, 0, 7, 0, // nothing to explain
            na, 1, 4, 5, 2, 3
        };
        PairScan scan = new PairScan(new double[] {1, 1, 1, 1, 1, 0}, targets, new double[] {0.5});

        try (PairScanner scanner = backend().load(scan)) {
            assertThat(scanner.scan(new double[0], 0)).isEmpty();
            assertThat(scanner.scan(sources, Double.NEGATIVE_INFINITY))
                    .singleElement()
                    .matches(hit -> hit.source() == 0 && hit.target() == 4);
        }
    }

    private static double[] data(SimpleMatrix matrix) {
        return matrix.getDDRM().data;
    }
}
