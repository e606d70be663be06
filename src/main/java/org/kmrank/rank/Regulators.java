package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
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
import org.kmrank.rhythm.Recurrence.Period;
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
    /** A kind is known if this share of the fits finds the mode and gives it that kind. */
    private static final double AGREEMENT = 0.75;
    /** A half-life is known if those fits' lie within this factor of each other. */
    private static final double SAME_HALF_LIFE = 2;

    /** A mode of one fit, with an orthonormal basis of its centred course that starts with its largest part. */
    private record Found(Eigenmode mode, SimpleMatrix basis, double share, ModeKinds.Reading reading) {
        double overlap(Found other) {
            return Math.pow(basis.transpose().mult(other.basis).normF(), 2)
                    / Math.max(basis.getNumCols(), other.basis.getNumCols());
        }
    }

    private Regulators() {}

    /** What is to be fitted for one series, and what makes its regulators of those fits. */
    record Search(BatchFitter.FitOrder order, Function<List<Fit>, List<Regulator>> reading) {}

    /** Fits all searches in one batch. They share their sampling. */
    static List<List<Regulator>> find(List<Search> searches, RankSettings settings, BatchFitter fitter) {
        return fitter.fit(
                "finding regulators",
                searches.stream().map(Search::order).toList(),
                settings.fit(),
                (fits, order) -> searches.get(order).reading.apply(fits),
                Collectors.toList());
    }

    /** The partitions' own fits are diluted by unregulated genes, so the modes come from fits to the top of the list. */
    static Search search(
            Function<int[], TimeCourse> cleaned,
            Scoring.Scores scores,
            double[] q,
            FitTimes clock,
            RankSettings settings) {
        IntPredicate isCalled = gene -> !(q[gene] >= FalseDiscovery.CALLED);
        long called = IntStream.range(0, q.length).filter(isCalled).count();
        int count = Math.min(q.length, Math.clamp(called, FEWEST_TOP_GENES, MOST_TOP_GENES));
        int[] rows = Arrays.stream(Ranks.descending(scores.score()))
                .limit(count)
                .sorted()
                .toArray();
        TimeCourse top = clock.retime(cleaned.apply(rows));
        ModeKinds kinds = new ModeKinds(
                top,
                IntStream.range(0, count).filter(i -> isCalled.test(rows[i])).toArray(),
                clock);
        Integer given = settings.dimension();
        BatchFitter.FitOrder order = new BatchFitter.FitOrder(
                GeneScales.of(top).standardise(top),
                Partition.first(count),
                given != null ? given : Math.clamp(Math.min(top.timeCount() / 2, count / 2), 1, TOP_DIMENSION),
                0,
                TOP_RESTARTS,
                RandomUse.WHOLE_FIT.seed(settings.seed()));
        List<Regulator> removed = ofArtefacts(scores.artefacts(), clock);
        // What is left of a removed artefact is no second one.
        return new Search(
                order,
                fits -> Stream.concat(
                                merge(fits, kinds, clock).stream()
                                        .filter(mode -> mode.kind() != Kind.ARTEFACT || removed.isEmpty()),
                                removed.stream())
                        .toList());
    }

    /** The modes of the most likely fit, largest first, each with the median figures of all fits that found it. */
    private static List<Regulator> merge(List<Fit> fits, ModeKinds kinds, FitTimes clock) {
        List<List<Found>> found = fits.stream()
                .filter(Fit::isUsable)
                .sorted(Comparator.comparingDouble(fit -> -fit.logLikelihood()))
                .map(fit -> modesOf(fit, kinds))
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
            merged.add(describe(mode, matches, found.size(), clock));
        }
        merged.sort(Comparator.comparingDouble(regulator -> -regulator.share()));
        return merged;
    }

    /** Modes are not orthogonal. What two have in common goes to the one that lasts longer. */
    private static List<Found> modesOf(Fit fit, ModeKinds kinds) {
        SimpleMatrix G = SimpleMatrix.wrap(fit.model().G());
        SimpleMatrix states = centre(SimpleMatrix.wrap(fit.states()).rows(1, fit.states().numRows));
        SimpleMatrix loadings = G.transpose().mult(G);
        // The second moment of the signal G Y along some courses, without a matrix of times by times.
        UnaryOperator<SimpleMatrix> signalAlong = courses -> {
            SimpleMatrix parts = courses.transpose().mult(states);
            return parts.mult(loadings).mult(parts.transpose());
        };
        List<Found> modes = new ArrayList<>();
        SimpleMatrix claimed = new SimpleMatrix(states.getNumRows(), 1);
        for (Eigenmode mode : Eigenmode.of(fit).stream()
                .sorted(Comparator.comparingDouble(each -> -each.modulus()))
                .toList()) {
            SimpleSVD<SimpleMatrix> plane =
                    centre(SimpleMatrix.wrap(mode.course())).svd(true);
            SimpleMatrix U = plane.getU();
            // Turned within its plane, so that the basis depends on the genes and not on the fit's own coordinates.
            Eigensystem within = Eigensystem.of(signalAlong.apply(U).getDDRM());
            SimpleMatrix added =
                    U.minus(claimed.mult(claimed.transpose().mult(U))).svd(true).getU();
            claimed = claimed.concatColumns(added);
            double share = signalAlong.apply(added).trace();
            SimpleMatrix basis = U.mult(SimpleMatrix.wrap(within.vectors()));
            List<double[]> parts = IntStream.range(0, within.rank())
                    .mapToObj(j -> basis.getColumn(j)
                            .scale(Math.sqrt(Math.max(0, within.values()[j])))
                            .getDDRM()
                            .data)
                    .toList();
            modes.add(new Found(mode, basis, Math.max(0, share), kinds.of(mode, parts)));
        }
        double explained = 1 - Arrays.stream(fit.model().R()).average().orElseThrow();
        double total = modes.stream().mapToDouble(Found::share).sum();
        return total > 0
                ? modes.stream()
                        .map(mode -> new Found(mode.mode, mode.basis, explained * mode.share / total, mode.reading))
                        .toList()
                : List.of();
    }

    /** Takes the same mode in each of the fits that found it, out of so many. */
    private static Regulator describe(Found found, List<Found> matches, int fits, FitTimes clock) {
        double step = clock.isRealTime() ? clock.grid().step() : Double.NaN;
        List<Found> alike = matches.stream()
                .filter(match -> match.reading.kind() == found.reading.kind())
                .toList();
        Kind kind = alike.size() >= AGREEMENT * fits ? found.reading.kind() : Kind.UNCERTAIN;
        Period period =
                switch (kind) {
                    case OSCILLATING -> hull(alike);
                    case ARTEFACT -> new Period(2 * Math.PI / found.mode.angle(), Double.NaN, Double.NaN);
                    default -> new Period(Double.NaN, Double.NaN, Double.NaN);
                };
        double[] trajectory = upright(found.basis.getColumn(0).getDDRM().data);
        double[] quadrature = found.basis.getNumCols() == 1
                ? new double[0]
                : lagging(trajectory, upright(found.basis.getColumn(1).getDDRM().data));
        return new Regulator(
                kind,
                period.best() * step,
                period.low() * step,
                period.high() * step,
                kind == Kind.UNCERTAIN ? Double.NaN : halfLife(alike) * step,
                found.share,
                (double) matches.size() / fits,
                trajectory,
                quadrature,
                false);
    }

    /** The median period, and an interval around those of all. */
    private static Period hull(List<Found> oscillations) {
        List<Period> periods = oscillations.stream()
                .flatMap(mode -> mode.reading.period().stream())
                .toList();
        return new Period(
                Median.of(periods.stream().mapToDouble(Period::best).toArray()),
                periods.stream().mapToDouble(Period::low).min().orElseThrow(),
                periods.stream().mapToDouble(Period::high).max().orElseThrow());
    }

    /** In steps. A mode that grows has a negative one, and so agrees with none. */
    private static double halfLife(List<Found> modes) {
        double[] lives = modes.stream()
                .mapToDouble(found -> Math.log(0.5) / Math.log(found.mode.modulus()))
                .sorted()
                .toArray();
        return lives[lives.length - 1] < SAME_HALF_LIFE * lives[0] ? Median.of(lives) : Double.NaN;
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
                            Kind.ARTEFACT,
                            period,
                            Double.NaN,
                            Double.NaN,
                            Double.NaN,
                            share,
                            Double.NaN,
                            trajectory,
                            new double[0],
                            true);
                })
                .toList();
    }

    private static SimpleMatrix centre(SimpleMatrix columns) {
        int T = columns.getNumRows();
        SimpleMatrix means = SimpleMatrix.filled(1, T, 1.0 / T).mult(columns);
        return columns.minus(SimpleMatrix.ones(T, 1).mult(means));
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
}
