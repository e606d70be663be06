package org.kmrank.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kmrank.engine.Closeness.assertSameFit;
import static org.kmrank.engine.cuda.CudaContract.assertHankelAsOnCpu;
import static org.kmrank.engine.cuda.CudaContract.restarts;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kmrank.data.Sampling;
import org.kmrank.engine.Backend;
import org.kmrank.engine.BackendUnavailableException;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.PairProblem;
import org.kmrank.engine.Partition;
import org.kmrank.engine.Problem;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cuda.StandIns.Dial;
import org.kmrank.engine.cuda.runtime.CudaCallException;
import org.kmrank.model.Fit;

/** Three stand-in cards, each of which refuses the others' memory, kernels and handles. */
class SeveralCardsTest {
    private final Problem problem =
            Problem.draw(40, 2, Sampling.even(10), 0.03, new Random(51)).standardised();

    private static Backend open(Integer... numbers) {
        return StandIns.cards(numbers).open(Workers.all());
    }

    @BeforeEach
    void plugIn() {
        Dial.CARDS.set(3);
        Dial.USED_CARDS.set(0);
    }

    @AfterEach
    void nothingIsLeftOnAnyCard() {
        Dial.CARDS.set(1);
        assertThat(Dial.BYTES_IN_USE.get()).isZero();
        assertThat(Dial.HANDLES_IN_USE.get()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7})
    void theyShareFitsWithTheResultOfOne(int count) {
        List<FitJob> jobs = new ArrayList<>(restarts(problem, 40, 2, count));
        jobs.addAll(restarts(problem, 25, 3, count - 1));
        try (Backend three = open(0, 1, 2);
                Backend one = open(0)) {
            List<Fit> shared = problem.fit(three, jobs, FitSettings.DEFAULT);
            assertThat(Long.bitCount(Dial.USED_CARDS.get())).isEqualTo(Math.min(3, jobs.size()));

            List<Fit> alone = problem.fit(one, jobs, FitSettings.DEFAULT);
            assertThat(shared).hasSameSizeAs(jobs);
            for (int job = 0; job < jobs.size(); job++) {
                assertSameFit(shared.get(job), alone.get(job), 1e-8);
            }
        }
    }

    @Test
    void onlyThoseNamedShareHankelValuesAndPairs() {
        PairProblem pairs = PairProblem.draw(11, 9, Sampling.even(10), 0.1, 2, new Random(52));
        try (Backend two = open(2, 1, 2);
                Backend one = open(1)) {
            assertHankelAsOnCpu(
                    two,
                    problem,
                    IntStream.range(5, 25).mapToObj(Partition::first).toList(),
                    1);
            assertThat(pairs.scan(two, 0)).isNotEmpty().isEqualTo(pairs.scan(one, 0));
            assertThat(Dial.USED_CARDS.get()).isEqualTo(0b110);
        }
    }

    @Test
    void aSlowCardGetsAShareToMatch() {
        Dial.SLOW_CARDS.during(0b01, () -> {
            try (Backend two = open(0, 1)) {
                problem.fit(two, restarts(problem, 9, 2, 16), FitSettings.DEFAULT);
                assertThat(Dial.USED_CARDS.get()).isEqualTo(0b10);
                problem.fit(two, restarts(problem, 9, 2, 17), FitSettings.DEFAULT);
                assertThat(Dial.USED_CARDS.get()).isEqualTo(0b11);
            }
        });
    }

    @Test
    void aFaultOfOneGivesNoResult() {
        try (Backend three = open(0, 1, 2)) {
            Dial.FAILING_LAUNCH.during(
                    Dial.LAUNCHES.get() + 9,
                    () -> assertThatThrownBy(() -> problem.fit(three, restarts(problem, 40, 2, 6), FitSettings.DEFAULT))
                            .isInstanceOf(CudaCallException.class));
            assertThat(Dial.BYTES_IN_USE.get()).isZero();
        }
    }

    @Test
    void oneThatIsAbsentOrBusyIsRefused() {
        assertThatThrownBy(() -> open(0, 3))
                .isInstanceOf(BackendUnavailableException.class)
                .hasMessageContaining("no device 3");
        Dial.BUSY_CARDS.during(
                0b10,
                () -> assertThatThrownBy(() -> open(0, 1))
                        .isInstanceOf(BackendUnavailableException.class)
                        .hasMessageContaining("cuDevicePrimaryCtxRetain"));
    }
}
