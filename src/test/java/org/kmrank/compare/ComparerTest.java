package org.kmrank.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.kmrank.score.MadeUp.calls;
import static org.kmrank.score.MadeUp.experiment;
import static org.kmrank.score.MadeUp.normal;
import static org.kmrank.score.MadeUp.ofSubjects;
import static org.kmrank.score.MadeUp.samples;
import static org.kmrank.score.MadeUp.shareBelow5Percent;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.kmrank.cluster.Clusters;
import org.kmrank.cluster.Panel;
import org.kmrank.curves.Departures;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.InputException;
import org.kmrank.data.Sample;
import org.kmrank.data.Series;
import org.kmrank.data.Tasks;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Monitor;
import org.kmrank.score.MadeUp;
import org.kmrank.score.MadeUp.Signal;
import org.kmrank.score.Measurements;
import org.kmrank.stats.Median;

class ComparerTest {
    private static final int GENES = 400;
    private static final int DIFFERING = 80;
    /** Every gene responds, alike in all series. */
    private static final Signal SHARED = (gene, sample) -> 3 * Math.sin(sample.time() / 2 + gene);

    private static final List<List<Sample>> PLAIN = List.of(samples("a", 6, 3), samples("b", 6, 3));

    @SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
    enum Layout {
        UNEQUAL_REPLICATES(List.of(samples("a", 6, 4), samples("b", 6, 2))),
        THREE_TIMES(List.of(samples("a", 3, 3), samples("b", 3, 3))),
        NO_REPLICATES(List.of(samples("a", 14, 1), samples("b", 14, 1))),
        OTHER_TIMES(List.of(
                samples("a", 8, 2),
                samples("b", 8, 2).stream().map(s -> s.withTime(s.time() + 0.5)).toList())),
        ONE_BASELINE(List.of(fromBaseline("a"), fromBaseline("b"))),
        SAME_SUBJECTS(List.of(ofSubjects(samples("a", 5, 4), "d", 4), ofSubjects(samples("b", 5, 4), "d", 4))),
        OWN_SUBJECTS(List.of(ofSubjects(samples("a", 5, 4), "a", 4), ofSubjects(samples("b", 5, 4), "b", 4)));

        final List<List<Sample>> series;

        Layout(List<List<Sample>> series) {
            this.series = series;
        }
    }

    private static List<Sample> fromBaseline(String series) {
        return Stream.concat(
                        samples("start", 1, 3).stream().map(sample -> sample.withSeries(series)),
                        samples(series, 5, 3).stream().skip(3))
                .toList();
    }

    private static Comparison compare(Experiment experiment) {
        return compare(experiment, CompareSettings.builder());
    }

    private static Comparison compare(Experiment experiment, CompareSettings.Builder settings) {
        return new Comparer(MadeUp.BACKEND, MadeUp.WORKERS, Monitor.NONE).compare(experiment, settings.build());
    }

    private static double[] column(List<GeneDifference> genes, ToDoubleFunction<GeneDifference> figure) {
        return genes.stream().mapToDouble(figure).toArray();
    }

