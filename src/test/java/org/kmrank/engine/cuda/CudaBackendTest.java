package org.kmrank.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kmrank.engine.cuda.CudaContract.assertAsOnCpu;
import static org.kmrank.engine.cuda.CudaContract.assertHankelAsOnCpu;
import static org.kmrank.engine.cuda.CudaContract.restarts;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.engine.Backend;
import org.kmrank.engine.BackendUnavailableException;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.Innovation;
import org.kmrank.engine.PairProblem;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.Partition;
import org.kmrank.engine.Problem;
import org.kmrank.engine.Workers;
import org.kmrank.engine.Workspace;
import org.kmrank.engine.cuda.StandIns.Dial;
import org.kmrank.engine.cuda.em.Hankel;
import org.kmrank.engine.cuda.em.Wave;
import org.kmrank.engine.cuda.runtime.Card;
import org.kmrank.engine.cuda.runtime.CudaCallException;
import org.kmrank.engine.cuda.runtime.DeviceArray;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Lane;
import org.kmrank.engine.cuda.runtime.MemoryBudget;
import org.kmrank.engine.cuda.runtime.Scopes;
import org.kmrank.model.Fit;

/** How the back end treats the card: its memory, its faults and the host's waits. */
class CudaBackendTest {
    private static final FitSettings TWICE = exactly(2, Innovation.WOODBURY);

    private final Problem problem =
            Problem.draw(40, 2, Sampling.even(10), 0, new Random(31)).standardised();
    private final List<FitJob> jobs = restarts(problem, 40, 2, 30);
    private final List<FitJob> ofThreeDimensions = IntStream.rangeClosed(1, 3)
            .mapToObj(m -> restarts(problem, 40, m, 7))
            .flatMap(List::stream)
            .toList();
    private Backend backend;

    private static FitSettings exactly(int iterations, Innovation innovation) {
        return new FitSettings(0, iterations, innovation, false);
    }

    private static long countOf(Dial counter, Runnable work) {
        long before = counter.get();
        work.run();
        return counter.get() - before;
    }

    @BeforeEach
    void open() {
        backend = StandIns.open();
    }

    @AfterEach
    void nothingIsLeftOnTheCard() {
        if (backend != null) {
            backend.close();
            assertThat(Dial.BYTES_IN_USE.get()).isZero();
            assertThat(Dial.HANDLES_IN_USE.get()).isZero();
        }
    }

    @Test
    void namesTheCardTheDriverAndCuda() {
        assertThat(backend.description())
                .isEqualTo("cuda (device 0: CPU stand-in for a card in slot A, sm_90, rated 33.5 TFLOP/s in doubles,"
                        + " driver for CUDA 13.0, NVRTC 13.99)");
    }

    @Test
    void aDriverWithoutACardSaysSo() {
        Dial.CARDS.during(
                0,
                () -> assertThatThrownBy(StandIns::open)
                        .isInstanceOf(BackendUnavailableException.class)
                        .hasMessageContainingAll("no card", "CUDA_VISIBLE_DEVICES"));
    }

    @Test
    void closingTheBackEndFreesWhatAWorkspaceStillHolds() {
        Workspace workspace = backend.load(problem.course());
        assertThat(Dial.BYTES_IN_USE.get()).isPositive();

        backend.close();

        assertThat(Dial.BYTES_IN_USE.get()).isZero();
        assertThatThrownBy(() -> workspace.fit(jobs, FitSettings.DEFAULT)).isInstanceOf(IllegalStateException.class);
        workspace.close();
    }

    @ParameterizedTest
    @EnumSource
    void oneLaunchServesAllJobs(Innovation innovation) {
        FitSettings settings = exactly(2, innovation);

        assertThat(countOf(Dial.LAUNCHES, () -> problem.fit(backend, jobs, settings)))
                .isEqualTo(countOf(Dial.LAUNCHES, () -> problem.fit(backend, jobs.getFirst(), settings)));
    }

    @Test
    void theHostWaitsOnceARound() {
        long once = countOf(Dial.WAITS, () -> problem.fit(backend, jobs, exactly(0, Innovation.WOODBURY)));

        long often =
                countOf(Dial.WAITS, () -> problem.fit(backend, jobs, exactly(5 * Wave.ROUND, Innovation.WOODBURY)));

        assertThat(often - once).isEqualTo(5);
    }

    @ParameterizedTest
    @EnumSource
    void aBatchIsCutToTheMemoryThatIsFreeOrThatCanBeHad(Innovation innovation) {
        FitSettings settings = exactly(2, innovation);
        long inOneWave = countOf(Dial.LAUNCHES, () -> problem.fit(backend, jobs, settings));
        Runnable inSeveralWaves = () -> {
            long before = Dial.LAUNCHES.get();
            List<Fit> fits = problem.fit(backend, jobs, settings);
            assertThat(Dial.LAUNCHES.get() - before).isGreaterThan(2 * inOneWave);
            assertAsOnCpu(fits, problem, jobs, settings);
        };

        Dial.MEMORY_BYTES.during(70_000, inSeveralWaves);
        Dial.HIDDEN_BYTES.during(Dial.MEMORY_BYTES.get() - 60_000, inSeveralWaves);
    }

