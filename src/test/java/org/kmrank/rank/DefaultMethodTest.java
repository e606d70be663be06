package org.kmrank.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.kmrank.rank.Rankings.column;
import static org.kmrank.rank.Rankings.course;
import static org.kmrank.rank.Rankings.first;
import static org.kmrank.rank.Rankings.goodness;
import static org.kmrank.rank.Rankings.rank;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Problem;
import org.kmrank.model.Method;
import org.kmrank.rank.Regulator.Kind;
import org.kmrank.score.MadeUp;
import org.kmrank.simulate.Scenario;
import org.kmrank.simulate.Simulation;
import org.kmrank.stats.Ranks;

class DefaultMethodTest {
    private static Sampling replicated(int times, int replicates) {
        return Sampling.of(IntStream.range(0, times * replicates)
                .map(s -> s / replicates)
                .asDoubleStream()
                .toArray());
    }

    private static RankSettings.Builder quick() {
        return RankSettings.builder().partitionings(2);
    }

    @Test
    void fitsOnceWhereTheFitsAgreeUnlessToldHowOften() {
        Sampling sampling = replicated(6, 3);
        TimeCourse clear = new Simulation(Scenario.RESPONSES, 4000, 4000, sampling, 0)
                .draw(1)
                .course();

        Ranking once = rank(clear, RankSettings.builder());
        Ranking asked = rank(clear, RankSettings.builder().restarts(3));

        assertThat(once.series().getFirst().fits()).hasSize(5);
        assertThat(asked.series().getFirst().fits()).hasSize(30);
        assertThat(Ranks.correlation(
                        Ranks.of(column(once, GeneScore::score)), Ranks.of(column(asked, GeneScore::score))))
                .isGreaterThan(0.999);
    }

    @Test
    void makesEveryFitWhereTheSignalIsFaint() {
        TimeCourse faint = new Simulation(Scenario.SPARSE, 500, 10, Sampling.even(20), 0)
                .draw(1)
                .course();

        Ranking chosen = rank(faint, RankSettings.builder());
        Ranking asked = rank(faint, RankSettings.builder().restarts(3));

        assertThat(chosen.series().getFirst().fits())
                .hasSize(30)
                .usingRecursiveComparison()
                .isEqualTo(asked.series().getFirst().fits());
        assertThat(column(chosen, GeneScore::regulation))
                .containsExactly(column(asked, GeneScore::regulation), within(1e-12));
    }

