package org.kmrank.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.kmrank.data.InputException;

@Timeout(30)
class WorkersTest {
    private final Workers workers = new Workers(3);

    @Test
    void nestedTasksKeepTheirOrderAndShareTheThreads() {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();

        List<List<Integer>> table = workers.mapIndices(
                7,
                i -> workers.mapIndices(20, j -> {
                    most.accumulateAndGet(running.incrementAndGet(), Math::max);
                    LockSupport.parkNanos(200_000);
                    running.decrementAndGet();
                    return 20 * i + j;
                }));

        assertThat(table.stream().flatMap(List::stream))
                .containsExactlyElementsOf(IntStream.range(0, 140).boxed().toList());
        assertThat(most.get()).isBetween(2, 3);
    }

    @Test
    void theFailureOfTheEarliestTaskArrivesAsItWasThrown() {
        List<InputException> failures = IntStream.range(0, 50)
                .mapToObj(i -> new InputException("task " + i))
                .toList();

        assertThatThrownBy(() -> workers.mapIndices(
                        50,
                        i -> workers.mapIndices(2, _ -> {
                            if (i >= 9) {
                                throw failures.get(i);
                            }
                            return i;
                        })))
                .isSameAs(failures.get(9));
    }

    @Test
    void theCallerHearsEveryTaskEndInOrder() {
        Thread caller = Thread.currentThread();
        List<Long> heard = new ArrayList<>();

        workers.attend(
                (_, done, _) -> {
                    assertThat(Thread.currentThread()).isSameAs(caller);
                    heard.add(done);
                },
                relay -> workers.mapIndices("phase", relay, 50, i -> i));

        assertThat(heard).isEqualTo(LongStream.rangeClosed(0, 50).boxed().toList());
    }

    @Test
    void aMonitorThatThrowsLeavesNoTaskAtWork() {
        RuntimeException enough = new IllegalStateException("enough");
        AtomicInteger atWork = new AtomicInteger();
        Monitor monitor = (_, done, _) -> {
            if (done > 0) {
                throw enough;
            }
        };

        assertThatThrownBy(() -> workers.attend(
                        monitor,
                        relay -> workers.mapIndices("phase", relay, 100_000, _ -> {
                            atWork.incrementAndGet();
                            for (long end = System.nanoTime() + 20_000_000; System.nanoTime() < end; ) {
                                Thread.onSpinWait();
                            }
                            return atWork.decrementAndGet();
                        })))
                .isSameAs(enough);

        assertThat(atWork).hasValue(0);
    }

    @Test
    void anInterruptLeavesTheRemainingTasksUndone() throws InterruptedException {
        Thread caller = Thread.currentThread();
        AtomicInteger begun = new AtomicInteger();
        CountDownLatch never = new CountDownLatch(1);
        CountDownLatch released = new CountDownLatch(3);

        assertThatThrownBy(() -> workers.mapIndices(1000, i -> {
                    if (begun.incrementAndGet() == 3) {
                        caller.interrupt();
                    }
                    try {
                        never.await();
                    } catch (InterruptedException _) {
                        released.countDown();
                    }
                    return i;
                }))
                .isInstanceOf(CancellationException.class);

        assertThat(Thread.interrupted()).isTrue();
        released.await();
        Thread.sleep(50);
        assertThat(begun).hasValue(3);
    }
}