    /** A subject's own level and slope in a series, which it has in every gene. */
    private static double own(int gene, Sample sample) {
        return sample.subject().isEmpty()
                ? 0
                : 2 * normal(gene, sample.subject())
                        + 0.4 * (sample.time() - 2) * normal(sample.subject(), sample.series(), gene);
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "UNEQUAL_REPLICATES",
                "ONE_BASELINE",
                "SAME_SUBJECTS",
                "OWN_SUBJECTS",
                "OTHER_TIMES",
                "NO_REPLICATES"
            })
    void differencesAreTestedAgainstAThresholdAndClustered(Layout layout) {
        // Half the genes differ by the threshold, from the second time on. A quarter differ by thrice that, up or down.
        Signal signal = (gene, sample) -> SHARED.at(gene, sample)
                + own(gene, sample)
                + (sample.series().equals("b") && sample.time() > 0
                        ? gene < 200 ? 4 : gene < 250 ? 12 : gene < 300 ? -12 : 0
                        : 0);
        Experiment experiment = experiment(GENES, 1, signal, layout.series);
        Series joined = experiment.joined(experiment.series());
        Measurements genes = new Measurements(joined.usable(), joined.transform(), MadeUp.BACKEND, MadeUp.WORKERS);
        Differences differences = new Differences(genes, List.of("a", "b"), "a", "b", MadeUp.BACKEND, MadeUp.WORKERS);
        Differences.Fitted fitted = differences.fitted();
        Departures departures = Departures.fromZero(fitted.curves(), differences.times());

        double[] p = column(
                compare(experiment, CompareSettings.builder().minChange(4)).genes(), GeneDifference::p);
        int[] numbers = Clusters.of(
                        List.of(new Panel(
                                "b", departures, fitted.unsmoothed(), joined.usablePlaces(), false, Tasks.IN_TURN)),
                        GENES,
                        row -> row >= 200 && row < 300,
                        null,
                        Tasks.IN_TURN)
                .numbers();

        assertThat(shareBelow5Percent(Arrays.copyOf(p, 200))).isLessThan(0.06);
        // Subjects of one series each leave a difference an error of about 2. Without replicates, the step is in part
        // noise.
        assertThat(shareBelow5Percent(Arrays.copyOfRange(p, 200, 300)))
                .isGreaterThan(layout == Layout.OWN_SUBJECTS ? 0.6 : layout == Layout.NO_REPLICATES ? 0.8 : 0.95);
        assertThat(Arrays.copyOfRange(numbers, 200, 250)).containsOnly(numbers[200]);
        assertThat(Arrays.copyOfRange(numbers, 250, 300)).containsOnly(3 - numbers[200]);
    }

    @ParameterizedTest
    @EnumSource
    void eachDesignFindsItsDifferencesAndHoldsItsLevel(Layout layout) {
        double last = layout.series.getFirst().getLast().time();
        Signal signal = (gene, sample) -> SHARED.at(gene, sample)
                + own(gene, sample)
                + (gene < DIFFERING && sample.series().equals("b") ? 9 * sample.time() / last : 0);
        List<GeneDifference> nulls = new ArrayList<>();
        List<GeneDifference> differing = new ArrayList<>();
        for (int set = 0; set < 6; set++) {
            List<GeneDifference> genes =
                    compare(experiment(GENES, set, signal, layout.series)).genes();
            differing.addAll(genes.subList(0, DIFFERING));
            nulls.addAll(genes.subList(DIFFERING, GENES));
        }

        assertThat(shareBelow5Percent(column(nulls, GeneDifference::p))).isLessThan(0.075);
        assertThat(shareBelow5Percent(column(nulls, GeneDifference::pShape))).isLessThan(0.075);
        assertThat(shareBelow5Percent(column(differing, GeneDifference::q))).isGreaterThan(0.8);
        assertThat(shareBelow5Percent(column(differing, GeneDifference::pShape)))
                .isGreaterThan(0.7);
        assertThat(Median.of(column(differing, GeneDifference::difference))).isCloseTo(9, within(1.5));
        assertThat(Median.of(column(differing, GeneDifference::differenceTime))).isEqualTo(last);
    }

    @Test
    void aConstantOffsetIsADifferenceButNoneOfShape() {
        Signal signal =
                (gene, sample) -> SHARED.at(gene, sample) + (sample.series().equals("b") ? 3 * (gene % 3 - 1) : 0);
        List<GeneDifference> offset = IntStream.range(0, 12)
                .mapToObj(set -> compare(experiment(GENES, set, signal, PLAIN)).genes())
                .flatMap(genes ->
                        IntStream.range(0, GENES).filter(gene -> gene % 3 == 0).mapToObj(genes::get))
                .toList();

        assertThat(shareBelow5Percent(column(offset, GeneDifference::q))).isGreaterThan(0.95);
        assertThat(shareBelow5Percent(column(offset, GeneDifference::pShape))).isLessThan(0.07);
        assertThat(Median.of(column(offset, GeneDifference::difference))).isCloseTo(-3, within(0.3));
    }

    @Test
    void subjectsThatRespondMoreOrLessStronglyGiveNoCalls() {
        Signal signal = (gene, sample) -> SHARED.at(gene, sample) * (1 + 0.5 * normal(gene, sample.subject()));

        assertThat(IntStream.range(0, 4)
                        .mapToLong(set -> calls(column(
                                compare(experiment(
                                                1000,
                                                set,
                                                (gene, sample) -> signal.at(gene + 1000 * set, sample),
                                                Layout.OWN_SUBJECTS.series))
                                        .genes(),
                                GeneDifference::p)))
                        .sum())
                .isLessThanOrEqualTo(2);
    }

    @Test
    void swappingTheReferenceChangesOnlyTheSigns() {
        Experiment experiment = experiment(
                GENES,
                1,
                (gene, sample) -> normal(gene, sample) > 2 ? Double.NaN : normal(gene, sample.series(), sample.time()),
                PLAIN);

        List<GeneDifference> first = compare(experiment).genes();
        List<GeneDifference> swapped =
                compare(experiment, CompareSettings.builder().reference("B")).genes();

        assertThat(swapped)
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("difference")
                .isEqualTo(first);
        assertThat(column(swapped, gene -> -gene.difference()))
                .containsExactly(column(first, GeneDifference::difference));
    }

    @Test
    void eachOfSeveralSeriesIsSetAgainstTheOneNamedLikeAControl() {
        Signal signal = (gene, sample) -> SHARED.at(gene, sample)
                + (gene / 40 == List.of("drug", "heat", "mock").indexOf(sample.series()) && gene < 80
                        ? -2 * sample.time()
                        : 0);

        Comparison comparison = compare(experiment(
                GENES, 1, signal, List.of(samples("drug", 5, 3), samples("heat", 5, 3), samples("mock", 5, 3))));

        assertThat(comparison.reference()).isEqualTo("mock");
        assertThat(Arrays.copyOf(comparison.order(), 80))
                .doesNotContain(IntStream.range(80, GENES).toArray());
        assertThat(comparison.genes().subList(0, 80)).allMatch(gene -> gene.q() < 0.05 && gene.difference() < -4);
        List<GeneDifference> ofHeat = comparison.contrasts().getLast().genes();
        assertThat(ofHeat.subList(40, 80)).allMatch(gene -> gene.q() < 0.05);
        assertThat(ofHeat.subList(0, 40)).filteredOn(gene -> gene.q() < 0.05).hasSizeLessThan(4);
    }

    @Test
    void twoPairsOfSeriesAtDifferentTimesAreComparedWithEachOther() {
        Function<String, List<Sample>> later = name -> samples(name, 6, 2).stream()
                .map(s -> s.withTime(s.time() + 0.5))
                .toList();
        Signal signal = (gene, sample) -> gene < DIFFERING && sample.time() % 1 > 0 ? 8 : 0;

        Comparison comparison = compare(experiment(
                GENES, 1, signal, List.of(samples("a", 6, 2), later.apply("b"), samples("c", 6, 2), later.apply("d"))));

        assertThat(calls(column(comparison.genes(), GeneDifference::p))).isBetween(DIFFERING - 8L, DIFFERING + 12L);
    }

    @Test
    void subjectsThatLinkFewTimesAreSaidToHideTheShape() {
        // The first two times are of the same subjects, and each later sample is of another.
        List<List<Sample>> mostlyOnce = Stream.of("a", "b")
                .map(name -> ofSubjects(samples(name, 4, 3), name, 3).stream()
                        .map(s ->
                                new Sample(s.name(), s.time(), name, s.time() < 2 ? s.subject() : s.name(), List.of()))
                        .toList())
                .toList();

        assertThat(compare(experiment(30, 1, SHARED, mostlyOnce)).notes())
                .anyMatch(note -> note.contains("p_shape can't see"));
        assertThat(compare(experiment(30, 1, SHARED, Layout.OWN_SUBJECTS.series))
                        .notes())
                .noneMatch(note -> note.contains("p_shape can't see"));
    }

    @Test
    void aLeastChangeLeavesTheLargeDifferencesOfAnySeriesAndThoseAreClustered() {
        // 40 genes rise by 8 in b, 40 fall by 8 in c, and 120 rise by 3 in both.
        Signal signal = (gene, sample) -> sample.time()
                / 4
                * switch (sample.series()) {
                    case "b" -> gene < 40 ? 8 : gene >= 80 && gene < 200 ? 3 : 0;
                    case "c" -> gene < 40 ? 0 : gene < 80 ? -8 : gene < 200 ? 3 : 0;
                    default -> 0;
                };
        Experiment three =
                experiment(GENES, 1, signal, List.of(samples("a", 5, 4), samples("b", 5, 4), samples("c", 5, 4)));

        Comparison comparison = compare(three, CompareSettings.builder().minChange(3));

        assertThat(compare(three).genes().subList(80, 200))
                .filteredOn(gene -> gene.q() < 0.05)
                .hasSizeGreaterThan(90);
        assertThat(comparison.genes().subList(0, 80))
                .filteredOn(gene -> gene.q() < 0.05)
                .hasSizeGreaterThan(70);
        assertThat(shareBelow5Percent(column(comparison.genes().subList(80, 200), GeneDifference::p)))
                .isLessThan(0.1);
        int[] numbers = comparison.clusters().numbers();
        assertThat(Arrays.stream(numbers, 0, 40).filter(number -> number > 0).distinct())
                .hasSize(1)
                .doesNotContain(numbers[40]);
    }

    @Test
    void aGeneThatIsConstantInOneSeriesIsTestedAndOneThatIsAbsentIsNot() {
        Experiment noisy =
                experiment(50, 1, (gene, sample) -> gene == 1 && sample.series().equals("a") ? Double.NaN : 0, PLAIN);
        TimeCourse a = noisy.series().getFirst().course();
        Arrays.fill(a.values(), 0, a.sampleCount(), -8);

        List<GeneDifference> genes = compare(new Experiment(
                        List.of(Series.screen("a", a), noisy.series().getLast()), List.of()))
                .genes();

        assertThat(genes.get(0).q()).isLessThan(1e-4);
        assertThat(genes.get(1).status()).isEqualTo(GeneStatus.TOO_FEW_VALUES);
    }

    @Test
    void batchesThatAreTheSeriesLeaveTheShapeAloneToTest() {
        Signal signal = (gene, sample) -> 5 * normal(gene, sample.series())
                + (gene < DIFFERING && sample.series().equals("b") ? 2 * sample.time() : 0);

        Comparison comparison = compare(experiment(GENES, 1, signal, batched(PLAIN, Sample::series)));

        assertThat(comparison.notes()).anyMatch(note -> note.contains("p tests the shape alone"));
        assertThat(calls(column(comparison.genes(), GeneDifference::p))).isBetween(DIFFERING - 2L, DIFFERING + 12L);
        assertThat(Median.of(column(comparison.genes().subList(0, DIFFERING), GeneDifference::difference)))
                .isCloseTo(10, within(1.0));
    }

    @Test
    void batchesThatAreTheSeriesAreMeasuredFromAfterASharedBaseline() {
        Signal signal = (gene, sample) -> gene < DIFFERING && sample.series().equals("b") ? 5 * sample.time() : 0;

        Comparison comparison = compare(experiment(
                GENES, 1, signal, batched(Layout.ONE_BASELINE.series, s -> s.time() == 0 ? "a" : s.series())));

        assertThat(comparison.notes()).anyMatch(note -> note.contains("from that at time 1."));
        assertThat(Median.of(column(comparison.genes().subList(0, DIFFERING), GeneDifference::difference)))
                .isCloseTo(15, within(1.0));
    }

    private static List<List<Sample>> batched(List<List<Sample>> all, Function<Sample, String> batch) {
        return all.stream()
                .map(series -> series.stream()
                        .map(s -> new Sample(s.name(), s.time(), s.series(), "", List.of(batch.apply(s))))
                        .toList())
                .toList();
    }

    @Test
    void whatCannotBeAnsweredIsRefusedWithItsCause() {
        List<Sample> later =
                samples("b", 6, 3).stream().map(s -> s.withTime(s.time() + 10)).toList();

        Map.of(
                        List.of(PLAIN.getFirst()),
                        "two series",
                        List.of(samples("a", 501, 1), samples("b", 500, 1)),
                        "1000 times",
                        List.of(PLAIN.getFirst(), later),
                        "different stretches of time",
                        batched(PLAIN, sample -> sample.series() + sample.time()),
                        "--batch-column none")
                .forEach((series, cause) -> assertThatThrownBy(() -> compare(experiment(30, 1, SHARED, series)))
                        .isInstanceOf(InputException.class)
                        .hasMessageContaining(cause));
        assertThatThrownBy(() -> compare(
                        experiment(30, 1, SHARED, PLAIN),
                        CompareSettings.builder().reference("c")))
                .hasMessageContaining("which are a, b");
        assertThat(compare(experiment(30, 1, SHARED, Layout.NO_REPLICATES.series))
                        .notes())
                .anyMatch(note -> note.startsWith("Warning: without replicates"));
    }
}
