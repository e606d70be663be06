package org.kmrank.prepare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kmrank.data.Sample;
import org.kmrank.data.Series;
import org.kmrank.data.Transform;

/** Four times have two cultures each, and each culture has two columns. */
class TechnicalReplicatesTest {
    private static final int GENES = 1500;

    private final Random random = new Random(1);
    private final double[] levels =
            random.doubles(GENES).map(_ -> random.nextGaussian(0, 1.5)).toArray();
    private final double[] cultures =
            random.doubles(GENES * 8).map(_ -> random.nextGaussian()).toArray();

    private double log(int gene, int column) {
        return levels[gene] + 0.15 * cultures[8 * gene + (column >> 1)];
    }

    private static Series prepare(Tables.Cell cell) {
        return Tables.prepare(GENES, 16, s -> Tables.column("s" + s, s >> 2, ""), cell, Transform.AUTO)
                .only();
    }

    @ParameterizedTest
    @CsvSource({"500, 0, 8", "30, 0, 8", "500, 0.005, 8", "1500, 0.02, 16", "30, 0.05, 16"})
    void countsAreSummedOnlyIfTheyAgreeToCountingError(double depth, double variation, int samples) {
        Series series = prepare((gene, s) -> Tables.poisson(
                depth * (1 + s % 2) * Math.exp(log(gene, s) + variation * random.nextGaussian()), random));
        assertThat(series.course().sampleCount()).isEqualTo(samples);
    }

    @ParameterizedTest
    @CsvSource({"0, 8", "0.01, 8", "0.06, 16"})
    void arraysAreAveragedOnlyIfNearlyIdentical(double noise, int samples) {
        assertThat(prepare((gene, s) -> log(gene, s) + noise * random.nextGaussian())
                        .course()
                        .sampleCount())
                .isEqualTo(samples);
    }

    @ParameterizedTest
    @CsvSource({"2000, 0, 15", "150, 0.02, 16"})
    void oneCloseCoupleAmongCulturesIsMergedOnlyBeyondDoubt(double depth, double variation, int samples) {
        Series series = prepare((gene, s) -> Tables.poisson(
                depth * Math.exp(log(gene, s) + (s < 2 ? variation : 0.1) * random.nextGaussian()), random));
        assertThat(series.course().sampleCount()).isEqualTo(samples);
    }

    @Test
    void aCopiedColumnAddsNoReads() {
        Series series = prepare((gene, s) -> gene == 0 ? 101 : Math.rint(300 * Math.exp(log(gene, s))));
        assertThat(series.course().sampling().samples())
                .extracting(Sample::name)
                .contains("s0+s1", "s14+s15");
        assertThat(series.libraries().countOf(series.course().value(0, 3), 3)).isCloseTo(101, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource({"COUNTS, 5.357552", "LOG2, 4", "NONE, 20"})
    void aLibrarysCountsAreSummedAndItsLogsAveraged(Transform transform, double expected) {
        // The other genes make all sizes 1, and log2(8 + 32 + 1) is 5.357552.
        double[] values = {8, 32, 5, 6, 70};
        Series series = Tables.prepare(
                        4,
                        5,
                        s -> new RawTable.Column(
                                new Sample("s" + s, Math.max(1, s), "", "", List.of()),
                                List.of(""),
                                s < 2 ? "one" : ""),
                        (gene, s) -> gene == 0 ? values[s] : s < 2 ? 50 : 100,
                        transform)
                .only();
        assertThat(series.course().value(0, 0)).isCloseTo(expected, within(1e-6));
    }
}
