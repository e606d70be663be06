package org.kmrank.score;

import static org.kmrank.score.Scatter.ROUNDING;
import static org.kmrank.stats.Orthonormal.dot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.data.Sample;
import org.kmrank.data.TimeCourse;
import org.kmrank.score.Design.Factor;
import org.kmrank.score.SampleWeights.Entry;
import org.kmrank.stats.Median;
import org.kmrank.stats.Orthonormal;
import org.kmrank.stats.Subsample;
import org.kmrank.text.Words;

/**
 * Finds the samples that fit another label far better than their own. The {@link SamplePoints} Z leave the scatter E = Z'QZ
 * beside the design. A move, which exchanges two labels or gives one sample another's, is judged by how much it shrinks
 * det E (Wilks' lambda), so noise that genes share counts once, however many genes it moves.
 */
final class Misplaced {
    private static final int MOST_COMPONENTS = 14;
    /** The scatter needs so many more degrees of freedom than components. */
    private static final int SPARE_FREEDOM = 2;
    /** Moves are tried of so many samples that fit worst. */
    private static final int SUSPECTS = 32;

    /** Each move is sought among all samples, so their number must not grow with them. */
    private static final int MOST_MOVES = 100;

    /** The likelihood ratio, over the number of pairs, from which samples are left out where the labels matter. */
    private static final double ENOUGH = Math.log(30);
    /** Elsewhere, those from which they are named, and left out. */
    private static final double POSSIBLE = Math.log(150);

    private static final double CLEAR = Math.log(1000);
    /** The labels matter if the variance of all samples is so many times that of the residuals. */
    private static final double MATTER = 2;
    /** A sample's squared distance from its own label must be so many times that from the other. */
    private static final double FAR_BETTER = 15;
    /** A squared distance of so many times the usual one is an outlier's. */
    private static final double OUTLYING = 4;

    /** A move with this share of the best one's gain is its rival. */
    private static final double AS_GOOD = 0.8;
    /** A rival loses if it makes the course rougher by this share of the squared distance that the sample moves. */
    private static final double ROUGHER = 0.25;

    /** Sample s takes the label of sample t, and in a swap t takes that of s. */
    private record Move(int s, int t, boolean isSwap, Scatter after, double gain) {
        boolean involves(int sample) {
            return s == sample || (isSwap && t == sample);
        }
    }

    /** How a sample suits the label that a swap gives it. */
    private enum Match {
        NONE,
        NEARER,
        FAR_BETTER
    }

    /** Each sample's point z, and its residual r. */
    private record Cloud(double[][] z, double[][] r) {}

    private final Design design;
    private final Orthonormal fitted;
    /** The diagonal of Q. */
    private final double[] free;

    private final boolean[] canMove;
    private final List<Entry> entries;
    /** The log of their number. */
    private final double pairs;

    private int freedom;
    /** The median studentised square among the plain residuals. */
    private double usualSquare;

    private Cloud plain;
    /** The same in coordinates in which the scatter is I. */
    private Cloud white;

    /** A weight of 0 for a sample that is clearly misplaced, and else 1. */
    static SampleWeights among(TimeCourse course, Design design) {
        Misplaced search = new Misplaced(course, design);
        // Most samples must be in their places, to say where those are.
        int left = Math.clamp(design.size() / 4, 1, MOST_MOVES);
        while (left > 0 && search.makeBestMove()) {
            left--;
        }
        return new SampleWeights(search.entries);
    }

    private Misplaced(TimeCourse course, Design design) {
        this.design = design;
        int S = design.size();
        // A sample that is mostly missing is fitted by itself, or it would pass for one without noise.
        List<double[]> empty = IntStream.range(0, S)
                .filter(s -> isMostlyMissing(course, s))
                .mapToObj(s -> unit(s, S))
                .toList();
        fitted = design.allButNoise().and(empty).span();
        freedom = S - fitted.rank();
        pairs = Math.log(S * (S - 1.0) / 2);
        entries = new ArrayList<>(SampleWeights.equal(design.sampling()).entries());
        free = new double[S];
        canMove = new boolean[S];
        for (int s = 0; s < S; s++) {
            free[s] = 1 - fitted.leverage(s);
            canMove[s] = free[s] > 1 - SampleWeights.MOST_LEVERAGE;
        }
        place(SamplePoints.of(course, design, fitted, free, Math.clamp(freedom - SPARE_FREEDOM, 0, MOST_COMPONENTS)));
    }

    private static boolean isMostlyMissing(TimeCourse course, int sample) {
        int[] genes = Subsample.spread(course.geneCount(), SampleWeights.FEWEST_GENES);
        return 2
                        * Arrays.stream(genes)
                                .filter(gene -> Double.isNaN(course.value(gene, sample)))
                                .count()
                > genes.length;
    }

    private static double[] unit(int s, int length) {
        double[] unit = new double[length];
        unit[s] = 1;
        return unit;
    }

