package org.kmrank.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.kmrank.api.Speeds.Timing;
import org.kmrank.compare.CompareSettings;
import org.kmrank.connect.ConnectSettings;
import org.kmrank.data.Experiment;
import org.kmrank.data.Series;
import org.kmrank.engine.Backend;
import org.kmrank.engine.BackendUnavailableException;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.rank.RankSettings;
import org.kmrank.simulate.PowerStudy;
import org.kmrank.simulate.Scenario;
import org.kmrank.simulate.Simulation;
import org.kmrank.simulate.Treatment;

/** What auto chooses, on a made-up machine whose clock only the jobs move. A size of 5e10 takes its processor 1 s. */
class PlacementTest {
    private static final double SECOND = 5e10;

    @TempDir
    Path cache;

    private final AtomicLong clock = new AtomicLong();
    private final List<String> events = new ArrayList<>();
    private String cardName = "fast";
    private double gain = 10;
    private double processorSpeed = 1;
    private double leastPiece;
    private boolean hasCard = true;
    private boolean compiles;
    private int kernels;

    private Speeds speeds() {
        return new Speeds(cache.resolve("speeds/machine.tsv"), "machine");
    }

    private void pass(double seconds) {
        clock.addAndGet((long) (1e9 * seconds));
    }

    private Job<String> job(String kind, double seconds) {
        return new Job<>(
                kind,
                seconds * SECOND,
                0,
                (backend, _) -> {
                    boolean isCard = backend.description().endsWith("card");
                    pass(seconds / (isCard ? gain : processorSpeed));
                    kernels += isCard && compiles ? 1 : 0;
                    events.add(isCard ? "card" : "cpu");
                    return events.getLast();
                },
                share -> job(kind, Math.max(leastPiece, share * seconds)));
    }

    private Placement.Card find() {
        events.add("driver");
        if (!hasCard) {
            throw new BackendUnavailableException("None.");
        }
        Supplier<Backend> opener = () -> {
            pass(2);
            return new CpuBackend(new Workers(1), "card");
        };
        return new Placement.Card(cardName, opener, () -> kernels, 0);
    }

    /** All that a job sets off, its own run last. */
    private String run(BackendChoice choice, String kind, double seconds) {
        events.clear();
        new Placement(choice, this::find, speeds(), new Workers(1), BackendListener.NONE, clock::get)
                .run(job(kind, seconds), Monitor.NONE);
        return String.join(" ", events);
    }

    private String auto(double seconds) {
        return run(BackendChoice.AUTO, "rank", seconds);
    }

    @Test
    void aShortJobTouchesNeitherDriverNorCache() {
        assertThat(auto(0.5)).isEqualTo("cpu");
        assertThat(cache).isEmptyDirectory();
        assertThat(auto(20)).isEqualTo("cpu");
    }

    @Test
    void aLongJobIsTriedOnceAndWhatIsLearnedServesItsKind() {
        assertThat(auto(100)).isEqualTo("driver cpu cpu card card card");
        assertThat(auto(100)).isEqualTo("driver card");
        assertThat(auto(8)).isEqualTo("driver card");
        assertThat(auto(2)).isEqualTo("cpu");
        assertThat(run(BackendChoice.AUTO, "scan", 8)).isEqualTo("cpu");
    }

    @Test
    void aSlowCardCostsOneShortTrial() {
        gain = 0.5;

        assertThat(auto(100)).isEqualTo("driver cpu cpu card card cpu");
        assertThat(clock.get() / 1e9).isLessThan(110);
        assertThat(auto(100)).isEqualTo("cpu");
    }

    @Test
    void aProcessorThatIsFasterThanGuessedEndsTheTrial() {
        processorSpeed = 10;

        assertThat(auto(100)).isEqualTo("driver cpu cpu cpu");
        assertThat(auto(100)).isEqualTo("cpu");
    }

    @Test
    void noTrialWithoutACardOrASmallPiece() {
        leastPiece = 50;
        assertThat(auto(100)).isEqualTo("driver cpu");
        leastPiece = 0;
        hasCard = false;
        assertThat(auto(100)).isEqualTo("driver cpu");
    }

    @Test
    void runsThatNameTheirBackEndTeachAutoUnlessTheyCompiled() {
        run(BackendChoice.CPU, "rank", 10);
        compiles = true;
        run(BackendChoice.CUDA, "rank", 10);
        assertThat(auto(10)).isEqualTo("cpu");
        compiles = false;
        run(BackendChoice.CUDA, "rank", 10);
        assertThat(auto(10)).isEqualTo("driver card");
    }

