package org.kmrank.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.kmrank.data.Tasks;

/**
 * Runs independent tasks on a number of threads. Results keep the order of their tasks, whichever ends first. A task may
 * hand out tasks of its own, which the same threads share.
 */
public record Workers(int threads) implements Tasks {
    /** The limit of a ForkJoinPool. */
    private static final int MOST_THREADS = 0x7fff;

    public Workers {
        if (threads < 1) {
            throw new IllegalArgumentException("At least one thread is needed.");
        }
    }

    /** As many threads as this process may use processors. */
    public static Workers all() {
        return new Workers(Runtime.getRuntime().availableProcessors());
    }

    /** Does the work for every task. */
    public <T> void forEach(List<T> tasks, Consumer<T> work) {
        map(tasks, task -> {
            work.accept(task);
            return task;
        });
    }

    @Override
    public void run(int count, IntConsumer task) {
        forEach(IntStream.range(0, count).boxed().toList(), task::accept);
    }

    /** Makes a task of every index from 0. */
    public <R> List<R> mapIndices(int count, IntFunction<R> work) {
        return map(IntStream.range(0, count).boxed().toList(), work::apply);
    }

    public record Both<A, B>(A first, B second) {}

    /** Two tasks side by side, so that neither's serial steps leave the threads idle. */
    public <A, B> Both<A, B> both(Supplier<A> first, Supplier<B> second) {
        List<A> one = new ArrayList<>();
        List<B> other = new ArrayList<>();
        forEach(List.<Runnable>of(() -> one.add(first.get()), () -> other.add(second.get())), Runnable::run);
        return new Both<>(one.getFirst(), other.getFirst());
    }

    /** Applies the work to every task, and throws what the first failing task threw. */
    public <T, R> List<R> map(List<T> tasks, Function<T, R> work) {
        return threads == 1 || tasks.size() <= 1
                ? tasks.stream().map(work).toList()
                : attend(Monitor.NONE, _ -> forkAndJoin(tasks, work));
    }

    /**
     * Does a job on these threads, which are started once for all its tasks. Any of them may report to the monitor that the
     * job is given, and the caller's thread passes that on. Even if this throws, no task is still at work.
     */
    public <R> R attend(Monitor monitor, Function<Monitor, R> job) {
        if (threads == 1 || Thread.currentThread() instanceof Worker) {
            return job.apply(monitor);
        }
        BlockingQueue<Runnable> news = new LinkedBlockingQueue<>();
        Monitor relay = (phase, done, total) -> news.add(() -> monitor.report(phase, done, total));
        List<Supplier<R>> outcome = new ArrayList<>();
        ForkJoinPool pool = new ForkJoinPool(Math.min(threads, MOST_THREADS), Worker::new, null, false);
        try {
            ForkJoinTask<?> whole = pool.submit(() -> {
                Supplier<R> result = attempt(() -> job.apply(relay));
                news.add(() -> outcome.add(result));
            });
            while (outcome.isEmpty()) {
                Runnable next = news.poll(1, TimeUnit.SECONDS);
                if (next != null) {
                    next.run();
                } else if (whole.isCompletedAbnormally()) {
                    // Memory ran out even for the news of its end.
                    whole.join();
                }
            }
            return outcome.getFirst().get();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted.");
        } finally {
            pool.shutdownNow();
            if (outcome.isEmpty() || outcome.getFirst() instanceof Failure) {
                pool.close();
            }
        }
    }

    /** As {@link #mapIndices}, within {@link #attend}: the tasks are the units of a phase. */
    public <R> List<R> mapIndices(String phase, Monitor monitor, int count, IntFunction<R> work) {
        int[] done = {0};
        monitor.report(phase, 0, count);
        return mapIndices(count, index -> {
            R result = work.apply(index);
            synchronized (done) {
                monitor.report(phase, ++done[0], count);
            }
            return result;
        });
    }

    /** Each thread that is free takes the next task, until none is left, one has failed or the pool is shut down. */
    private <T, R> List<R> forkAndJoin(List<T> tasks, Function<T, R> work) {
        AtomicInteger next = new AtomicInteger();
        AtomicReferenceArray<Supplier<R>> outcomes = new AtomicReferenceArray<>(tasks.size());
        Runnable takeTasks = () -> {
            for (int index = next.getAndIncrement(); index < tasks.size(); index = next.getAndIncrement()) {
                T task = tasks.get(index);
                Supplier<R> outcome = attempt(() -> work.apply(task));
                outcomes.set(index, outcome);
                if (outcome instanceof Failure) {
                    next.set(tasks.size());
                }
            }
        };
        ForkJoinTask.invokeAll(IntStream.range(0, Math.min(threads, tasks.size()))
                .mapToObj(_ -> ForkJoinTask.adapt(takeTasks))
                .toList());
        return IntStream.range(0, tasks.size())
                .mapToObj(index -> outcomes.get(index).get())
                .toList();
    }

    /** The pool would rethrow a copy of a failure, with another message, so failures travel as values. */
    private static <R> Supplier<R> attempt(Supplier<R> work) {
        try {
            if (ForkJoinTask.getPool().isShutdown()) {
                throw new CancellationException("Interrupted.");
            }
            R result = work.get();
            return () -> result;
        } catch (RuntimeException | Error thrown) {
            return new Failure<>(thrown);
        }
    }

    private record Failure<R>(Throwable thrown) implements Supplier<R> {
        @Override
        public R get() {
            if (thrown instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) thrown;
        }
    }

    private static final class Worker extends ForkJoinWorkerThread {
        Worker(ForkJoinPool pool) {
            super(pool);
        }
    }
}
