package org.kmrank.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kmrank.engine.Closeness.assertClose;
import static org.kmrank.rank.Rankings.column;
import static org.kmrank.rank.Rankings.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.kmrank.data.GeneScales;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.JointGaussian;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.Partition;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workspace;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.model.Fit;
import org.kmrank.model.Method;
import org.kmrank.model.StateSpaceModel;
import org.kmrank.model.Stop;
import org.kmrank.simulate.Evaluation;
import org.kmrank.simulate.Scenario;
import org.kmrank.simulate.Simulation;

class PaperMethodTest {
    private static RankSettings.Builder paper() {
        return RankSettings.builder().method(Method.PAPER);
    }

    @Test
    void reproducesTableOne() {
        double[] hits = new double[4];
        for (int seed = 1; seed <= 10; seed++) {
            Simulation.Sample sample = Simulation.of(Scenario.PAPER, 1000, 100).draw(seed);
            int[] found = Evaluation.of(column(rank(sample.course(), paper()), GeneScore::score), sample.isRegulated())
                    .hits();
            Arrays.setAll(hits, top -> hits[top] + found[top]);
        }

        double[] floors = {9, 16.5, 17.5, 18.5};
        for (int top = 0; top < floors.length; top++) {
            assertThat(hits[top] / 10).isGreaterThanOrEqualTo(floors[top]);
        }
    }

    @Test
    void theCriterionIsTheSumOfSquaredLoadingsInTheWhitenedBasis() {
        TimeCourse course = Simulation.of(Scenario.MODULES, 12, 14).draw(1).course();
        Spy spy = new Spy(_ -> false);

        Ranking ranking = spy.rank(
                course,
                paper().dimension(2).partitionings(1).restarts(1).tolerance(0).maxIterations(1));

        // One M step from known starting values, whose moments the oracle gives.
        JointGaussian oracle = new JointGaussian(
                GeneScales.of(course).standardise(course),
                spy.jobs.getFirst().start().get());
        SimpleMatrix moment = IntStream.rangeClosed(1, 14)
                .mapToObj(k -> oracle.moment(k, k))
                .reduce(SimpleMatrix::plus)
                .orElseThrow()
                .divide(14);
        SimpleMatrix G = SimpleMatrix.wrap(spy.fits.getFirst().model().G());
        assertClose(
                "criterion",
                column(ranking, GeneScore::regulation),
                G.mult(moment).mult(G.transpose()).diag().getDDRM().data,
                1e-9);
        assertThat(column(ranking, GeneScore::score)).isEqualTo(column(ranking, GeneScore::regulation));
        assertThat(ranking.genes()).allMatch(gene -> Double.isNaN(gene.p()) && Double.isNaN(gene.q()));
    }

    @Test
    void everyGeneIsFittedOnceInEachRestartOfEachSplitAndAllInOneBatch() {
        Spy spy = new Spy(_ -> false);

        spy.rank(Simulation.of(Scenario.MODULES, 1003, 8).draw(1).course(), paper().partitionSize(250));

        List<FitJob> jobs = spy.jobs.subList(0, spy.batchSizes.getFirst());
        int[] fits = new int[1003];
        jobs.forEach(job -> Arrays.stream(job.partition().rows()).forEach(row -> fits[row]++));
        assertThat(fits).containsOnly(15);
        assertThat(jobs).extracting(job -> job.partition().size()).containsOnly(250, 251);
        assertThat(jobs.stream()
                        .map(job -> Arrays.toString(job.partition().rows()))
                        .distinct())
                .hasSize(20);
        assertThat(jobs.stream().map(job -> job.start().get().F().get(0)).distinct())
                .hasSize(60);
    }

