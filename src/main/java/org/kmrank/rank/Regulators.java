package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.simple.SimpleMatrix;
import org.ejml.simple.SimpleSVD;
import org.kmrank.data.GeneScales;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Partition;
import org.kmrank.engine.RandomUse;
import org.kmrank.fit.Artefacts;
import org.kmrank.fit.BatchFitter;
import org.kmrank.fit.FitTimes;
import org.kmrank.model.Eigenmode;
import org.kmrank.model.Fit;
import org.kmrank.rank.Regulator.Kind;
import org.kmrank.stats.Eigensystem;
import org.kmrank.stats.FalseDiscovery;
import org.kmrank.stats.Median;
import org.kmrank.stats.Ranks;

/** The modes of the regulators of a ranking's top genes, merged over several fits and named. */
final class Regulators {
    /** The regulators are fitted to the genes that are called, but to at least and at most so many of the top. */
    private static final int FEWEST_TOP_GENES = 30;

    private static final int MOST_TOP_GENES = 630;
    /** Room for a rhythm, its first harmonic and two trends. */
    private static final int TOP_DIMENSION = 6;

    private static final int TOP_RESTARTS = 8;

    /** Two fits found the same mode if this much of its course is common to both. */
    private static final double SAME_MODE = 0.7;
    /** A mode oscillates if the series spans this much of its period, and this much of it outlasts half a cycle. */
    private static final double LEAST_CYCLES = 0.6;

    private static final double LEAST_LEFT = 0.05;

    /** A mode of one fit, with an orthonormal basis of its centred course that starts with its largest part. */
    private record Found(Eigenmode mode, SimpleMatrix basis, double share) {
        double overlap(Found other) {
            return Math.pow(basis.transpose().mult(other.basis).normF(), 2)
                    / Math.max(basis.getNumCols(), other.basis.getNumCols());
        }
    }

    private Regulators() {}

    /** The partitions' own fits are diluted by unregulated genes, so the modes come from fits to the top of the list. */
    static List<Regulator> find(
            TimeCourse cleaned,
            Scoring.Scores scores,
            double[] q,
            FitTimes clock,
            RankSettings settings,
            BatchFitter fitter) {
        long called = Arrays.stream(q)
                .filter(value -> value < FalseDiscovery.CALLED || Double.isNaN(value))
                .count();
        int count = Math.min(cleaned.geneCount(), Math.clamp(called, FEWEST_TOP_GENES, MOST_TOP_GENES));
        TimeCourse top = clock.retime(cleaned.select(Arrays.stream(Ranks.descending(scores.score()))
                .limit(count)
                .sorted()
                .toArray()));
        Integer given = settings.dimension();
        BatchFitter.FitOrder order = new BatchFitter.FitOrder(
                GeneScales.of(top).standardise(top),
                Partition.first(count),
                given != null ? given : Math.clamp(Math.min(top.timeCount() / 2, count / 2), 1, TOP_DIMENSION),
                TOP_RESTARTS,
                RandomUse.WHOLE_FIT.seed(settings.seed()));
        List<Regulator> found = fitter.fit(
                        "finding regulators",
                        List.of(order),
                        settings.fit(),
                        (fits, _) -> merge(fits, clock),
                        Collectors.toList())
                .getFirst();
        List<Regulator> removed = ofArtefacts(scores.artefacts(), clock);
        // What is left of a removed artefact is no second one.
        return Stream.concat(
                        found.stream().filter(mode -> mode.kind() != Kind.ARTEFACT || removed.isEmpty()),
                        removed.stream())
                .toList();
    }

    /** The modes of the most likely fit, largest first, each with the median figures of all fits that found it. */
    private static List<Regulator> merge(List<Fit> fits, FitTimes clock) {
        List<List<Found>> found = fits.stream()
                .filter(Fit::isUsable)
                .sorted(Comparator.comparingDouble(fit -> -fit.logLikelihood()))
                .map(Regulators::modesOf)
                .filter(modes -> !modes.isEmpty())
                .toList();
        List<Regulator> merged = new ArrayList<>();
        for (Found mode : found.isEmpty() ? List.<Found>of() : found.getFirst()) {
            List<Found> matches = found.stream()
                    .map(modes -> modes.stream()
                            .max(Comparator.comparingDouble(mode::overlap))
                            .orElseThrow())
                    .filter(match -> mode.overlap(match) > SAME_MODE)
                    .toList();
            Eigenmode typical = new Eigenmode(
                    median(matches, match -> match.mode.modulus()),
                    median(matches, match -> match.mode.angle()),
                    mode.mode.directions(),
                    mode.mode.course());
            merged.add(describe(
                    new Found(typical, mode.basis, mode.share), (double) matches.size() / found.size(), clock));
        }
        merged.sort(Comparator.comparingDouble(regulator -> -regulator.share()));
        return merged;
    }

