package org.kmrank.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.kmrank.rank.Rankings.course;
import static org.kmrank.rank.Rankings.rank;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.compare.CompareSettings;
import org.kmrank.compare.Comparer;
import org.kmrank.data.Experiment;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.rank.Regulator.Kind;
import org.kmrank.rhythm.Rhythm;
import org.kmrank.rhythm.RhythmChange;

class RhythmsTest {
    private static final PeriodBand DAILY = new PeriodBand(20, 28);
    private static final Sampling TWO_DAYS = hours(2, 48, 1);

    private static Sampling hours(int step, int end, int replicates) {
        return Sampling.of(IntStream.range(0, end / step * replicates)
                .mapToDouble(s -> Math.floorDiv(s, replicates) * step)
                .toArray());
    }

    private static RankSettings.Builder quick() {
        return RankSettings.builder().partitionings(1);
    }

    private static double wave(double time, double period, double peak) {
        return Math.cos(2 * Math.PI * (time - peak) / period);
    }

    private static double pulse(double time, double centre) {
        return Math.exp(-(time - centre) * (time - centre) / 18);
    }

    private static long count(int from, int to, IntPredicate holds) {
        return IntStream.range(from, to).filter(holds).count();
    }

    @Test
    void callsRhythmsAndNoOtherCourseThoughGenesShareNoise() {
        Random random = new Random(1);
        double[] steps = random.doubles(1200 * 24, -2, 2).toArray();
        double[] shared = random.doubles(24, -1, 1).toArray();
        TimeCourse course = course(1200, TWO_DAYS, 1, (gene, time) -> {
            int t = (int) time / 2;
            double own =
                    switch (gene / 100) {
                        case 0 -> 3 * wave(time, 24, gene);
                        case 1 -> time > 8 + gene % 32 ? 6 : 0;
                        case 2 -> 8 * pulse(time, 8 + gene % 32);
                        case 3 ->
                            Arrays.stream(steps, gene * 24, gene * 24 + t + 1).sum();
                        case 4 -> 3 * wave(time, 12, gene);
                        default -> 0;
                    };
            return own + Math.sin(gene) * shared[t];
        });

        List<GeneScore> genes = rank(course, quick().period(DAILY)).genes();

        IntPredicate isCalled = gene -> genes.get(gene).q() < 0.05;
        assertThat(count(0, 100, isCalled)).isGreaterThan(95);
        for (int from = 100; from < 1200; from += 100) {
            assertThat(count(from, from + 100, isCalled)).isLessThanOrEqualTo(5);
        }
    }

    @ParameterizedTest
    @CsvSource({"24, 0", "22, 0", "21, 6"})
    void errorsCoverPhaseAndAmplitudeOnATrendWithMissingCells(double shortest, double spread) {
        double[] periods = IntStream.range(0, 400)
                .mapToDouble(gene -> shortest + spread * gene / 400)
                .toArray();
        TimeCourse course = course(1000, TWO_DAYS, 2, (gene, time) -> {
            double own = gene < 400 ? 3 * wave(time, periods[gene], gene % 20) + time / 10 : 0;
            return time == gene % 97 ? Double.NaN : own;
        });

        List<Rhythm> rhythms =
                rank(course, quick().period(DAILY)).series().getFirst().rhythms();

        assertThat(count(0, 400, gene -> {
                    Rhythm rhythm = rhythms.get(gene);
                    return Math.abs(Math.IEEEremainder(rhythm.phase() - gene % 20, periods[gene]))
                            < 1.96 * rhythm.phaseSe();
                }))
                .isBetween(355L, 395L);
        assertThat(count(
                        0,
                        400,
                        gene -> Math.abs(rhythms.get(gene).amplitude() - 3)
                                < 1.96 * rhythms.get(gene).amplitudeSe()))
                .isBetween(355L, 395L);
        assertThat(count(0, 400, gene -> Math.abs(rhythms.get(gene).period() - periods[gene]) < 1.5))
                .isGreaterThan(340);
    }

    @Test
    void oneCycleGivesTheCosinorsWaveAndSaysWhatItCannotTell() {
        TimeCourse course = course(200, hours(4, 24, 2), 3, (gene, time) -> gene < 50 ? 4 * wave(time, 24, gene) : 0);

        Ranking ranking = rank(course, quick().period(DAILY));

        double cos = 0;
        double sin = 0;
        for (int s = 0; s < 12; s++) {
            double time = course.sampling().samples().get(s).time();
            cos += course.value(7, s) * wave(time, 24, 0) / 6;
            sin += course.value(7, s) * wave(time, 24, 6) / 6;
        }
        Rhythm rhythm = ranking.series().getFirst().rhythms().get(7);
        assertThat(rhythm.period()).isCloseTo(24, within(1e-9));
        assertThat(rhythm.phase()).isCloseTo(Math.atan2(sin, cos) * 12 / Math.PI, within(1e-9));
        assertThat(ranking.effect(7).amplitude()).isCloseTo(Math.hypot(cos, sin), within(1e-9));
        assertThat(ranking.notes()).filteredOn(note -> note.contains("pulse")).hasSize(1);
    }