    @Test
    void aWaveThatRunsOutOfMemoryOnItsWayIsBegunAgainAloneAndThenInHalves() {
        FitSettings settings = exactly(2, Innovation.WOODBURY);
        Runnable fit = () -> assertAsOnCpu(problem.fit(backend, jobs, settings), problem, jobs, settings);
        long inOneWave = countOf(Dial.LAUNCHES, fit);

        assertThat(countOf(Dial.LAUNCHES, () -> Dial.STARVED_LAUNCH.during(Dial.LAUNCHES.get() + 5, fit)))
                .isEqualTo(5 + inOneWave);
        assertThat(countOf(Dial.LAUNCHES, () -> Dial.STARVED_PRODUCTS.during(2, fit)))
                .as("gather, drawStart and passGenes come before the first product")
                .isEqualTo(3 + 3 + 2 * inOneWave);
    }

    @Test
    void aWaveThatRunsOutOfMemoryBesideOthersIsBegunAgainWhole() {
        Runnable fit =
                () -> assertAsOnCpu(problem.fit(backend, ofThreeDimensions, TWICE), problem, ofThreeDimensions, TWICE);
        long undisturbed = countOf(Dial.LAUNCHES, fit);

        assertThat(countOf(Dial.LAUNCHES, () -> Dial.STARVED_PRODUCTS.during(1, fit)))
                .isEqualTo(3 + undisturbed);
    }

    @Test
    void wavesThatCompeteForMemoryTakeTurnsAndStayWhole() {
        List<Fit> withRoom = problem.fit(backend, ofThreeDimensions, TWICE);

        Dial.HIDDEN_BYTES.during(
                Dial.MEMORY_BYTES.get() - 100_000,
                () -> assertThat(problem.fit(backend, ofThreeDimensions, TWICE))
                        .usingRecursiveComparison()
                        .isEqualTo(withRoom));
    }

    /** No wave gets its starting values until all have asked for theirs. */
    @Test
    void wavesOfDifferentDimensionsAreOnTheCardTogether() {
        Phaser meeting = new Phaser(3);
        List<FitJob> waiting = IntStream.rangeClosed(1, 3)
                .mapToObj(m -> new FitJob(problem.allGenes(), m, () -> {
                    assertThatNoException()
                            .isThrownBy(() -> meeting.awaitAdvanceInterruptibly(meeting.arrive(), 1, TimeUnit.MINUTES));
                    return problem.seededJob(m, 1).start().get();
                }))
                .toList();

        assertThat(problem.fit(backend, waiting, TWICE)).hasSize(3).allMatch(Fit::isUsable);
    }

    @Test
    void theNumberOfLanesChangesNoByte() {
        for (List<FitJob> batch : List.of(ofThreeDimensions, restarts(problem, 5, 1, 600))) {
            try (Backend oneLane = StandIns.cards(0).open(new Workers(1))) {
                assertThat(problem.fit(backend, batch, TWICE))
                        .usingRecursiveComparison()
                        .isEqualTo(problem.fit(oneLane, batch, TWICE));
            }
        }
    }

    /** The stand-ins can fail: they leave a stream's work undone for as long as nothing waits for that stream. */
    @Test
    void whatALaneHasQueuedShowsOnAnotherOnlyAfterAWait() {
        Card card = Card.visible().getFirst();
        try (Lane one = new Lane(card);
                Lane other = new Lane(card)) {
            Supplier<List<Double>> task = () -> {
                try (DeviceMemory memory = new Scopes().open(MemoryBudget.ofFreeMemory())) {
                    DeviceArray.Doubles cell = memory.doubles(1);
                    cell.clear();
                    double withoutWait = other.submit(cell::read).join()[0];
                    Lane.current().await();
                    return List.of(withoutWait, other.submit(cell::read).join()[0]);
                }
            };

            assertThat(one.submit(task).join()).containsExactly(Double.NaN, 0.0);
        }
    }

    @Test
    void aFaultOnOneLaneEndsTheBatch() {
        Dial.FAILING_LAUNCH.during(
                Dial.LAUNCHES.get() + 12,
                () -> assertThatThrownBy(() -> problem.fit(backend, ofThreeDimensions, TWICE))
                        .isInstanceOf(CudaCallException.class)
                        .hasMessageStartingWith("The CUDA call cu"));
        assertThat(Dial.BYTES_IN_USE.get()).isZero();
    }

