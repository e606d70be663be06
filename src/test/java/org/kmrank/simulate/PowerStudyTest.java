package org.kmrank.simulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.kmrank.data.Experiment;
import org.kmrank.data.Series;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Seeds;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.model.Method;
import org.kmrank.rank.GeneScore;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.Ranker;

class PowerStudyTest {
    @Test
    void theCallsAreThoseOfRankingEachSetAlone() {
        Ranker ranker = new Ranker(new CpuBackend(new Workers(2)), new Workers(2), Monitor.NONE);
        Simulation simulation = Simulation.of(Scenario.RESPONSES, 200, 30);
        RankSettings settings = RankSettings.builder().partitionings(1).build();
        RankSettings paper = RankSettings.builder().method(Method.PAPER).build();
        double found = 0;
        double falseShare = 0;
        for (int set = 0; set < 2; set++) {
            Simulation.Sample sample = simulation.draw(Seeds.derive(7, set));
            List<String> called = ranker.rank(sample.experiment(), settings).genes().stream()
                    .filter(gene -> gene.q() < 0.05)
                    .map(GeneScore::gene)
                    .toList();
            double hits = called.stream().filter(sample.trueGenes()::contains).count();
            found += hits / 2;
            falseShare += (called.size() - hits) / Math.max(1, called.size()) / 2;
        }

        List<PowerStudy.Outcome> outcomes = new PowerStudy(
                        List.of(
                                new PowerStudy.Arm("a", simulation, settings),
                                new PowerStudy.Arm("a", simulation, paper)),
                        2,
                        7)
                .run(new CpuBackend(new Workers(2)), new Workers(2), Monitor.NONE);

        assertThat(outcomes.getFirst().found().mean()).isPositive().isEqualTo(found);
        assertThat(outcomes.getFirst().falseShare().mean()).isCloseTo(falseShare, within(1e-12));
        assertThat(outcomes.getLast().found().mean()).isNaN();
        assertThat(outcomes.getLast().falseShare().mean()).isNaN();
    }

    @Test
    void oneBatchGivesWhatRankingEachSetAloneGives() {
        Ranker ranker = new Ranker(new CpuBackend(new Workers(2)), new Workers(2), Monitor.NONE);
        List<PowerStudy.Arm> arms = List.of(
                new PowerStudy.Arm(
                        "a",
                        Simulation.of(Scenario.MODULES, 90, 14),
                        RankSettings.builder().method(Method.PAPER).lag(2).build()),
                new PowerStudy.Arm(
                        "b",
                        Simulation.of(Scenario.RESPONSES, 60, 14),
                        RankSettings.builder().partitionings(1).build()),
                new PowerStudy.Arm(
                        "c",
                        Simulation.of(Scenario.SPARSE, 70, 9),
                        RankSettings.builder().method(Method.PAPER).build()));

        List<PowerStudy.Outcome> outcomes =
                new PowerStudy(arms, 2, 7).run(new CpuBackend(new Workers(2)), new Workers(2), Monitor.NONE);

        for (PowerStudy.Outcome outcome : outcomes) {
            double[] alone = IntStream.range(0, 2)
                    .mapToObj(set -> outcome.arm().simulation().draw(Seeds.derive(7, set)))
                    .mapToDouble(sample -> {
                        Experiment experiment = new Experiment(List.of(Series.screen("", sample.course())), List.of());
                        double[] scores = ranker.rank(experiment, outcome.arm().settings()).genes().stream()
                                .mapToDouble(GeneScore::score)
                                .toArray();
                        return Evaluation.of(scores, sample.isRegulated()).goodness();
                    })
                    .toArray();
            assertThat(outcome.goodness().mean()).isCloseTo((alone[0] + alone[1]) / 2, within(1e-12));
            assertThat(outcome.goodness().error()).isCloseTo(Math.abs(alone[0] - alone[1]) / 2, within(1e-12));
        }
    }
}