    @Test
    void twoSamplesACycleFixNoWaveAndTheRunSaysSo() {
        TimeCourse course = course(200, hours(12, 96, 2), 3, (gene, time) -> gene < 50 ? 4 * wave(time, 24, 0) : 0);

        Ranking ranking = rank(course, quick().period(new PeriodBand(24, 24)));

        assertThat(ranking.series().getFirst().rhythms()).containsOnly(Rhythm.UNKNOWN);
        assertThat(Arrays.stream(ranking.order()).limit(45)).allMatch(gene -> gene < 50);
        assertThat(ranking.notes()).anyMatch(note -> note.contains("three different points"));
    }

    @Test
    void onlyASignificantDifferenceIsAChangeAndTheReferenceOnlyTurnsItRound() {
        double[][] amplitudes = {{3, 3}, {3, 0}, {0, 3}, {3, 3}, {1.2, 1.2}, {1.2, 1.2}, {0, 0}, {0, 0}};
        Sampling sampling = hours(4, 48, 2);
        Experiment experiment = Rankings.experiment(
                course(800, sampling, 4, (gene, time) -> amplitudes[gene / 100][0] * wave(time, 24, gene)),
                course(
                        800,
                        sampling,
                        5,
                        (gene, time) ->
                                2 + amplitudes[gene / 100][1] * wave(time, 24, gene + (gene / 100 == 3 ? 5 : 0))));

        List<RhythmChange> changes = compare(experiment, "s0");
        List<RhythmChange> swapped = compare(experiment, "s1");

        List<String> words =
                changes.stream().map(change -> change.kind().label()).toList();
        List<String> expected = List.of("same", "lost", "gained", "changed");
        assertThat(count(0, 400, gene -> words.get(gene).equals(expected.get(gene / 100))))
                .isGreaterThan(370);
        assertThat(count(400, 800, gene -> changes.get(gene).q() < 0.05)).isLessThan(12);
        assertThat(count(600, 800, gene -> words.get(gene).equals("none"))).isGreaterThan(185);
        assertThat(count(300, 400, gene -> Math.abs(changes.get(gene).phaseShift() - 5) < 1.5))
                .isGreaterThan(90);
        assertThat(swapped.stream().map(change -> change.kind().label()))
                .isEqualTo(words.stream()
                        .map(word -> switch (word) {
                            case "lost" -> "gained";
                            case "gained" -> "lost";
                            default -> word;
                        })
                        .toList());
        assertThat(swapped.get(300).amplitudeRatio())
                .isCloseTo(1 / changes.get(300).amplitudeRatio(), within(1e-9));
        assertThat(swapped.get(300).phaseShift()).isCloseTo(-changes.get(300).phaseShift(), within(1e-9));
    }

    private static List<RhythmChange> compare(Experiment experiment, String reference) {
        Workers workers = new Workers(2);
        return new Comparer(new CpuBackend(workers), workers, Monitor.NONE)
                .compare(
                        experiment,
                        CompareSettings.builder()
                                .reference(reference)
                                .period(DAILY)
                                .build())
                .contrasts()
                .getFirst()
                .rhythms();
    }

    @Test
    void aRegulatorThatComesBackHasAPeriodWithAnInterval() {
        SeriesRanking series = rank(
                        course(600, TWO_DAYS, 6, (gene, time) -> gene < 200 ? 3 * wave(time, 22, gene) : 0), quick())
                .series()
                .getFirst();

        Regulator first = series.regulators().getFirst();
        assertThat(first.kind()).isEqualTo(Kind.OSCILLATING);
        assertThat(first.periodLow()).isBetween(20.0, 22.0);
        assertThat(first.periodHigh()).isBetween(22.0, 24.0);
        assertThat(count(0, 200, gene -> series.modes().get(gene).mode() == 1)).isGreaterThan(190);
        assertThat(count(200, 600, gene -> series.modes().get(gene).mode() == 0))
                .isGreaterThan(385);
    }

    @ParameterizedTest
    @CsvSource({"1", "40"})
    void pulsesAreNoOscillationAtOneTimeOrStaggered(int centres) {
        TimeCourse course = course(
                600,
                TWO_DAYS,
                7,
                (gene, time) -> gene < 400 ? 8 * pulse(time, (centres == 1 ? 14 : 4) + gene % centres) : 0);

        List<Kind> kinds = rank(course, quick()).series().getFirst().regulators().stream()
                .map(Regulator::kind)
                .toList();

        assertThat(kinds).isNotEmpty().doesNotContain(Kind.OSCILLATING);
        assertThat(centres > 1 || kinds.getFirst() == Kind.TRANSIENT).isTrue();
    }

    @Test
    void threeTimesWithReplicatesHaveRegulatorsAndAWave() {
        TimeCourse course = course(400, hours(8, 24, 3), 8, (gene, time) -> gene < 100 && time == 8 ? 6 : 0);

        SeriesRanking series = rank(course, quick().period(DAILY)).series().getFirst();

        assertThat(series.regulators().getFirst().kind()).isEqualTo(Kind.TRANSIENT);
        assertThat(series.rhythms().getFirst().phase()).isCloseTo(8, within(1.5));
    }
}
