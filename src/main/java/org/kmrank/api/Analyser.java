package org.kmrank.api;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;
import org.kmrank.compare.CompareSettings;
import org.kmrank.compare.Comparer;
import org.kmrank.compare.Comparison;
import org.kmrank.connect.ConnectSettings;
import org.kmrank.connect.Connectivity;
import org.kmrank.connect.GenePair;
import org.kmrank.connect.Network;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Series;
import org.kmrank.engine.Backend;
import org.kmrank.engine.BackendUnavailableException;
import org.kmrank.engine.DisagreementException;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.rank.FittedCurves;
import org.kmrank.rank.HankelSpectrum;
import org.kmrank.rank.RankSettings;
import org.kmrank.rank.Ranker;
import org.kmrank.rank.Ranking;
import org.kmrank.rank.SeriesRanking;
import org.kmrank.rank.WholeModel;
import org.kmrank.simulate.PowerStudy;

/**
 * Ranks, compares, fits and connects. It says where the work runs and who hears of its progress; all that decides a result is in
 * the settings of each call.
 *
 * <p>An analyser is immutable and holds no resource: each call opens its back end and closes it. Every call may throw
 *
 * <ul>
 *   <li>{@link InputException}, if the data and the settings don't go together;
 *   <li>{@link BackendUnavailableException}, if CUDA is required and can't run;
 *   <li>{@link DisagreementException}, if CUDA is required and the processor does not confirm its answers;
 *   <li>{@link CancellationException}, if the calling thread is interrupted;
 *   <li>whatever the {@link Monitor} throws, which is the other way to cancel.
 * </ul>
 */
public final class Analyser {
    /** Connectivity tells its progress as a share, and a monitor hears it in so many steps. */
    private static final int CONNECT_STEPS = 1000;

    private final Placement placement;
    private final @Nullable DoubleFunction<Backend> opener;
    private final Workers workers;
    private final Monitor monitor;

    Analyser(Placement placement, @Nullable DoubleFunction<Backend> opener, Monitor monitor) {
        this.placement = placement;
        this.opener = opener;
        this.workers = placement.workers();
        this.monitor = monitor;
    }

    /** Starts from the commands' defaults: the faster back end, all processors and no monitor. */
    public static Builder builder() {
        return new Builder();
    }

    /** Ranks the genes by how strongly they are regulated: each series by itself, and then all combined. */
    public Ranking rank(Experiment experiment, RankSettings settings) {
        return run(ranking(experiment, settings));
    }

    private Job<Ranking> ranking(Experiment experiment, RankSettings settings) {
        double flops = experiment.series().stream()
                .mapToDouble(series -> flops(series, settings))
                .sum();
        return new Job<>(
                Job.kind(Job.kind("rank", settings), experiment.series()),
                flops + experiment.scoringFlops(),
                flops,
                (backend, progress) -> new Ranker(backend, workers, progress).rank(experiment, settings),
                share -> ranking(Job.piece(experiment, share, true), settings));
    }

    /** Ranks the genes by how much they differ between the series of an experiment. */
    public Comparison compare(Experiment experiment, CompareSettings settings) {
        return run(comparison(experiment, settings));
    }

    private Job<Comparison> comparison(Experiment experiment, CompareSettings settings) {
        return new Job<>(
                Job.kind(settings.period() == null ? "compare" : "compare period", experiment.series()),
                experiment.scoringFlops(),
                0,
                (backend, progress) -> new Comparer(backend, workers, progress).compare(experiment, settings),
                share -> comparison(Job.piece(experiment, share, false), settings));
    }

    /** Each gene's fitted curve and its standard error, for each series of a ranking. */
    public List<FittedCurves> curves(Ranking ranking) {
        return ranking.series().stream().map(SeriesRanking::curves).toList();
    }

    /**
     * Fits one model to all usable genes of a series, and keeps the best of the restarts. The settings on partitions
     * and on the period play no part.
     */
    public WholeModel.Fitted fit(Series series, RankSettings settings) {
        RankSettings whole = new RankSettings(
                settings.method(),
                settings.dimension(),
                settings.lag(),
                Integer.MAX_VALUE,
                1,
                settings.restarts(),
                settings.fit(),
                null,
                settings.seed());
        return run(fitting(series, whole));
    }

    private Job<WholeModel.Fitted> fitting(Series series, RankSettings whole) {
        return new Job<>(
                Job.kind(Job.kind("fit", whole), List.of(series)),
                flops(series, whole),
                flops(series, whole),
                (backend, progress) -> new WholeModel(backend, workers, progress).fit(series, whole),
                share -> fitting(Job.piece(series, share), whole));
    }

