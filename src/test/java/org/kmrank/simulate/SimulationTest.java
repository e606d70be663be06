package org.kmrank.simulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.kmrank.data.GeneScales;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.simulate.Treatment.Difference;

class SimulationTest {
    private static final int GENES = 4000;
    /** Two samples at each of six times. */
    private static final Sampling TWICE = Sampling.of(0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5);

    private static final Simulation NOISE = new Simulation(Scenario.MODULES, GENES, 0, TWICE, 0);

    private static double mean(int count, IntToDoubleFunction value) {
        return IntStream.range(0, count).mapToDouble(value).average().orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({"PAPER, 0, 0.06", "MODULES, 0.38, 0.55"})
    void threePatternsHoldTheSharedNoise(Scenario scenario, double least, double most) {
        TimeCourse course = Simulation.of(scenario, 1000, 100).draw(1).course();
        double[] values = GeneScales.of(course).standardise(course).values();

        double[] singular = new SimpleMatrix(1000, 100, true, values).svd(true).getSingularValues();

        assertThat(mean(3, k -> singular[k] * singular[k]) * 3 / values.length).isBetween(least, most);
    }

    @ParameterizedTest
    @CsvSource({"1, 0, true", "2, 0, false", "0, 2, true", "1, 1, false"})
    void aSubjectsSamplesAreCorrelatedAsItsLevelAndCourseSay(double level, double course, boolean arePaired) {
        Simulation.Sample sample = NOISE.with(new Subjects(level, course, arePaired))
                .with(new Treatment(0, Difference.SHAPE, 1))
                .draw(2);
        TimeCourse control = sample.course();
        TimeCourse treated = sample.courses().getLast();
        double variance = mean(GENES, g -> mean(12, s -> control.value(g, s) * control.value(g, s)));
        double total = 1 + level * level + course * course;

        double overConditions = mean(GENES, g -> mean(12, s -> control.value(g, s) * treated.value(g, s)));
        double overSubjects = mean(GENES, g -> mean(12, s -> control.value(g, s) * control.value(g, s ^ 1)));
        double ofSubjectMean = mean(GENES, g -> Math.pow(mean(6, t -> control.value(g, 2 * t)), 2));

        assertThat(overConditions / variance).isCloseTo(arePaired ? 1 - 1 / total : 0, within(0.04));
        assertThat(overSubjects / variance).isCloseTo(0, within(0.04));
        assertThat(ofSubjectMean / variance).isCloseTo((level * level + 1 / 6.0) / total, withinPercentage(10));
        assertThat(treated.sampling().samples().getFirst().subject()).isEqualTo(arePaired ? "subject1" : "subject3");
    }

    @ParameterizedTest
    @EnumSource
    void onlyTheGenesOfTheTruthDiffer(Difference difference) {
        Simulation.Sample sample = new Simulation(Scenario.RESPONSES, 200, 80, TWICE, 0)
                .with(new Treatment(20, difference, 1e4))
                .draw(3);

        assertThat(sample.trueGenes()).hasSize(20).isSubsetOf(sample.regulatedGenes());
        for (int gene = 0; gene < 200; gene++) {
            double[] treated = sample.courses().getLast().row(gene);
            double[] control = sample.course().row(gene);
            double[] gaps = new double[12];
            Arrays.setAll(gaps, s -> Math.abs(treated[s] - control[s]));
            double largest = Arrays.stream(gaps).max().orElseThrow();
            assertThat(largest > 200).isEqualTo(sample.truth()[gene]);
            if (sample.truth()[gene]) {
                assertThat(gaps[0] / largest).isCloseTo(difference == Difference.OFFSET ? 1 : 0, within(0.01));
            }
        }
    }
}