    /** Whitens by Gram-Schmidt on the residuals, which keeps the first K components among themselves. */
    private void place(List<double[]> components) {
        plain = cloud(components, components.stream().map(fitted::residual).toList());
        usualSquare = Median.of(IntStream.range(0, free.length)
                .mapToDouble(s -> canMove[s] ? squares(plain.r[s]) / free[s] : Double.NaN)
                .toArray());
        List<double[]> points = new ArrayList<>();
        List<double[]> residuals = new ArrayList<>();
        for (double[] component : components) {
            double[] point = component;
            double[] residual = fitted.residual(component);
            for (int k = 0; k < points.size(); k++) {
                double part = dot(residual, residuals.get(k));
                point = sum(1, point, -part, points.get(k));
                residual = sum(1, residual, -part, residuals.get(k));
            }
            double squares = squares(residual);
            if (squares > ROUNDING * squares(component) && points.size() < freedom - SPARE_FREEDOM) {
                points.add(times(1 / Math.sqrt(squares), point));
                residuals.add(times(1 / Math.sqrt(squares), residual));
            }
        }
        white = cloud(points, residuals);
    }

    private Cloud cloud(List<double[]> components, List<double[]> residuals) {
        return new Cloud(transposed(components, design.size()), transposed(residuals, design.size()));
    }

    private boolean makeBestMove() {
        List<Move> moves = IntStream.range(0, design.size())
                .filter(s -> canMove[s] && white.z[s].length > 0)
                .boxed()
                .sorted(Comparator.comparingDouble(s -> -squares(white.r[s]) / free[s]))
                .limit(SUSPECTS)
                .flatMap(this::movesOf)
                .sorted(Comparator.comparingDouble(move -> -move.gain))
                .toList();
        boolean labelsMatter = labelsMatter();
        if (moves.isEmpty() || (!labelsMatter && moves.getFirst().gain <= pairs + POSSIBLE)) {
            return false;
        }
        List<Move> chosen = smoothest(moves);
        Move made = chosen.getFirst();
        boolean isClear = made.gain > pairs + CLEAR || labelsMatter;
        String verdict = (isClear ? "misplaced" : "possibly misplaced")
                + (chosen.stream().allMatch(move -> made.involves(move.s)) ? "" : ", or its replicate is");
        for (Move move : chosen) {
            name(move.s, move.t, verdict, isClear);
            if (move.isSwap) {
                name(move.t, move.s, verdict, isClear);
            }
        }
        freedom -= made.isSwap ? 0 : 1;
        place(List.of(transposed(List.of(moved(made, plain)), plain.z[0].length)));
        return true;
    }

    /**
     * Whether the samples differ far more than replicates do, even as they are labelled. Leaving out a suspect is then
     * cheap. Where nothing depends on the labels, it could make something seem to.
     */
    private boolean labelsMatter() {
        double total = Arrays.stream(plain.z).mapToDouble(Misplaced::squares).sum() / (design.size() - 1);
        return total
                > MATTER
                        * Arrays.stream(plain.r).mapToDouble(Misplaced::squares).sum()
                        / freedom;
    }

    /**
     * A sample moves alone only if it is the odd one of its replicates: beside two noisy ones, a good sample fits almost
     * any other label better. Without replicates its odd place may be a response.
     */
    private Stream<Move> movesOf(int s) {
        Factor groups = design.groupOfSample();
        boolean mayMoveAlone = design.isReplicated()
                && Arrays.stream(groups.members(groups.classes()[s]))
                        .allMatch(other ->
                                !canMove[other] || squares(plain.r[other]) <= squares(plain.r[s]) * (1 + ROUNDING));
        double[] Qs = fitted.residual(unit(s, design.size()));
        return IntStream.range(0, design.size())
                .filter(t -> t != s && canMove[t])
                .boxed()
                .flatMap(t -> Stream.concat(
                        swap(s, t, Qs[t]).stream(), mayMoveAlone ? relabel(s, t, Qs[t]).stream() : Stream.empty()));
    }

    private Optional<Move> swap(int s, int t, double Qst) {
        double root = Math.sqrt(free[s] + free[t] - 2 * Qst);
        double[] a = sum(1 / root, white.r[s], -1 / root, white.r[t]);
        Scatter after = new Scatter(a, sum(1, a, root, sum(1, white.z[t], -1, white.z[s]))).likeliest(freedom);
        if (after.gain(freedom) <= pairs + ENOUGH) {
            return Optional.empty();
        }
        List<Match> both = List.of(match(s, t, Qst, after), match(t, s, Qst, after));
        // Among replicates, one of the two may be too noisy to fit anywhere well.
        return both.contains(Match.FAR_BETTER)
                        && !both.contains(Match.NONE)
                        && (design.isReplicated() || !both.contains(Match.NEARER))
                ? Optional.of(new Move(s, t, true, after, after.gain(freedom)))
                : Optional.empty();
    }