    @Test
    void aCardThatDisappointsOrIsReplacedLosesItsPlace() {
        auto(100);
        cardName = "other";
        assertThat(auto(20)).isEqualTo("driver cpu");
        cardName = "fast";
        gain = 0.9;
        assertThat(auto(100)).isEqualTo("driver card");
        assertThat(auto(100)).isEqualTo("cpu");
    }

    @Test
    void aDamagedForeignOrOldFileCountsForNothing() throws IOException {
        auto(100);
        Path file = speeds().file();
        String sound = Files.readString(file);
        for (String text : List.of(
                "",
                sound.replaceFirst("machine", "another"),
                sound.replace('\t', ' '),
                sound.replaceAll("\t\\d+\n", "\t1000\n"),
                sound.replaceAll("\t[^\t]+(\t\\d+\n)", "\tNaN$1"))) {
            Files.writeString(file, text);
            assertThat(auto(10)).as(text).isEqualTo("cpu");
        }
        Files.write(file, new byte[] {-1, -2, 0});
        assertThat(auto(100)).isEqualTo("driver cpu cpu card card card");
        assertThat(auto(100)).isEqualTo("driver card");
    }

    @Test
    void aCacheThatCannotBeWrittenCostsOnlyTheTrial() throws IOException {
        Files.createFile(cache.resolve("speeds"));

        assertThat(auto(100)).isEqualTo("driver cpu cpu card card card");
    }

    @Test
    void runsSideBySideLeaveOneWholeFile() {
        new Workers(4).run(100, i -> speeds().add(new Timing("kind " + i, 1, Speeds.CPU, 0, 1)));

        assertThat(speeds().read()).isNotEmpty().allMatch(timing -> timing.seconds() == 1);
        assertThat(speeds().file().getParent().toFile().list()).containsExactly("machine.tsv");
    }

    static List<Consumer<Analyser>> calls() {
        Simulation design = Simulation.of(Scenario.MODULES, 8000, 5);
        Experiment one = design.draw(1).experiment();
        Experiment two = design.with(new Treatment(50, Treatment.Difference.SHAPE, 1))
                .draw(1)
                .experiment();
        RankSettings settings = RankSettings.builder().restarts(1).build();
        PowerStudy.Arm arm = new PowerStudy.Arm("", Simulation.of(Scenario.MODULES, 30, 5), settings);
        return List.of(
                analyser -> analyser.rank(one, settings),
                analyser -> analyser.compare(two, CompareSettings.builder().build()),
                analyser -> analyser.fit(one.only(), settings),
                analyser -> analyser.connectAll(one, one.genes().subList(0, 200), 10, ConnectSettings.DEFAULT),
                analyser -> analyser.power(new PowerStudy(List.of(arm), 50, 1)));
    }

    /** Here all that is timed takes a minute, so the first run shows the job to be long. */
    @ParameterizedTest
    @MethodSource("calls")
    void everyKindOfJobCanBeTried(Consumer<Analyser> call) {
        LongSupplier minutes = () -> clock.addAndGet(60_000_000_000L);
        Analyser analyser = new Analyser(
                new Placement(BackendChoice.AUTO, this::find, speeds(), new Workers(1), BackendListener.NONE, minutes),
                null,
                Monitor.NONE);

        call.accept(analyser);
        double size = speeds().read().getFirst().size();
        call.accept(analyser);

        assertThat(speeds().read())
                .filteredOn(timing -> !timing.device().equals(Speeds.CPU))
                .singleElement()
                .matches(trial -> trial.isOfCard() && trial.size() < size / 20);
    }

    @Test
    void aPieceTakesSeriesBeforeGenes() {
        Series one =
                Simulation.of(Scenario.MODULES, 200, 6).draw(1).experiment().only();
        Experiment ten = new Experiment(Collections.nCopies(10, one), List.of());

        assertThat(Job.piece(ten, 0.2, true).series())
                .hasSize(2)
                .allMatch(series -> series.course().geneCount() == 200);
        assertThat(Job.piece(ten, 0.025, true).only().course().geneCount()).isEqualTo(50);
        assertThat(Job.piece(ten, 0.25, false).series())
                .hasSize(10)
                .allMatch(series -> series.course().geneCount() == 50);
    }
}
