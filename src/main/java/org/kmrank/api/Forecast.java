package org.kmrank.api;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.kmrank.api.Speeds.Timing;

/**
 * How long a job should take on the processor and on the card, each from the known job of its kind that is nearest in
 * size. Whole jobs are timed, so the host's share, the checks and the precision of each kernel are all in it.
 */
record Forecast(Job<?> job, List<Timing> known, int threads) {
    /** A trial takes about a tenth of such a job, and the card's start. */
    private static final double SECONDS_THAT_REPAY_A_TRIAL = 30;

    /** Until the processor has been timed. It is on the fast side, and decides only whether a trial is considered. */
    private static final double GUESSED_FLOPS_OF_A_CORE = 5e10;

    private static final double SECONDS_OF_A_PIECE = 1;
    private static final double LARGEST_PIECE = 1.0 / 40;

    /** Times vary, and the processor is the safer choice. */
    private static final double MOST_OF_THE_PROCESSORS_TIME = 0.8;

    Forecast {
        known = known.stream()
                .filter(timing -> timing.kind().equals(job.kind()))
                .toList();
    }

    /** Without the times of cards other than this one. */
    Forecast on(String card) {
        return new Forecast(
                job,
                known.stream()
                        .filter(timing -> !timing.isOfCard() || timing.device().equals(card))
                        .toList(),
                threads);
    }

    /** The same, with what has just been measured in place of all that was known of that back end. */
    Forecast with(Timing timing) {
        return new Forecast(
                job,
                Stream.concat(
                                Stream.of(timing),
                                known.stream().filter(older -> !older.device().equals(timing.device())))
                        .toList(),
                threads);
    }

    /** A card is never taken on a guess, nor expected to do a smaller job sooner than the one that it was timed on. */
    boolean cardWins() {
        return !hasFailed()
                && ofProcessor().isPresent()
                && nearest(Timing::isOfCard)
                        .map(card -> card.start() + card.seconds() * Math.max(1, job.size() / card.size()))
                        .filter(seconds -> seconds < MOST_OF_THE_PROCESSORS_TIME * onProcessor())
                        .isPresent();
    }

    /** Whether the job is long, and a trial would tell more than is known. */
    boolean repaysTrial() {
        boolean isKnown = ofProcessor().isPresent()
                && known.stream()
                        .anyMatch(timing -> timing.isOfCard() && timing.size() > job.size() * shareOfTrial() / 4);
        return !hasFailed() && !isKnown && isLong();
    }

    boolean isLong() {
        return onProcessor() > SECONDS_THAT_REPAY_A_TRIAL;
    }

    double shareOfTrial() {
        return Math.min(LARGEST_PIECE, SECONDS_OF_A_PIECE / onProcessor());
    }

    private double onProcessor() {
        return job.size()
                * ofProcessor().map(cpu -> cpu.seconds() / cpu.size()).orElse(1 / (GUESSED_FLOPS_OF_A_CORE * threads));
    }

    private Optional<Timing> ofProcessor() {
        return nearest(timing -> timing.device().equals(Speeds.CPU));
    }

    private boolean hasFailed() {
        return known.stream().anyMatch(timing -> timing.device().equals(Speeds.FAILURE));
    }

    private Optional<Timing> nearest(Predicate<Timing> isWanted) {
        return known.stream().filter(isWanted).min(Comparator.comparingDouble(timing -> timing.farness(job.size())));
    }
}