    /** Whitening hides how far apart noisy samples are, so one that is plainly an outlier there does not fit. */
    private Match match(int s, int t, double Qst, Scatter after) {
        double plainlyHere = squares(plain.r[s]) / free[s];
        double plainlyThere = squares(swapped(s, t, Qst, plain)) / free[t];
        boolean fits =
                after.square(white.r[s]) / free[s] > FAR_BETTER * after.square(swapped(s, t, Qst, white)) / free[t];
        if (fits && plainlyThere < Math.max(plainlyHere / OUTLYING, OUTLYING * usualSquare)) {
            return Match.FAR_BETTER;
        }
        return plainlyThere < plainlyHere ? Match.NEARER : Match.NONE;
    }

    /** The residual of s after its swap with t. */
    private double[] swapped(int s, int t, double Qst, Cloud cloud) {
        return sum(1, cloud.r[t], free[t] - Qst, sum(1, cloud.z[s], -1, cloud.z[t]));
    }

    private Optional<Move> relabel(int s, int t, double Qst) {
        double[][] z = white.z;
        double[][] r = white.r;
        // What the other samples expect of t's label, and the deviation of a new sample about that.
        double[] expected = sum(1, sum(1, z[t], -1, r[t]), Qst / free[s], r[s]);
        double root = Math.sqrt(2 - free[t] + Qst * Qst / free[s]);
        double[] here = times(1 / Math.sqrt(free[s]), r[s]);
        double[] there = sum(1 / root, z[s], -1 / root, expected);
        Scatter after = new Scatter(here, there).likeliest(freedom);
        Scatter without = new Scatter(after.a(), new double[after.a().length]);
        return after.gain(freedom) > pairs + ENOUGH && without.square(here) > FAR_BETTER * without.square(there)
                ? Optional.of(new Move(s, t, false, after, after.gain(freedom)))
                : Optional.empty();
    }

    /**
     * Of two replicates that disagree, either may be the stranger, and only the times beside them can tell. Takes the
     * moves, best first, and keeps all between which those can't.
     */
    private List<Move> smoothest(List<Move> moves) {
        Move best = moves.getFirst();
        int[] groups = design.groupOfSample().classes();
        List<Move> rivals = moves.stream()
                .filter(move -> move.gain >= AS_GOOD * best.gain && move.isSwap == best.isSwap)
                .filter(move -> groups[move.s] == groups[best.s] || (best.isSwap && groups[move.s] == groups[best.t]))
                .limit(SUSPECTS)
                .toList();
        double[] roughness = rivals.stream()
                .mapToDouble(move -> roughness(moved(move, white), best.after))
                .toArray();
        double limit = Arrays.stream(roughness).min().orElseThrow()
                + ROUGHER * best.after.square(times(1 / free[best.s], white.r[best.s]));
        return IntStream.range(0, rivals.size())
                .filter(i -> roughness[i] <= limit)
                .mapToObj(rivals::get)
                .toList();
    }

    /** The squared steps between the means of the times of each series. */
    private double roughness(double[][] points, Scatter scatter) {
        Factor groups = design.groupOfSample();
        Map<String, double[]> last = new HashMap<>();
        double squares = 0;
        List<int[]> ofGroups = groups.members();
        for (int group = 0; group < groups.count(); group++) {
            int[] members = ofGroups.get(group);
            double[] mean = new double[points[0].length];
            for (int s : members) {
                mean = sum(1, mean, 1.0 / members.length, points[s]);
            }
            double[] before = last.put(design.groups().get(group).series(), mean);
            squares += before == null ? 0 : scatter.square(sum(1, mean, -1, before));
        }
        return squares;
    }

    /** A sample that leaves its label alone is replaced by what the others expect there. */
    private double[][] moved(Move move, Cloud cloud) {
        double[][] z = cloud.z;
        double[][] points = z.clone();
        points[move.s] = move.isSwap ? z[move.t] : sum(1, z[move.s], -1 / free[move.s], cloud.r[move.s]);
        points[move.t] = move.isSwap ? z[move.s] : z[move.t];
        return points;
    }

    private void name(int s, int t, String verdict, boolean isLeftOut) {
        Sample own = entries.get(s).sample();
        Sample other = entries.get(t).sample();
        String label = Stream.of(
                        own.time() == other.time() ? "" : "time " + Words.number(other.time()),
                        own.series().equals(other.series()) || other.series().isEmpty()
                                ? ""
                                : "series " + other.series(),
                        own.subject().equals(other.subject()) ? "" : "subject " + other.subject())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" of "));
        if (canMove[s]) {
            canMove[s] = false;
            entries.set(
                    s,
                    new Entry(
                            own,
                            isLeftOut ? 0 : 1,
                            verdict + ": fits " + (label.isEmpty() ? "the label of " + other.label() : label)));
        }
    }

    private static double[] sum(double p, double[] x, double q, double[] y) {
        double[] sum = new double[x.length];
        for (int k = 0; k < x.length; k++) {
            sum[k] = p * x[k] + q * y[k];
        }
        return sum;
    }

    private static double squares(double[] x) {
        return dot(x, x);
    }

    private static double[] times(double p, double[] x) {
        return sum(p, x, 0, x);
    }

    private static double[][] transposed(List<double[]> rows, int length) {
        double[][] columns = new double[length][];
        Arrays.setAll(columns, i -> rows.stream().mapToDouble(row -> row[i]).toArray());
        return columns;
    }
}
