package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.simple.SimpleMatrix;
import org.ejml.simple.SimpleSVD;
import org.kmrank.model.Eigenmode;
import org.kmrank.model.Fit;
import org.kmrank.rank.Regulator.Kind;
import org.kmrank.stats.Eigensystem;

/** Merges the modes of several fits to the same genes, and names them. */
final class Regulators {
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

    /** The modes of the most likely fit, largest first, each with the median figures of all fits that found it. */
    static List<Regulator> merge(List<Fit> fits, FitTimes clock) {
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
        if (found.basis.getNumRows() >= ArrayNoise.ENOUGH_TIMES && mode.alternation(clock.medianGap()) > 0.5) {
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
                quadrature);
    }

    /** The artefacts that the score removed. */
    static List<Regulator> ofArtefacts(ArrayNoise noise, FitTimes clock) {
        Eigensystem artefacts = noise.artefacts();
        int T = artefacts.vectors().numRows;
        double period =
                clock.isRealTime() ? 2 * clock.medianGap() * clock.grid().step() : Double.NaN;
        return IntStream.range(0, artefacts.rank())
                .mapToObj(j -> {
                    DMatrixRMaj course = CommonOps_DDRM.extractColumn(artefacts.vectors(), j, null);
                    double share = artefacts.values()[j] * noise.noiseShare() / T;
                    double[] trajectory =
                            upright(centre(SimpleMatrix.wrap(course)).getDDRM().data);
                    return new Regulator(
                            Kind.ARTEFACT, period, Double.NaN, share, Double.NaN, trajectory, new double[0]);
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
        return modes.stream().mapToDouble(figure).sorted().toArray()[modes.size() / 2];
    }
}