    /** The Hankel singular values of a series under the settings' method and lag, and the dimension they suggest. */
    public HankelSpectrum dimension(Series series, RankSettings settings) {
        return run(Job.ofHost(
                (backend, progress) -> new WholeModel(backend, workers, progress).dimension(series, settings)));
    }

    /** Fits and tests the link of each pair, in the pairs' order and once for each series. */
    public Network connect(Experiment experiment, List<GenePair> pairs, ConnectSettings settings) {
        // The host draws a pair's surrogates, which takes longer than scanning them, so no card would pay.
        return run(Job.ofHost((backend, progress) ->
                connectivity("testing pairs", settings, backend, progress).pairs(experiment, pairs)));
    }

    /**
     * Tries every ordered pair of some genes, and keeps those whose link changes most, best first.
     *
     * @param genes names as in a {@link GenePair}; {@link Experiment#genes()} for all
     * @param top how many pairs to keep of each series
     */
    public Network connectAll(Experiment experiment, List<String> genes, int top, ConnectSettings settings) {
        return run(scan(experiment, genes, top, settings));
    }

    private Job<Network> scan(Experiment experiment, List<String> genes, int top, ConnectSettings settings) {
        double flops = Connectivity.scanFlops(experiment, genes.size());
        return new Job<>(
                Job.kind(settings.drift().isPresent() ? "scan one drift" : "scan", experiment.series()),
                flops,
                flops,
                (backend, progress) -> connectivity("scanning pairs", settings, backend, progress)
                        .scan(experiment, genes, top),
                share -> scan(
                        experiment,
                        Job.spread(genes.size(), Math.sqrt(share))
                                .mapToObj(genes::get)
                                .toList(),
                        (int) Math.ceil(share * top),
                        settings));
    }

    /** Simulates and ranks the data sets of a study, and says how good the rankings of each arm are. */
    public List<PowerStudy.Outcome> power(PowerStudy study) {
        return run(study(study));
    }

    private Job<List<PowerStudy.Outcome>> study(PowerStudy study) {
        return new Job<>(
                Job.kind("power", study.arms().getFirst().settings()),
                study.flops(),
                study.flops(),
                (backend, progress) -> study.run(backend, workers, progress),
                share -> study(new PowerStudy(study.arms(), Math.max(2, (int) (share * study.sets())), study.seed())));
    }

    private static double flops(Series series, RankSettings settings) {
        return settings.flops(series.usableRows().length, series.course().sampling());
    }

    private <T> T run(Job<T> job) {
        if (opener == null) {
            return placement.run(job, monitor);
        }
        try (Backend backend = opener.apply(job.flops())) {
            return job.work().apply(backend, monitor);
        }
    }

    private Connectivity connectivity(String phase, ConnectSettings settings, Backend backend, Monitor progress) {
        Connectivity connectivity = new Connectivity(settings, backend, workers, share -> {
            progress.report(phase, (long) Math.ceil(Math.min(share, 1) * CONNECT_STEPS), CONNECT_STEPS);
        });
        connectivity.progress().accept(0);
        return connectivity;
    }

    /** Where an {@link Analyser} computes, and who hears of it. */
    public static final class Builder {
        private BackendChoice choice = BackendChoice.AUTO;
        private @Nullable DoubleFunction<Backend> opener;
        private Workers workers = Workers.all();
        private Monitor monitor = Monitor.NONE;
        private List<Integer> cards = List.of();
        private BackendListener listener = BackendListener.NONE;

        private Builder() {}

        /** The kind of back end. */
        public Builder backend(BackendChoice choice) {
            this.choice = choice;
            opener = null;
            return this;
        }

        /** Opens the back end of each call, given roughly the floating-point operations of its work. It is used as it is. */
        public Builder backend(DoubleFunction<Backend> opener) {
            this.opener = opener;
            return this;
        }

        /** The cards that share the work, by their numbers among the visible ones; by default the first. */
        public Builder cards(List<Integer> numbers) {
            cards = List.copyOf(numbers);
            return this;
        }

        /** Hears which back end each call takes, and of a card that failed. */
        public Builder listener(BackendListener listener) {
            this.listener = listener;
            return this;
        }

        /** The number of threads, at least one. It changes no byte of a result. */
        public Builder threads(int threads) {
            workers = new Workers(threads);
            return this;
        }

        /** Hears the progress of each call, and may cancel it by throwing. */
        public Builder monitor(Monitor monitor) {
            this.monitor = monitor;
            return this;
        }

        /** An analyser that later changes to this builder don't affect. */
        public Analyser build() {
            List<Integer> numbers = cards;
            Workers team = workers;
            Speeds speeds = Speeds.ofUser(System.getenv(), team.threads());
            return new Analyser(
                    new Placement(choice, () -> Backends.card(numbers, team), speeds, team, listener, System::nanoTime),
                    opener,
                    monitor);
        }
    }
}
