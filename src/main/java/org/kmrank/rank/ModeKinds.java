package org.kmrank.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.fit.Artefacts;
import org.kmrank.fit.FitTimes;
import org.kmrank.model.Eigenmode;
import org.kmrank.rank.Regulator.Kind;
import org.kmrank.rhythm.Recurrence;
import org.kmrank.rhythm.Recurrence.Period;
import org.kmrank.stats.Orthonormal;

/** Names a mode by what its course and its genes are seen to do. An eigenvalue alone would make a rhythm of any pulse. */
final class ModeKinds {
    /** The period is in steps of the grid, and only that of an oscillation. */
    record Reading(Kind kind, Optional<Period> period) {}

    /** The correlation of a mode with itself a period later. */
    private static final double MODE_RETURNS = 0.5;
    /** That of its genes, times the root of their share: a few of any random walks will follow a wave, if loosely. */
    private static final double GENES_RETURN = 0.125;
    /** A gene follows a mode that explains this share of its course. */
    private static final double FOLLOWING = 0.5;
    /** A course turns back if it travels so many times its range. */
    private static final double TURNING = 4.0 / 3;
    /** A steady course grows if its second half goes so many times as far as its first, and otherwise settles. */
    private static final double QUICKENING = 1.25;

    private final FitTimes clock;
    private final Recurrence recurrence;
    /** With a mean of 0 and a length of 1. */
    private final List<double[]> courses = new ArrayList<>();

    /** Takes the centred genes, and the rows of the top ones that are called. */
    ModeKinds(TimeCourse genes, int[] called, FitTimes clock) {
        this.clock = clock;
        double[] steps = Arrays.stream(clock.grid().gaps()).asDoubleStream().toArray();
        steps[0] = 0;
        for (int t = 1; t < steps.length; t++) {
            steps[t] += steps[t - 1];
        }
        recurrence = new Recurrence(steps);
        Sampling sampling = genes.sampling();
        for (int gene : called) {
            double[] x = genes.row(gene);
            double[] course = new double[steps.length];
            for (int s = 0; s < x.length; s++) {
                int t = sampling.timeIndex(s);
                course[t] += Double.isNaN(x[s]) ? 0 : x[s] / sampling.replicates(t);
            }
            courses.addAll(Orthonormal.of(course.length, List.of(course)).vectors());
        }
    }

    /** Takes the mode's course as orthogonal parts, the larger first, each at its size among the genes. */
    Reading of(Eigenmode mode, List<double[]> parts) {
        double[] main = parts.getFirst();
        if (main.length >= Artefacts.ENOUGH_TIMES && mode.alternation(clock.medianGap()) > 0.5) {
            return new Reading(Kind.ARTEFACT, Optional.empty());
        }
        if (courses.isEmpty()) {
            return new Reading(Kind.UNCERTAIN, Optional.empty());
        }
        Optional<Period> period = parts.size() == 1 || !clock.isRealTime()
                ? Optional.empty()
                : recurrence
                        .periodNear(2 * Math.PI / mode.angle(), parts)
                        .filter(found -> recurrence.correlation(parts, found.best()) > MODE_RETURNS);
        if (period.isPresent()) {
            // Pulses at staggered times add up to waves too, in which no gene takes part twice.
            List<double[]> followers = followers(parts);
            double share = (double) followers.size() / courses.size();
            return recurrence.correlation(followers, period.get().best()) * Math.sqrt(share) > GENES_RETURN
                    ? new Reading(Kind.OSCILLATING, period)
                    : new Reading(Kind.UNCERTAIN, Optional.empty());
        }
        int T = main.length;
        double middle = (main[(T - 1) / 2] + main[T / 2]) / 2;
        boolean quickens = Math.abs(main[T - 1] - middle) > QUICKENING * Math.abs(middle - main[0]);
        Kind steady = quickens ? Kind.GROWING : Kind.DECAYING;
        return new Reading(turnsBack(main) ? Kind.TRANSIENT : steady, Optional.empty());
    }

    private List<double[]> followers(List<double[]> parts) {
        List<double[]> plane = Orthonormal.of(parts.getFirst().length, parts).vectors();
        List<double[]> followers = new ArrayList<>();
        for (double[] course : courses) {
            double share = 0;
            for (double[] axis : plane) {
                share += Math.pow(Orthonormal.dot(axis, course), 2);
            }
            if (share > FOLLOWING) {
                followers.add(course);
            }
        }
        return followers;
    }

    /** From its start by way of its two extremes to its end, so that small wiggles add nothing. */
    private static boolean turnsBack(double[] x) {
        int low = 0;
        int high = 0;
        for (int t = 0; t < x.length; t++) {
            low = x[t] < x[low] ? t : low;
            high = x[t] > x[high] ? t : high;
        }
        double range = x[high] - x[low];
        double before = Math.abs(x[Math.min(low, high)] - x[0]);
        double after = Math.abs(x[x.length - 1] - x[Math.max(low, high)]);
        return before + range + after > TURNING * range;
    }
}
