package org.kmrank.api;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.kmrank.api.Speeds.Timing;
import org.kmrank.data.InputException;
import org.kmrank.data.Remark;
import org.kmrank.engine.Backend;
import org.kmrank.engine.BackendUnavailableException;
import org.kmrank.engine.DisagreementException;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.engine.cuda.runtime.CudaCallException;

/**
 * Runs a job on the back end that was asked for or has shown itself faster, and notes how long it took.
 *
 * @param finder finds the card, or throws {@link BackendUnavailableException}
 */
record Placement(
        BackendChoice choice,
        Supplier<Card> finder,
        Speeds speeds,
        Workers workers,
        BackendListener listener,
        LongSupplier nanoTime) {
    /** No card could repay its start on a shorter job, whose time is mostly Java's warming up. */
    private static final double SECONDS_WORTH_NOTING = 2;

    /** A job that can't be cut so small gets no trial, as that would not be short. */
    private static final double LARGEST_PIECE = 1.0 / 20;

    /**
     * The cards that share a job, not yet started.
     *
     * @param opener gives a checked back end
     * @param cachedKernels changes when a kernel is compiled
     * @param seconds what it took to find them, which starts the driver
     */
    record Card(String description, Supplier<Backend> opener, IntSupplier cachedKernels, double seconds) {}

    private record Timed<T>(T result, double seconds) {}

    <T> T run(Job<T> job, Monitor monitor) {
        listener.starting(job.flops());
        return switch (choice) {
            case CPU -> onProcessor(job, monitor, new CpuBackend(workers));
            case CUDA -> onCard(job, monitor, finder.get());
            case AUTO -> whereSooner(job, monitor);
        };
    }

    /** Wrong numbers can break the host's code too, so all but the caller's own wish to stop counts against the card. */
    private <T> T whereSooner(Job<T> job, Monitor monitor) {
        AtomicBoolean isStopped = new AtomicBoolean();
        Monitor watched = (phase, done, total) -> {
            try {
                monitor.update(phase, done, total);
            } catch (RuntimeException stop) {
                isStopped.set(true);
                throw stop;
            }
        };
        try {
            Optional<Card> card = cardIfSooner(job, watched);
            if (card.isPresent()) {
                return onCard(job, watched, card.get());
            }
        } catch (RuntimeException | LinkageError | OutOfMemoryError problem) {
            if (isStopped.get() || Thread.currentThread().isInterrupted()) {
                throw problem;
            }
            return afterFailure(job, monitor, problem);
        }
        return onProcessor(job, monitor, new CpuBackend(workers));
    }

    /** If the processor refuses the job as well, the card was not to blame. */
    private <T> T afterFailure(Job<T> job, Monitor monitor, Throwable problem) {
        T result = onProcessor(job, monitor, new CpuBackend(workers, ", after the card failed"));
        speeds.add(Timing.failure(job));
        String reason =
                switch (problem) {
                    case CudaCallException call -> call.failure();
                    case DisagreementException disagreement -> disagreement.failure();
                    case BackendUnavailableException _, InputException _ -> String.valueOf(problem.getMessage());
                    default -> problem.toString();
                };
        listener.fellBack(Remark.warning("the card failed, so the processor did the whole job ("
                + reason.lines().findFirst().orElse("").replaceFirst("\\.$", "")
                + "); kmrank devices --check tests the card."));
        return result;
    }

    private Optional<Card> cardIfSooner(Job<?> job, Monitor monitor) {
        Forecast forecast = new Forecast(job, speeds.read(), workers.threads());
        if (!forecast.cardWins() && !forecast.repaysTrial()) {
            return Optional.empty();
        }
        Card card;
        try {
            card = finder.get();
        } catch (BackendUnavailableException _) {
            return Optional.empty();
        }
        forecast = forecast.on(card.description);
        if (!forecast.cardWins() && forecast.repaysTrial()) {
            forecast = afterTrial(forecast, card, (_, _, _) -> monitor.update("trying the card", 0, 1));
        }
        return forecast.cardWins() ? Optional.of(card) : Optional.empty();
    }

    /** Times a piece of the job on both, the second time round: the first compiles the kernels and Java's own code. */
    private Forecast afterTrial(Forecast before, Card card, Monitor monitor) {
        String kind = before.job().kind();
        Job<?> piece;
        Timing ofProcessor;
        try {
            piece = before.job().piece().apply(before.shareOfTrial());
            if (piece.size() > LARGEST_PIECE * before.job().size()) {
                return before;
            }
            ofProcessor =
                    new Timing(kind, piece.size(), Speeds.CPU, 0, secondTime(piece, new CpuBackend(workers), monitor));
        } catch (InputException _) {
            // So few of the genes can't be analysed.
            return before;
        }
        speeds.add(ofProcessor);
        Forecast after = before.with(ofProcessor);
        if (!after.isLong()) {
            return after;
        }
        // This stays if the driver ends the process, so that the next run keeps off the card.
        speeds.add(Timing.failure(before.job()));
        Timed<Backend> opened = timed(card.opener);
        Timing ofCard;
        try (Backend backend = opened.result) {
            ofCard = new Timing(
                    kind,
                    piece.size(),
                    card.description,
                    card.seconds + opened.seconds,
                    secondTime(piece, backend, monitor));
        }
        speeds.add(ofCard);
        return after.with(ofCard);
    }

    private double secondTime(Job<?> piece, Backend backend, Monitor monitor) {
        Supplier<?> work = () -> piece.work().apply(backend, monitor);
        timed(work);
        return timed(work).seconds;
    }

    private <T> T onProcessor(Job<T> job, Monitor monitor, Backend backend) {
        listener.running(backend.description());
        Timed<T> done = timed(() -> job.work().apply(backend, monitor));
        if (done.seconds > SECONDS_WORTH_NOTING) {
            speeds.add(new Timing(job.kind(), job.size(), Speeds.CPU, 0, done.seconds));
        }
        return done.result;
    }

    private <T> T onCard(Job<T> job, Monitor monitor, Card card) {
        int kernels = card.cachedKernels.getAsInt();
        Timed<Backend> opened = timed(card.opener);
        Timed<T> done;
        try (Backend backend = opened.result) {
            listener.running(backend.description());
            done = timed(() -> job.work().apply(backend, monitor));
        }
        // No later run will have to compile these kernels.
        if (card.cachedKernels.getAsInt() == kernels) {
            speeds.add(
                    new Timing(job.kind(), job.size(), card.description, card.seconds + opened.seconds, done.seconds));
        }
        return done.result;
    }

    private <T> Timed<T> timed(Supplier<T> work) {
        long start = nanoTime.getAsLong();
        T result = work.get();
        return new Timed<>(result, (nanoTime.getAsLong() - start) / 1e9);
    }
}
