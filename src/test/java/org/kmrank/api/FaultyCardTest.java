package org.kmrank.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.connect.ConnectSettings;
import org.kmrank.data.Experiment;
import org.kmrank.data.Remark;
import org.kmrank.data.Sampling;
import org.kmrank.engine.Backend;
import org.kmrank.engine.DisagreementException;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.engine.check.CheckedBackend;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.engine.cuda.StandIns;
import org.kmrank.engine.cuda.runtime.CudaCallException;
import org.kmrank.rank.RankSettings;
import org.kmrank.simulate.Scenario;
import org.kmrank.simulate.Simulation;

/**
 * Whatever a card does at any kind of call, auto gives the processor's result and cuda gives none. So many rankings take the
 * stand-ins minutes, so the processor plays the card unless {@code KMRANK_TEST_FAULTS_ON_STAND_INS} is set.
 */
class FaultyCardTest {
    private static final Workers WORKERS = new Workers(2);
    private static final Experiment EXPERIMENT = new Simulation(Scenario.MODULES, 100, 30, Sampling.even(10), 0.02)
            .draw(1)
            .experiment();
    private static final RankSettings SETTINGS =
            RankSettings.builder().partitionings(1).restarts(1).build();
    private static final List<String> ANSWERING = List.of(
            "Workspace.hankelValues",
            "Workspace.fit",
            "GeneScorer.evidence",
            "GeneScorer.curves",
            "GeneScorer.grams",
            "Likelihoods.learn",
            "Likelihoods.mix",
            "PairScanner.scan");
    private static final List<String> SILENT = List.of(
            "Backend.load",
            "GeneScorer.weigh",
            "Workspace.close",
            "GeneScorer.close",
            "Likelihoods.close",
            "PairScanner.close",
            "Backend.close");

    @TempDir
    Path cache;

    private final List<String> heard = new ArrayList<>();

    static Stream<Arguments> faults() {
        return Stream.of(
                        Stream.of(Fault.FAILS, Fault.SLIGHTLY_WRONG, Fault.ONE_NAN)
                                .flatMap(fault -> ANSWERING.stream().map(call -> Arguments.of(call, fault))),
                        SILENT.stream().map(call -> Arguments.of(call, Fault.FAILS)),
                        Stream.of(Arguments.of("PairScanner.scan", Fault.LEAVES_OUT)))
                .flatMap(some -> some);
    }

    /** As text, in which every digit counts. */
    private static String result(Analyser analyser, String call) {
        return call.startsWith("Pair")
                ? analyser.connectAll(EXPERIMENT, EXPERIMENT.genes(), 5, ConnectSettings.DEFAULT).edges().stream()
                        .map(edge -> edge.link().statistic() + " " + edge.p())
                        .toList()
                        .toString()
                : analyser.rank(EXPERIMENT, SETTINGS).best().toString();
    }

    private Analyser analyser(BackendChoice choice, UnaryOperator<Backend> spoil, Monitor monitor) {
        Supplier<Backend> sound = System.getenv("KMRANK_TEST_FAULTS_ON_STAND_INS") == null
                ? () -> new CpuBackend(WORKERS, " for cuda")
                : StandIns::open;
        Placement.Card card = new Placement.Card(
                "card", () -> new CheckedBackend(spoil.apply(sound.get()), new CpuBackend(new Workers(1))), () -> 0, 0);
        BackendListener listener = new BackendListener() {
            @Override
            public void running(String description) {
                heard.add(description);
            }

            @Override
            public void fellBack(Remark warning) {
                heard.add(warning.sentence());
            }
        };
        Speeds speeds = new Speeds(cache.resolve("speeds"), "machine");
        KnownSpeeds.favourCard(speeds, "card", EXPERIMENT);
        return new Analyser(
                new Placement(choice, () -> card, speeds, WORKERS, listener, System::nanoTime), null, monitor);
    }

    @ParameterizedTest
    @MethodSource("faults")
    void autoFallsBackAndCudaEnds(String call, Fault fault) {
        String ofCpu = result(Analyser.builder().backend(BackendChoice.CPU).build(), call);
        Analyser auto = analyser(BackendChoice.AUTO, card -> fault.in(card, call), Monitor.NONE);

        assertThat(result(auto, call)).isEqualTo(ofCpu);
        assertThat(heard)
                .satisfiesExactly(
                        first -> assertThat(first).contains("cuda"),
                        second -> assertThat(second).startsWith("cpu").endsWith("after the card failed"),
                        warning -> assertThat(warning)
                                .startsWith("Warning: the card failed")
                                .contains(fault == Fault.FAILS ? "LAUNCH_FAILED" : "where the processor has"));
        assertThatThrownBy(() -> result(analyser(BackendChoice.CUDA, card -> fault.in(card, call), Monitor.NONE), call))
                .isInstanceOf(fault == Fault.FAILS ? CudaCallException.class : DisagreementException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rank", "Pairs"})
    void aSoundCardKeepsTheJob(String work) {
        result(analyser(BackendChoice.AUTO, card -> card, Monitor.NONE), work);

        assertThat(heard).singleElement().asString().contains("cuda");
    }

    @Test
    void aCardThatFailedIsLeftAloneTheNextTime() {
        Analyser auto = analyser(BackendChoice.AUTO, card -> Fault.FAILS.in(card, "Backend.load"), Monitor.NONE);
        result(auto, "rank");
        heard.clear();

        result(auto, "rank");

        assertThat(heard).singleElement().asString().doesNotContain("cuda", "failed");
    }

    @Test
    void theCallersWishToStopIsNoFailure() {
        Analyser auto = analyser(BackendChoice.AUTO, card -> card, (_, _, _) -> {
            throw new CancellationException();
        });

        assertThatThrownBy(() -> result(auto, "rank")).isInstanceOf(CancellationException.class);
        assertThat(heard).singleElement().asString().contains("cuda");
    }
}
