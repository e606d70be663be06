package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.kmrank.data.GeneScales;
import org.kmrank.data.InputException;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.TimeGrid;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Partition;
import org.kmrank.engine.RandomUse;
import org.kmrank.engine.Workers;
import org.kmrank.fit.BatchFitter;
import org.kmrank.fit.BatchFitter.FitOrder;
import org.kmrank.model.Fit;
import org.kmrank.model.StateSpaceModel;
import org.kmrank.model.Stop;

/** Works on all usable genes of a series as one partition. */
public final class WholeModel {
    /**
     * The best of several restarts, in the input's units: it describes {@code value - center}.
     *
     * @param step the time that F and Q span
     * @param restarts how each restart stopped
     */
    public record Fitted(
            List<String> genes, double[] times, double step, double[] center, Fit fit, List<Stop> restarts) {}

    /** How some restarts stopped, and the best of them if any is usable. */
    private record Outcome(List<Stop> stops, Optional<Fit> best) {
        static Outcome of(List<Fit> fits) {
            return new Outcome(fits.stream().map(Fit::stop).toList(), best(fits.stream()));
        }

        Outcome plus(Outcome later) {
            return new Outcome(
                    Stream.concat(stops.stream(), later.stops.stream()).toList(),
                    best(Stream.concat(best.stream(), later.best.stream())));
        }

        private static Optional<Fit> best(Stream<Fit> fits) {
            return fits.filter(Fit::isUsable).max(Comparator.comparingDouble(Fit::logLikelihood));
        }
    }

    /** Restarts go to the back end so many at a time, and only the best of each lot is kept. */
    private static final int RESTARTS_OF_AN_ORDER = 16;

    private final BatchFitter fitter;

    public WholeModel(Backend backend, Workers workers, Monitor monitor) {
        fitter = new BatchFitter(backend, workers, monitor);
    }

    /** The Hankel values under the settings' method and lag, and the dimension that the method takes from them. */
    public HankelSpectrum dimension(Series series, RankSettings settings) {
        TimeCourse course = series.usable();
        settings.check(course.sampling());
        PartitionedFits.Plan plan =
                Scoring.of(series, settings, fitter.backend(), fitter.workers()).plan();
        DimensionRule rule =
                new DimensionRule(plan.forHankel(), List.of(Partition.first(course.geneCount())), settings);
        return rule.choose(fitter.hankelValues(rule.queries())).getFirst();
    }

    /** Fits with the settings' dimension, or the one that {@link #dimension} chooses. */
    public Fitted fit(Series series, RankSettings settings) {
        TimeCourse course = series.usable();
        settings.check(course.sampling());
        Integer given = settings.dimension();
        int dimension = given != null ? given : dimension(series, settings).dimension();
        GeneScales scales = GeneScales.of(course);
        TimeCourse standardised = scales.standardise(course);
        Partition all = Partition.first(course.geneCount());

        List<FitOrder> orders = new ArrayList<>();
        for (int first = 0; first < settings.restarts(); first += RESTARTS_OF_AN_ORDER) {
            int restarts = Math.min(RESTARTS_OF_AN_ORDER, settings.restarts() - first);
            long seed = RandomUse.WHOLE_FIT.seed(settings.seed(), first);
            orders.add(new FitOrder(standardised, all, dimension, 0, restarts, seed));
        }
        Outcome outcome = fitter.fit(
                "fitting",
                orders,
                settings.fit(),
                (fits, _) -> Outcome.of(fits),
                Collectors.reducing(Outcome.of(List.of()), Outcome::plus));
        Fit best = outcome.best.orElseThrow(() ->
                new InputException("Every restart turned non-finite; try a smaller --dimension or more --restarts."));
        return new Fitted(
                course.genes(),
                course.sampling().times(),
                TimeGrid.of(course.sampling()).step(),
                scales.mean(),
                inOriginalUnits(best, course, scales),
                outcome.stops);
    }

    /** Scaling a gene by s scales its loadings by s, its noise by s^2, and the density of each of its cells by 1 / s. */
    private static Fit inOriginalUnits(Fit fit, TimeCourse course, GeneScales scales) {
        StateSpaceModel model = fit.model();
        DMatrixRMaj G = model.G().copy();
        CommonOps_DDRM.multRows(scales.deviation(), G);
        double[] R = new double[course.geneCount()];
        Arrays.setAll(R, gene -> model.R()[gene] * scales.variance(gene));
        double logJacobian = IntStream.range(0, R.length)
                .mapToDouble(gene ->
                        Arrays.stream(course.row(gene)).filter(Double::isFinite).count()
                                * Math.log(scales.deviation()[gene]))
                .sum();
        return new Fit(
                new StateSpaceModel(model.F(), model.Q(), G, R, model.mu(), model.Sigma()),
                fit.states(),
                fit.covariances(),
                fit.logLikelihood() - logJacobian,
                Arrays.stream(fit.trace()).map(value -> value - logJacobian).toArray(),
                fit.stop());
    }
}