    @Test
    void theHankelValuesOfManyPartitionsTakeThreeLaunchesOrAreCutToFit() {
        List<Partition> partitions = Collections.nCopies(3 * Hankel.MANY, problem.allGenes());
        Runnable find = () -> assertHankelAsOnCpu(backend, problem, partitions, 1);

        assertThat(countOf(Dial.LAUNCHES, find)).isEqualTo(3);
        Dial.MEMORY_BYTES.during(
                40_000, () -> assertThat(countOf(Dial.LAUNCHES, find)).isGreaterThan(3));
    }

    @Test
    void theCallersThreadGetsNoContext() {
        problem.fit(backend, jobs, exactly(1, Innovation.WOODBURY));

        assertThat(JCudaDriver.cuMemGetInfo(new long[1], new long[1])).isEqualTo(CUresult.CUDA_ERROR_INVALID_CONTEXT);
    }

    /** Each call of the API opens its back end and closes it. */
    @Test
    void aThousandCallsLeaveNothingBehind() {
        PairProblem pairs = PairProblem.draw(5, 4, Sampling.even(6), 0, 2, new Random(33));
        long handles = Dial.HANDLES_IN_USE.get();
        for (int call = 0; call < 1000; call++) {
            try (Backend own = StandIns.open()) {
                switch (call % 4) {
                    case 0 ->
                        problem.fit(
                                own,
                                List.of(jobs.getFirst(), problem.seededJob(1, call)),
                                exactly(1, Innovation.WOODBURY));
                    case 1 -> assertHankelAsOnCpu(own, problem, List.of(problem.allGenes()), 1);
                    case 2 -> pairs.scan(own, 0);
                    default ->
                        Dial.MEMORY_BYTES.during(
                                6_000,
                                () -> assertThatThrownBy(() -> problem.fit(own, jobs.getFirst(), FitSettings.DEFAULT))
                                        .isInstanceOf(InputException.class));
                }
                assertThat(Dial.BYTES_IN_USE.get()).isZero();
            }
            assertThat(Dial.HANDLES_IN_USE.get()).isEqualTo(handles);
        }
        // The last few may still be ending.
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().startsWith("kmrank-card"))
                .hasSizeLessThan(20);
    }

    @Test
    void aPairScanIsCutToTheMemoryThatIsFreeOrRefused() {
        PairProblem pairs = PairProblem.draw(50, 40, Sampling.even(10), 0.1, 2, new Random(32));
        List<PairScanner.Hit> inOneLaunch = pairs.scan(backend, 0);

        Dial.MEMORY_BYTES.during(
                30_000,
                () -> assertThat(countOf(
                                Dial.LAUNCHES,
                                () -> assertThat(pairs.scan(backend, 0)).isEqualTo(inOneLaunch)))
                        .isGreaterThan(10));
        Dial.MEMORY_BYTES.during(
                2_000,
                () -> assertThatThrownBy(() -> pairs.scan(backend, 0))
                        .isInstanceOf(InputException.class)
                        .hasMessageContaining("too little free memory for the genes of the scan"));
        assertThat(Dial.BYTES_IN_USE.get()).isZero();
    }

    @Test
    void whatCannotFitAloneIsRefused() {
        Dial.MEMORY_BYTES.during(
                2_000,
                () -> assertThatThrownBy(() -> backend.load(problem.course()))
                        .isInstanceOf(InputException.class)
                        .hasMessageContaining("too little free memory for the time course"));
        try (Workspace workspace = backend.load(problem.course())) {
            Dial.MEMORY_BYTES.during(6_000, () -> {
                assertThatThrownBy(() -> workspace.fit(jobs, FitSettings.DEFAULT))
                        .isInstanceOf(InputException.class)
                        .hasMessageContaining("one fit of 40 genes");
                assertThatThrownBy(() -> workspace.hankelValues(List.of(problem.allGenes()), 3))
                        .isInstanceOf(InputException.class)
                        .hasMessageContaining("Hankel matrix at lag 3");
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFaultInAnyLaunchNamesACallAndGivesNoResult(Innovation innovation) {
        FitSettings settings = exactly(1, innovation);
        long launches = countOf(Dial.LAUNCHES, () -> problem.fit(backend, jobs.getFirst(), settings));

        for (long failing = 1; failing <= launches; failing++) {
            Dial.FAILING_LAUNCH.during(
                    Dial.LAUNCHES.get() + failing,
                    () -> assertThatThrownBy(() -> problem.fit(backend, jobs.getFirst(), settings))
                            .isInstanceOf(CudaCallException.class)
                            .hasMessageMatching("The CUDA call cu\\S+ failed with CU\\w+FAILED; .*"));
            nothingIsLeftOnTheCard();
            open();
        }
    }
}
