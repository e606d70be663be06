package org.kmrank.api;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleFunction;
import java.util.function.Function;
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
 *   <li>{@link CancellationException}, if the calling thread is interrupted;
 *   <li>whatever the {@link Monitor} throws, which is the other way to cancel.
 * </ul>
 */
public final class Analyser {
    /** Connectivity tells its progress as a share, and a monitor hears it in so many steps. */
    private static final int CONNECT_STEPS = 1000;

    private final DoubleFunction<Backend> backends;
    private final Workers workers;
    private final Monitor monitor;

    private Analyser(DoubleFunction<Backend> backends, Workers workers, Monitor monitor) {
        this.backends = backends;
        this.workers = workers;
        this.monitor = monitor;
    }

    /** Starts from the commands' defaults: the faster back end, all processors and no monitor. */
    public static Builder builder() {
        return new Builder();
    }

    /** Ranks the genes by how strongly they are regulated: each series by itself, and then all combined. */
    public Ranking rank(Experiment experiment, RankSettings settings) {
        double flops = experiment.series().stream()
                .mapToDouble(series -> flops(series, settings))
                .sum();
        return on(flops, backend -> new Ranker(backend, workers, monitor).rank(experiment, settings));
    }

    /** Ranks the genes by how much they differ between the series of an experiment. */
    public Comparison compare(Experiment experiment, CompareSettings settings) {
        // A comparison fits nothing, and no card computes its score.
        return on(0, backend -> new Comparer(backend, workers, monitor).compare(experiment, settings));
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
        return on(flops(series, whole), backend -> new WholeModel(backend, workers, monitor).fit(series, whole));
    }

    /** The Hankel singular values of a series under the settings' method and lag, and the dimension they suggest. */
    public HankelSpectrum dimension(Series series, RankSettings settings) {
        return on(0, backend -> new WholeModel(backend, workers, monitor).dimension(series, settings));
    }

    /** Fits and tests the link of each pair, in the pairs' order and once for each series. */
    public Network connect(Experiment experiment, List<GenePair> pairs, ConnectSettings settings) {
        // The host draws a pair's surrogates, which takes longer than scanning them, so no card would pay.
        return on(0, backend -> connectivity("testing pairs", settings, backend).pairs(experiment, pairs));
    }

    /**
     * Tries every ordered pair of some genes, and keeps those whose link changes most, best first.
     *
     * @param genes names as in a {@link GenePair}; {@link Experiment#genes()} for all
     * @param top how many pairs to keep of each series
     */
    public Network connectAll(Experiment experiment, List<String> genes, int top, ConnectSettings settings) {
        return on(
                Connectivity.scanFlops(experiment, genes.size()),
                backend -> connectivity("scanning pairs", settings, backend).scan(experiment, genes, top));
    }

    /** Simulates and ranks the data sets of a study, and says how good the rankings of each arm are. */
    public List<PowerStudy.Outcome> power(PowerStudy study) {
        return on(study.flops(), backend -> study.run(backend, workers, monitor));
    }

    private static double flops(Series series, RankSettings settings) {
        return settings.flops(series.usableRows().length, series.course().sampling());
    }

    private <T> T on(double flops, Function<Backend, T> work) {
        try (Backend backend = backends.apply(flops)) {
            return work.apply(backend);
        }
    }

    private Connectivity connectivity(String phase, ConnectSettings settings, Backend backend) {
        Connectivity connectivity = new Connectivity(settings, backend, workers, share -> {
            monitor.report(phase, (long) Math.ceil(Math.min(share, 1) * CONNECT_STEPS), CONNECT_STEPS);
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

        private Builder() {}

        /** The kind of back end. */
        public Builder backend(BackendChoice choice) {
            this.choice = choice;
            opener = null;
            return this;
        }

        /** Opens the back end of each call, given roughly the floating-point operations of its work. */
        public Builder backend(DoubleFunction<Backend> opener) {
            this.opener = opener;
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
            BackendChoice kind = choice;
            Workers threads = workers;
            return new Analyser(
                    opener != null ? opener : flops -> Backends.open(kind, threads, flops), threads, monitor);
        }
    }
}
