package org.kmrank.quality;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.SingularValueDecomposition;
import org.junit.jupiter.api.Test;
import org.kmrank.PublicData;
import org.kmrank.api.Analyser;
import org.kmrank.api.BackendChoice;
import org.kmrank.api.Experiments;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneScales;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.Ranking;
import org.kmrank.stats.Orthonormal;

class QualityTest {
    private static final int GENES = 300;
    private static final int SAMPLES = 18;

    /** Six times with three replicates, whose genes each have a level, a course and a difference between series. */
    private static Series series(String name, Consumer<double[]> spoil) {
        SplittableRandom truth = new SplittableRandom(1);
        SplittableRandom noise = new SplittableRandom(name.hashCode());
        double[] values = new double[GENES * SAMPLES];
        for (int gene = 0; gene < GENES; gene++) {
            double level = 5 * truth.nextGaussian() + (gene % 10 == 1 && name.equals("b") ? 8 : 0);
            double slope = truth.nextGaussian() * (gene % 3 == 0 ? 2 : 0);
            double[] row = new double[SAMPLES];
            Arrays.setAll(row, s -> level + slope * Math.floorDiv(s, 3) + noise.nextGaussian());
            spoil.accept(row);
            System.arraycopy(row, 0, values, gene * SAMPLES, SAMPLES);
        }
        Sampling sampling = Sampling.of(IntStream.range(0, SAMPLES)
                .mapToObj(s -> new Sample(name + s, Math.floorDiv(s, 3), name, "", List.of()))
                .toList());
        return Series.screen(
                name,
                new TimeCourse(
                        IntStream.range(0, GENES).mapToObj(gene -> "g" + gene).toList(), sampling, values));
    }

    private static Ranking rank(Series... series) {
        return rank(new Experiment(List.of(series), List.of()));
    }

    private static Ranking rank(Experiment experiment) {
        return Analyser.builder()
                .backend(BackendChoice.CPU)
                .build()
                .rank(experiment, RankSettings.builder().build());
    }

    private static List<String> flags(Ranking ranking) {
        return ranking.quality().samples().stream()
                .filter(check -> !check.isOk())
                .map(check -> check.sample().name() + " " + check.flag())
                .toList();
    }

    private static void swap(double[] row, int a, int b) {
        double first = row[a];
        row[a] = row[b];
        row[b] = first;
    }

    private static long calls(Ranking ranking) {
        return ranking.genes().stream().filter(gene -> gene.q() < 0.05).count();
    }

    @Test
    void aSwapIsNamedAndLeftOutSoThatTheCallsComeBack() {
        Ranking clean = rank(series("a", _ -> {}));
        Ranking spoiled = rank(series("a", row -> swap(row, 0, 17)));

        assertThat(flags(clean)).isEmpty();
        assertThat(flags(spoiled)).containsExactly("a0 misplaced: fits time 5", "a17 misplaced: fits time 0");
        assertThat(spoiled.quality().samples().getFirst().weight()).isZero();
        assertThat(spoiled.notes()).anyMatch(note -> note.startsWith("Warning: sample a17: misplaced"));
        assertThat((double) calls(spoiled)).isGreaterThan(0.9 * (double) calls(clean));
    }

    @Test
    void aSwapBetweenSeriesIsNamed() {
        Series a = series("a", _ -> {});
        Series b = series("b", _ -> {});
        double[] ofA = a.course().values().clone();
        double[] ofB = b.course().values().clone();
        for (int cell = 7; cell < ofA.length; cell += SAMPLES) {
            ofA[cell] = b.course().values()[cell];
            ofB[cell] = a.course().values()[cell];
        }

        Ranking ranking = rank(
                a.withCourse(a.course().withValues(ofA)),
                b.withCourse(b.course().withValues(ofB)));

        assertThat(flags(ranking)).containsExactly("a7 misplaced: fits series b", "b7 misplaced: fits series a");
    }

    @Test
    void anOutlierIsNamedAndCountsForLess() {
        SplittableRandom random = new SplittableRandom(2);
        Ranking ranking = rank(series("a", row -> row[4] += 5 * random.nextGaussian()));

        assertThat(flags(ranking)).containsExactly("a4 outlier");
        assertThat(ranking.quality().samples().get(4).weight()).isBetween(0.01, 1.0 / 3);
    }

    @Test
    void identicalColumnsAreNamedAndTheStrangerIsLeftOut() {
        assertThat(flags(rank(series("a", row -> row[1] = row[16]))))
                .containsExactly("a1 identical to a16; misplaced: fits time 5", "a16 identical to a1");
    }

    @Test
    void componentsAndCorrelationsAreThoseOfTheTextbook() {
        Series series = series("a", _ -> {});
        TimeCourse centred = GeneScales.of(series.course()).centre(series.course());
        double[] singular = new SingularValueDecomposition(MatrixUtils.createRealMatrix(
                        IntStream.range(0, GENES).mapToObj(centred::row).toArray(double[][]::new)))
                .getSingularValues();
        TimeCourse two = new TimeCourse(
                List.of("first", "last"),
                Sampling.even(GENES),
                IntStream.range(0, 2 * GENES)
                        .mapToDouble(i -> series.course().value(i % GENES, i < GENES ? 0 : 17))
                        .toArray());
        TimeCourse z = GeneScales.of(two).standardise(two);

        Quality quality = Quality.of(new Experiment(List.of(series), List.of()), List.of());

        for (int k = 0; k < Quality.COMPONENTS; k++) {
            Component component = quality.components().get(k);
            double square = singular[k] * singular[k];
            assertThat(component.share()).isCloseTo(square / Orthonormal.dot(singular, singular), within(1e-9));
            assertThat(GENES * Orthonormal.dot(component.scores(), component.scores()) / square)
                    .isCloseTo(1, within(1e-9));
        }
        assertThat(quality.correlations()[0][17]).isCloseTo(Orthonormal.dot(z.row(0), z.row(1)) / GENES, within(1e-9));
    }

    /** On the genes that tell these two times apart in the mutant, each of the two lies at the other's time. */
    @Test
    void findsTheTwoSamplesThatLookSwappedInLeongsTable() {
        Ranking ranking = rank(Experiments.read(PublicData.file("genomes/leong2014-counts.csv")));

        assertThat(flags(ranking))
                .containsExactly("wt_120_r2 misplaced: fits time 180", "wt_180_r2 misplaced: fits time 120");
    }
}