    @ParameterizedTest
    @CsvSource({"RESPONSES, 30", "RESPONSES, 300", "RESPONSES, 900", "MODULES, 300"})
    void beatsEverySimpleRanking(Scenario scenario, int regulated) {
        double[] lead = new double[3];
        for (int seed = 1; seed <= 4; seed++) {
            Simulation.Sample sample = new Simulation(scenario, 1500, regulated, Sampling.even(20), 0).draw(seed);
            double ours = goodness(rank(sample.course(), quick()), sample.isRegulated());
            double[] simple = Rankings.simpleRankings(sample);
            Arrays.setAll(lead, i -> lead[i] + ours - simple[i]);
        }

        assertThat(Arrays.stream(lead).min().orElseThrow()).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"30, 1, 0", "30, 1, 0.1", "6, 3, 0", "4, 3, 0.05", "8, 2, 0"})
    void pIsCalibratedAndQHoldsItsPromise(int times, int replicates, double missing) {
        double falseShare = 0;
        long small = 0;
        long called = 0;
        int sets = 6;
        for (int seed = 1; seed <= sets; seed++) {
            Simulation.Sample sample =
                    new Simulation(Scenario.RESPONSES, 4000, 1600, replicated(times, replicates), missing).draw(seed);
            List<GeneScore> genes = rank(sample.course(), quick()).genes();
            List<GeneScore> noise = IntStream.range(0, 4000)
                    .filter(row -> !sample.isRegulated()[row])
                    .mapToObj(genes::get)
                    .toList();
            long calls = genes.stream().filter(gene -> gene.q() < 0.05).count();
            small += noise.stream().filter(gene -> gene.p() < 0.05).count();
            falseShare +=
                    (double) noise.stream().filter(gene -> gene.q() < 0.05).count() / Math.max(1, calls) / sets;
            called += calls;
        }

        // The responders move together, which the rounds must take for shared noise, so p errs on the safe side.
        assertThat(small / (2400.0 * sets)).isBetween(0.025, 0.06);
        assertThat(falseShare).isLessThanOrEqualTo(0.06);
        assertThat(called).isGreaterThan(20L * sets);
    }

    @Test
    void pureNoiseGivesNoCall() {
        assertThat(IntStream.rangeClosed(1, 20)
                        .filter(seed ->
                                rank(course(600, Sampling.even(20), seed, (_, _) -> 0), quick()).genes().stream()
                                        .anyMatch(gene -> gene.q() < 0.05)))
                .hasSizeLessThanOrEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource
    void unitsAndMeansChangeNoRank(Method method) {
        Sampling sampling = Problem.sampling(20, 3, 1, new Random(1));
        TimeCourse course = new Simulation(Scenario.MODULES, 400, 150, sampling, 0.03)
                .draw(1)
                .course();
        double[] values = course.values().clone();
        Arrays.setAll(values, cell -> 1000 * values[cell] + Math.floorDiv(cell, 20) * 7.0);
        Sampling inHours = Sampling.of(
                Arrays.stream(sampling.times()).map(time -> time / 60 + 5).toArray());

        Ranking changed = rank(new TimeCourse(course.genes(), inHours, values), quick().method(method));

        assertThat(changed.order())
                .isEqualTo(rank(course, quick().method(method)).order());
    }

    @Test
    void findsARhythmWithItsPhasesAndNamesAnArtefactWithoutRankingByIt() {
        // 150 genes peak at hours 0 to 23. Another 300 only flip from array to array, and far more strongly.
        TimeCourse course = course(
                1000,
                Sampling.of(IntStream.range(0, 24).mapToDouble(t -> 2 * t).toArray()),
                1,
                (gene, time) -> gene < 150
                        ? 2 * Math.cos(2 * Math.PI * (time - gene % 24) / 24)
                        : gene < 450 ? 3 * Math.cos(Math.PI * time / 2) : 0);

        Ranking ranking = rank(course);

        SeriesRanking series = ranking.series().getFirst();
        assertThat(goodness(ranking, first(150, 1000))).isGreaterThan(0.98);
        assertThat(series.regulators().getFirst().kind()).isEqualTo(Kind.OSCILLATING);
        assertThat(series.regulators().getFirst().period()).isCloseTo(24, withinPercentage(5));
        assertThat(series.regulators()).anyMatch(mode -> mode.kind() == Kind.ARTEFACT && mode.share() > 0.15);
        assertThat(ranking.notes()).anyMatch(note -> note.contains("artefact"));
        List<GeneMode> modes = series.modes().subList(0, 150);
        assertThat(modes.stream().filter(mode -> mode.mode() == 1)).hasSizeGreaterThan(140);
        assertThat(modes.stream().mapToDouble(GeneMode::amplitude).average().orElseThrow())
                .isCloseTo(2, within(0.25));
        assertThat(IntStream.range(0, 150)
                        .filter(gene ->
                                Math.abs(Math.IEEEremainder(modes.get(gene).peakTime() - gene % 24, 24)) < 1.5))
                .hasSizeGreaterThan(135);
    }

    @ParameterizedTest
    @CsvSource({"-0.15, DECAYING", "0.15, GROWING"})
    void tellsGrowthFromDecay(double rate, Kind kind) {
        double end = Math.max(1, Math.exp(rate * 19));
        TimeCourse course = course(
                500,
                Sampling.even(20),
                1,
                (gene, time) -> gene < 200 ? (gene % 2 - 0.5) * 20 * Math.exp(rate * time) / end : 0);

        assertThat(rank(course).series().getFirst().regulators().getFirst().kind())
                .isEqualTo(kind);
    }

    @Test
    void aPeriodPicksOneRhythmAmongOtherRegulation() {
        TimeCourse course = course(600, Sampling.even(48), 1, (gene, time) -> switch (gene / 60) {
            case 0 -> Math.cos(2 * Math.PI * time / 12 + gene);
            case 1 -> 2 * Math.cos(2 * Math.PI * time / 5 + gene);
            case 2 -> time / 8;
            default -> 0;
        });

        assertThat(goodness(rank(course, quick().period(new PeriodBand(10, 14))), first(60, 600)))
                .isGreaterThan(0.95);
        assertThat(goodness(rank(course, quick()), first(180, 600))).isGreaterThan(0.95);
    }

    @Test
    void aWildCellDoesNotDecideARank() {
        // Large swings go with regulation here, so the score counts size, and one cell would give the largest of all.
        Rankings.Signal signal =
                (gene, time) -> gene < 900 ? gene / 300.0 * Math.cos(time / 2 + gene) : time == gene % 20 ? 25 : 0;

        Ranking ranking = rank(course(940, Sampling.even(20), 1, signal));

        assertThat(Arrays.stream(ranking.order()).limit(300)).allMatch(row -> row < 900);
    }

    @Test
    void aSharedResponseOfOneSampleLeadsGentleRampsAndIsMarked() {
        // In units of a noise of a quarter of a doubling: 8- to 32-fold at one time, and ramps of under twofold.
        TimeCourse course = course(
                2000,
                Sampling.even(8),
                1,
                (gene, time) -> gene < 60 ? (time == 2 ? 12 + gene / 7.5 : 0) : gene < 660 ? time / 2 : 0);

        Ranking ranking = rank(course);

        SeriesRanking series = ranking.series().getFirst();
        assertThat(Arrays.stream(ranking.order()).limit(80).filter(row -> row < 60))
                .hasSizeGreaterThan(55);
        assertThat(series.restsOn().subList(0, 60)).containsOnly("time 2");
        assertThat(series.restsOn().subList(60, 660))
                .filteredOn(name -> !name.isEmpty())
                .hasSizeLessThan(18);
        assertThat(series.curves().fitted(59, 2)).isCloseTo(19.9, within(3.0));
    }

    @Test
    void aStrongResponseOnWhichReplicatesAgreeIsNoNoisyArray() {
        Ranking ranking = rank(course(600, replicated(6, 3), 1, (gene, time) -> time == 1 ? 8 * Math.sin(gene) : 0));

        assertThat(ranking.notes()).noneMatch(note -> note.contains("count for less"));
        assertThat(ranking.genes()).filteredOn(gene -> gene.q() < 0.05).hasSizeGreaterThan(500);
    }

    @Test
    void aGeneThatRespondsStronglyInOneSeriesLeadsThoseThatDriftInBoth() {
        Rankings.Signal drift = (gene, time) -> gene >= 10 && gene < 700 ? time * gene / 1000 : 0;
        TimeCourse resting = course(1000, replicated(6, 2), 1, drift);
        TimeCourse stimulated =
                course(1000, replicated(6, 2), 2, (gene, time) -> gene < 10 && time > 0 ? 12 : drift.at(gene, time));

        Ranking both = Rankings.ranker(2).rank(Rankings.experiment(resting, stimulated), quick().build());

        assertThat(Arrays.stream(both.order()).limit(30).filter(row -> row < 10))
                .hasSize(10);
    }

    @Test
    void seriesThatShareTheirSubjectsAreNotCombinedAsIndependent() {
        List<Sample> donors = MadeUp.ofSubjects(MadeUp.samples("", 5, 3), "d", 3);
        TimeCourse course = course(2000, Sampling.of(donors), 1, (_, _) -> 0);

        Ranking twice = Rankings.ranker(2).rank(Rankings.experiment(course, course), quick().build());

        assertThat(MadeUp.shareBelow5Percent(column(twice, GeneScore::p))).isBetween(0.03, 0.06);
    }

    @Test
    void aNoisyArrayCountsForLessAndIsNamed() {
        Random random = new Random(2);
        TimeCourse course = course(
                800,
                Sampling.even(16),
                1,
                (gene, time) ->
                        (gene < 200 ? Math.cos(time / 2 + gene) : 0) + (time == 5 ? 1.7 * random.nextGaussian() : 0));

        assertThat(rank(course).notes()).anyMatch(note -> note.endsWith("count for less: time 5."));
    }

    @Test
    void replicatesThatAgreeAreEvidenceEvenWithoutOrder() {
        Sampling sampling = replicated(5, 3);
        TimeCourse course = course(
                500,
                sampling,
                1,
                (gene, time) -> gene < 100
                        ? 2
                                * new Random(gene * 7919L + Math.round(time) * 104_729)
                                        .doubles(3)
                                        .sum()
                                * 2
                        : 0);

        assertThat(goodness(rank(course), first(100, 500))).isGreaterThan(0.9);
    }

    @Test
    void aReplicatesOwnLevelIsNoRegulation() {
        TimeCourse course = course(1000, replicated(6, 3), 1, (_, _) -> 0);
        double[] batches = new Random(2).doubles(3000, -2, 2).toArray();
        Arrays.setAll(course.values(), cell -> course.values()[cell] + batches[cell / 18 * 3 + cell % 3]);

        assertThat(rank(course, quick()).genes()).noneMatch(gene -> gene.q() < 0.05);
    }

    @Test
    void offsetsOfWholeArraysAreRemovedButNotAResponseOfMostGenes() {
        double[] offsets = new Random(2).doubles(16, -2, 2).toArray();

        Ranking shifted = rank(
                course(
                        1500,
                        Sampling.even(16),
                        1,
                        (gene, time) -> offsets[(int) time] + (gene < 150 ? 2 * Math.cos(time / 2 + gene) : 0)),
                quick());
        Ranking induced =
                rank(course(1500, Sampling.even(16), 1, (gene, time) -> gene < 900 && time > 7 ? 4 : 0), quick());

        assertThat(shifted.notes()).anyMatch(note -> note.contains("not normalised"));
        assertThat(shifted.genes().stream().skip(150).filter(gene -> gene.p() < 0.05))
                .hasSizeBetween(45, 90);
        assertThat(induced.notes()).noneMatch(note -> note.contains("not normalised"));
        assertThat(goodness(induced, first(900, 1500))).isGreaterThan(0.99);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 12, 100})
    void ranksASmallPanel(int genes) {
        int regulated = genes * 2 / 5;

        Ranking ranking = rank(course(
                genes, Sampling.even(24), 1, (gene, time) -> gene < regulated ? 2.5 * Math.cos(time / 3 + gene) : 0));

        assertThat(goodness(ranking, first(regulated, genes))).isEqualTo(1);
        assertThat(ranking.genes().subList(0, regulated)).allMatch(gene -> gene.q() < 0.05);
    }

    @Test
    void widelyUnevenTimesAreFittedInOrderAndGiveNoPeriods() {
        Sampling sampling = Sampling.of(0, 5, 15, 30, 60, 120, 480, 1440);

        Ranking ranking =
                rank(course(500, sampling, 1, (gene, time) -> gene < 100 ? 4 * time / (time + 20 + gene) : 0));

        assertThat(goodness(ranking, first(100, 500))).isGreaterThan(0.85);
        assertThat(ranking.series().getFirst().regulators())
                .isNotEmpty()
                .allMatch(mode -> Double.isNaN(mode.period()) && Double.isNaN(mode.halfLife()));
    }

    @Test
    void severalSeriesAreRankedApartAndCombinedWithACalibratedP() {
        Rankings.Signal signal = (gene, time) -> gene < 300 ? 0.8 * Math.cos(time / 2 + gene) : 0;
        TimeCourse a = course(3300, Sampling.even(12), 1, signal);
        TimeCourse b = course(3300, Sampling.even(16), 2, signal);

        Ranking both = Rankings.ranker(2).rank(Rankings.experiment(a, b), quick().build());

        Ranking alone = rank(b, quick());
        assertThat(both.series().get(1).genes()).isEqualTo(alone.genes());
        assertThat(goodness(both, first(300, 3300))).isGreaterThan(goodness(alone, first(300, 3300)) + 0.03);
        assertThat(Arrays.stream(column(both, GeneScore::p))
                                .skip(300)
                                .filter(p -> p < 0.05)
                                .count()
                        / 3000.0)
                .isBetween(0.035, 0.06);
    }

    @Property(tries = 150, seed = "1")
    void anyUsableInputGivesFiniteResults(@ForAll long seed) {
        Random random = new Random(seed);
        Sampling sampling =
                Problem.sampling(random.nextInt(4, 15), random.nextBoolean() ? 1 : 8, random.nextInt(1, 4), random);
        int genes = random.nextBoolean() ? random.nextInt(1, 6) : random.nextInt(6, 60);
        TimeCourse course = course(genes, sampling, seed, (_, _) -> 0);
        int width = sampling.sampleCount();
        int form = random.nextInt(7);
        double[] x = course.values();
        for (int cell = 0; cell < x.length; cell++) {
            int t = sampling.timeIndex(cell % width);
            x[cell] = switch (form) {
                case 0 -> cell >= width && random.nextInt(3) == 0 ? Double.NaN : x[cell];
                case 1 -> t == 1 ? Double.NaN : x[cell];
                case 2 -> x[cell % width];
                case 3 -> sampling.time(t) * (1 + Math.floorDiv(cell, width));
                case 4 -> cell % width == cell / width % width ? 1 : 0;
                case 5 -> t % 2;
                default -> t == 0 ? 0 : x[cell];
            };
        }
        double span = sampling.time(sampling.timeCount() - 1);
        RankSettings.Builder settings = quick().restarts(1);
        switch (random.nextInt(4)) {
            case 0 -> settings.method(Method.PAPER);
            case 1 -> settings.period(new PeriodBand(2, Math.max(2, span / 2)));
            default -> settings.seed(seed);
        }

        Ranking ranking = rank(course, settings);

        assertThat(ranking.order()).doesNotHaveDuplicates().hasSize(genes);
        assertThat(ranking.genes()).noneMatch(gene -> gene.status() == GeneStatus.FIT_FAILED);
        for (GeneScore gene : ranking.genes().stream()
                .filter(each -> each.status() == GeneStatus.OK)
                .toList()) {
            assertThat(gene.score()).isFinite();
            assertThat(gene.regulation()).isBetween(-1e-9, 1.0);
            if (ranking.settings().method() == Method.DEFAULT) {
                assertThat(gene.p()).isPositive().isLessThanOrEqualTo(gene.q());
                assertThat(gene.q()).isLessThanOrEqualTo(1);
            }
        }
    }
}
