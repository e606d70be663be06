package org.kmrank.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.kmrank.connect.ConnectSettings;
import org.kmrank.connect.GenePair;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Remark;
import org.kmrank.data.Series;
import org.kmrank.data.Transform;
import org.kmrank.engine.Monitor;
import org.kmrank.rank.RankSettings;

class AnalyserTest {
    private static final List<String> GENES =
            IntStream.range(0, 40).mapToObj(gene -> "g" + gene).toList();
    private static final double[] TIMES = {30, 0, 10, 50, 20, 40, 0, 10, 20, 30, 40, 50};
    private static final RankSettings SETTINGS =
            RankSettings.builder().partitionings(2).build();

    private static double[][] intensities() {
        Random random = new Random(1);
        double[][] values = new double[GENES.size()][TIMES.length];
        for (int gene = 0; gene < values.length; gene++) {
            double swing = gene < 8 ? 2 : 0;
            Arrays.setAll(values[gene], s -> Math.exp(5 + swing * Math.sin(TIMES[s] / 10) + random.nextGaussian() / 3));
        }
        values[3][4] = Double.NaN;
        return values;
    }

    @Test
    void aProgramMayBuildItsInputsByTheirShortConstructors() {
        Series read =
                Experiments.of(GENES, TIMES, intensities(), Transform.LOG2).only();
        List<String> summary = List.of("Read it.", "Warning: mind it.");
        Experiment built =
                new Experiment(List.of(new Series("", read.course(), read.statuses(), read.transform())), summary);

        assertThat(built.summary()).isEqualTo(summary);
        assertThat(built.remarks().getLast().level()).isEqualTo(Remark.Level.WARNING);
        assertThat(built.only().librarySizes()).isEqualTo(read.librarySizes());
        assertThat(new RankSettings(SETTINGS.method(), null, 1, 630, 2, 3, SETTINGS.fit(), null, SETTINGS.seed()))
                .isEqualTo(SETTINGS);
    }

    static List<Named<Consumer<Analyser>>> calls() {
        Experiment built = Experiments.of(GENES, TIMES, intensities(), Transform.LOG2);
        List<GenePair> pairs = List.of(new GenePair("g0", "g1"));
        return List.of(
                Named.of("rank", analyser -> analyser.rank(built, SETTINGS)),
                Named.of("fit", analyser -> analyser.fit(built.only(), SETTINGS)),
                Named.of("connect", analyser -> analyser.connect(built, pairs, ConnectSettings.DEFAULT)),
                Named.of("connectAll", analyser -> analyser.connectAll(built, GENES, 5, ConnectSettings.DEFAULT)));
    }

    private static Analyser heardBy(Monitor monitor) {
        return Analyser.builder().backend(BackendChoice.CPU).monitor(monitor).build();
    }

    @Test
    void arraysRankAsTheirFileDoesAndAreLeftAsTheyWere(@TempDir Path folder) throws IOException {
        double[][] values = intensities();
        StringBuilder text = new StringBuilder("gene");
        Arrays.stream(TIMES).forEach(time -> text.append('\t').append(time));
        for (int gene = 0; gene < values.length; gene++) {
            text.append('\n').append(GENES.get(gene));
            Arrays.stream(values[gene]).forEach(value -> text.append('\t').append(value));
        }
        Experiment read = Experiments.read(Files.writeString(folder.resolve("table.tsv"), text + "\n"));

        Experiment built = Experiments.of(GENES, TIMES, values, Transform.AUTO);

        assertThat(Analyser.builder().threads(1).build().rank(built, SETTINGS).best())
                .isEqualTo(Analyser.builder()
                        .threads(3)
                        .build()
                        .rank(read, SETTINGS)
                        .best());
        assertThat(built.summary()).singleElement().asString().contains("log2");
        assertThat(Arrays.deepToString(values)).isEqualTo(Arrays.deepToString(intensities()));
    }

    @Test
    void arraysThatDoNotFitTogetherAreRefused() {
        double[] times = {0, 1, 2, 3};
        double[] row = {1, 3, 2, 5};
        Map.of(
                        "2 ids and 1 rows", new double[][] {row},
                        "b has 3 values", new double[][] {row, {1, 2, 3}},
                        "b has an infinite", new double[][] {row, {1, 2, 3, Double.NEGATIVE_INFINITY}})
                .forEach((cause, values) -> assertThatThrownBy(
                                () -> Experiments.of(List.of("a", "b"), times, values, Transform.NONE))
                        .isInstanceOf(InputException.class)
                        .hasMessageContaining(cause));
        assertThatThrownBy(() -> Experiments.of(List.of("a", "a"), times, new double[][] {row, row}, Transform.NONE))
                .hasMessageContaining("a is repeated");
    }

    @ParameterizedTest
    @MethodSource("calls")
    void progressRisesFromNoneOnTheCallingThreadAndNothingIsPrinted(Consumer<Analyser> call) {
        Thread caller = Thread.currentThread();
        Map<String, List<Double>> shares = new LinkedHashMap<>();
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream out = System.out;
        PrintStream err = System.err;
        System.setOut(new PrintStream(printed, true, UTF_8));
        System.setErr(System.out);
        try {
            call.accept(heardBy((phase, done, total) -> {
                assertThat(Thread.currentThread()).isSameAs(caller);
                shares.computeIfAbsent(phase, _ -> new ArrayList<>()).add((double) done / total);
            }));
        } finally {
            System.setOut(out);
            System.setErr(err);
        }

        assertThat(shares.values())
                .allSatisfy(phase -> assertThat(phase).startsWith(0.0).isSorted());
        assertThat(List.copyOf(shares.values()).getLast()).endsWith(1.0);
        assertThat(printed.size()).isZero();
    }

    @ParameterizedTest
    @MethodSource("calls")
    void aMonitorCancelsByThrowing(Consumer<Analyser> call) {
        RuntimeException enough = new IllegalStateException("enough");

        assertThatThrownBy(() -> call.accept(heardBy((_, done, _) -> {
                    if (done > 0) {
                        throw enough;
                    }
                })))
                .isSameAs(enough);
    }

    @ParameterizedTest
    @MethodSource("calls")
    void anInterruptCancelsAndStaysSet(Consumer<Analyser> call) {
        try {
            assertThatThrownBy(() -> call.accept(
                            heardBy((_, _, _) -> Thread.currentThread().interrupt())))
                    .isInstanceOf(CancellationException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }
}