    /** Modes are not orthogonal. What two have in common goes to the one that lasts longer. */
    private static List<Found> modesOf(Fit fit) {
        SimpleMatrix G = SimpleMatrix.wrap(fit.model().G());
        SimpleMatrix states = centre(SimpleMatrix.wrap(fit.states()).rows(1, fit.states().numRows));
        SimpleMatrix signal = states.mult(G.transpose().mult(G)).mult(states.transpose());
        List<Found> modes = new ArrayList<>();
        SimpleMatrix unclaimed = SimpleMatrix.identity(states.getNumRows());
        for (Eigenmode mode : Eigenmode.of(fit).stream()
                .sorted(Comparator.comparingDouble(each -> -each.modulus()))
                .toList()) {
            SimpleSVD<SimpleMatrix> plane =
                    centre(SimpleMatrix.wrap(mode.course())).svd(true);
            SimpleMatrix U = plane.getU();
            // Turned within its plane, so that the basis depends on the genes and not on the fit's own coordinates.
            Eigensystem within =
                    Eigensystem.of(U.transpose().mult(signal).mult(U).getDDRM());
            SimpleMatrix added = unclaimed.mult(U).svd(true).getU();
            unclaimed = unclaimed.minus(added.mult(added.transpose()));
            double share = added.transpose().mult(signal).mult(added).trace();
            modes.add(new Found(mode, U.mult(SimpleMatrix.wrap(within.vectors())), Math.max(0, share)));
        }
        double explained = 1 - Arrays.stream(fit.model().R()).average().orElseThrow();
        double total = modes.stream().mapToDouble(Found::share).sum();
        return total > 0
                ? modes.stream()
                        .map(mode -> new Found(mode.mode, mode.basis, explained * mode.share / total))
                        .toList()
                : List.of();
    }

    private static Regulator describe(Found found, double support, FitTimes clock) {
        Eigenmode mode = found.mode;
        double step = clock.isRealTime() ? clock.grid().step() : Double.NaN;
        double steps =
                Arrays.stream(clock.grid().gaps()).skip(1).asDoubleStream().sum();
        double period = 2 * Math.PI / mode.angle();
        Kind kind;
        if (found.basis.getNumRows() >= Artefacts.ENOUGH_TIMES && mode.alternation(clock.medianGap()) > 0.5) {
            kind = Kind.ARTEFACT;
        } else if (steps >= LEAST_CYCLES * period && Math.pow(mode.modulus(), period / 2) >= LEAST_LEFT && period > 2) {
            kind = Kind.OSCILLATING;
        } else {
            kind = mode.modulus() > 1 ? Kind.GROWING : Kind.DECAYING;
        }
        double[] trajectory = upright(found.basis.getColumn(0).getDDRM().data);
        double[] quadrature = found.basis.getNumCols() == 1
                ? new double[0]
                : lagging(trajectory, upright(found.basis.getColumn(1).getDDRM().data));
        return new Regulator(
                kind,
                kind == Kind.OSCILLATING || kind == Kind.ARTEFACT ? period * step : Double.NaN,
                mode.modulus() < 1 ? Math.log(0.5) / Math.log(mode.modulus()) * step : Double.NaN,
                found.share,
                support,
                trajectory,
                quadrature,
                false);
    }

    private static List<Regulator> ofArtefacts(Artefacts found, FitTimes clock) {
        Eigensystem artefacts = found.courses();
        double period =
                clock.isRealTime() ? 2 * clock.medianGap() * clock.grid().step() : Double.NaN;
        return IntStream.range(0, artefacts.rank())
                .mapToObj(j -> {
                    DMatrixRMaj course = CommonOps_DDRM.extractColumn(artefacts.vectors(), j, null);
                    double share = found.share(j);
                    double[] trajectory =
                            upright(centre(SimpleMatrix.wrap(course)).getDDRM().data);
                    return new Regulator(
                            Kind.ARTEFACT, period, Double.NaN, share, Double.NaN, trajectory, new double[0], true);
                })
                .toList();
    }

    private static SimpleMatrix centre(SimpleMatrix columns) {
        int T = columns.getNumRows();
        return columns.minus(SimpleMatrix.filled(T, T, 1.0 / T).mult(columns));
    }

    /** With a mean square of 1, and its largest swing upwards. */
    private static double[] upright(double[] course) {
        double high = Arrays.stream(course).max().orElseThrow();
        double low = Arrays.stream(course).min().orElseThrow();
        double size = Math.sqrt(
                Arrays.stream(course).map(value -> value * value).average().orElseThrow());
        return Arrays.stream(course)
                .map(value -> value / (high >= -low ? size : -size))
                .toArray();
    }

    /** The second course with the sign that makes it follow the first, as a sine follows a cosine. */
    private static double[] lagging(double[] first, double[] second) {
        double turn = IntStream.range(1, first.length)
                .mapToDouble(t -> first[t - 1] * second[t] - second[t - 1] * first[t])
                .sum();
        return Arrays.stream(second).map(value -> turn < 0 ? -value : value).toArray();
    }

    private static double median(List<Found> modes, ToDoubleFunction<Found> figure) {
        return Median.of(modes.stream().mapToDouble(figure).toArray());
    }
}