    @Test
    void theDimensionCountsTheValuesThatReachFourFifthsOfTheLargest() {
        SeriesRanking series = rank(
                        Simulation.of(Scenario.PAPER, 400, 30).draw(1).course(),
                        paper().lag(3).partitionSize(200).restarts(1))
                .series()
                .getFirst();

        assertThat(series.spectra()).hasSize(10).anyMatch(spectrum -> spectrum.dimension() > 1);
        for (int p = 0; p < 10; p++) {
            double[] values = series.spectra().get(p).values();
            assertThat(series.fits().get(p).dimension())
                    .isEqualTo(Arrays.stream(values)
                            .filter(value -> value >= 0.8 * values[0])
                            .count());
        }
    }

    @Test
    void aNonFiniteFitIsReportedAndNeverAveragedIn() {
        TimeCourse course = Simulation.of(Scenario.MODULES, 40, 12).draw(1).course();
        RankSettings.Builder settings = paper().dimension(2).partitionings(1);

        Ranking spoiled = new Spy(job -> job == 2).rank(course, settings.restarts(3));

        assertThat(column(spoiled, GeneScore::score))
                .isEqualTo(column(rank(course, settings.restarts(2)), GeneScore::score));
        assertThat(spoiled.series().getFirst().fits())
                .extracting(FitRecord::stop)
                .endsWith(Stop.NON_FINITE);
        assertThat(spoiled.notes()).anyMatch(note -> note.contains("1 turned non-finite"));
    }

    @Test
    void genesWithNoUsableFitComeLastAndSayWhy() {
        TimeCourse course = Simulation.of(Scenario.MODULES, 40, 12).draw(1).course();

        Ranking ranking = new Spy(job -> job == 0)
                .rank(course, paper().partitionSize(20).partitionings(1).restarts(1));

        assertThat(ranking.best().subList(0, 20)).allMatch(gene -> gene.status() == GeneStatus.OK && gene.score() > 0);
        assertThat(ranking.best().subList(20, 40))
                .allMatch(gene -> gene.status() == GeneStatus.FIT_FAILED && Double.isNaN(gene.score()));
    }

    /** Watches the seam, and poisons the starting values of some jobs. */
    private static final class Spy implements Backend {
        final List<FitJob> jobs = new ArrayList<>();
        final List<Fit> fits = new ArrayList<>();
        final List<Integer> batchSizes = new ArrayList<>();
        private final IntPredicate poisons;

        Spy(IntPredicate poisons) {
            this.poisons = poisons;
        }

        Ranking rank(TimeCourse course, RankSettings.Builder settings) {
            return new Ranker(this, new Workers(1), Monitor.NONE).rank(Rankings.experiment(course), settings.build());
        }

        @Override
        public String description() {
            return "spy";
        }

        @Override
        public GeneScorer load(ScoreTable table) {
            return new CpuBackend(new Workers(1)).load(table);
        }

        @Override
        public int fullBatch() {
            return 100;
        }

        @Override
        public Workspace load(TimeCourse course) {
            Workspace real = new CpuBackend(new Workers(2)).load(course);
            return new Workspace() {
                @Override
                public List<double[]> hankelValues(List<Partition> partitions, int lag) {
                    return real.hankelValues(partitions, lag);
                }

                @Override
                public List<Fit> fit(List<FitJob> batch, FitSettings settings) {
                    return watch(real, batch, settings);
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public PairScanner load(PairScan scan) {
            throw new AssertionError("A ranking scans no pairs.");
        }

        private List<Fit> watch(Workspace real, List<FitJob> batch, FitSettings settings) {
            int first = jobs.size();
            for (FitJob job : batch) {
                StateSpaceModel start = job.start().get();
                start.R()[0] = poisons.test(jobs.size()) ? Double.NaN : start.R()[0];
                jobs.add(FitJob.from(job.partition(), start));
            }
            batchSizes.add(batch.size());
            fits.addAll(real.fit(jobs.subList(first, jobs.size()), settings));
            return List.copyOf(fits.subList(first, fits.size()));
        }

        @Override
        public void close() {}
    }
}
