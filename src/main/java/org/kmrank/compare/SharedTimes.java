package org.kmrank.compare;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.data.InputException;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.score.Design;
import org.kmrank.score.Design.Group;
import org.kmrank.score.Question.Disturbance;
import org.kmrank.score.Shape;
import org.kmrank.score.TimeKernels;
import org.kmrank.stats.Eigensystem;
import org.kmrank.stats.Ranks;
import org.kmrank.text.Words;

/**
 * The course that the series share, which is no difference. Where they were sampled at the same times it may be any
 * course. Otherwise it must be carried from the times of one series to those of another, so is taken to be a random one.
 */
final class SharedTimes {
    /** A shared course may dwarf the noise. Each gene's own values say how far, and so how far to trust the carrying. */
    private static final double[] LEVELS = {0, 2, 16, 128, 1024};

    private final Design design;
    private final List<String> series;
    private final boolean areAligned;

    SharedTimes(Design design, List<String> series) {
        this.design = design;
        this.series = series;
        // One series must tie all the others together, or a difference between two sets of them would pass for time.
        areAligned = series.stream().anyMatch(hub -> series.stream().allMatch(other -> meet(hub, other)));
    }

    /** Whether two series share most times of the one that has fewer. */
    private boolean meet(String a, String b) {
        long met = Arrays.stream(timesOf(a)).filter(time -> has(b, time)).count();
        return met >= 2 && 2 * met > Math.min(timesOf(a).length, timesOf(b).length);
    }

    boolean areAligned() {
        return areAligned;
    }

    /** Whether the series start from the very same samples. */
    boolean haveBaseline() {
        return design.groups().stream().anyMatch(group -> group.series().isEmpty());
    }

    boolean isBaseline(double time) {
        return design.groups().contains(new Group("", time));
    }

    List<double[]> nuisance() {
        return areAligned
                ? Design.Factor.of(design.sampling().samples(), Sample::time).columns()
                : List.of();
    }

    List<Disturbance> disturbances() {
        if (areAligned) {
            return List.of();
        }
        Sampling sampling = design.sampling();
        DMatrixRMaj roots = Eigensystem.of(new TimeKernels(sampling).quick())
                .above(0)
                .map(Math::sqrt)
                .scaledVectors();
        return List.of(new Disturbance(sampling.overSamples(roots.numCols, roots.data), LEVELS));
    }

    /** The times at which two series can be compared: those of both or, if they are not aligned, within the span of both. */
    double[] timesOf(String reference, String other) {
        boolean doMeet = meet(reference, other);
        double[] times = Arrays.stream(design.sampling().times())
                .filter(time -> doMeet
                        ? has(reference, time) && has(other, time)
                        : spans(reference, time) && spans(other, time))
                .toArray();
        if (times.length < 2) {
            throw new InputException("The series " + Words.quote(other) + " and " + Words.quote(reference)
                    + " cover different stretches of time, so a difference between them could as well be one of time.");
        }
        return times;
    }

    /** For each time, the other series' departure from the shared course less the reference's. */
    DMatrixRMaj contrasts(String reference, String other, double[] times) {
        DMatrixRMaj contrasts = new DMatrixRMaj(times.length, design.groups().size());
        for (int point = 0; point < times.length; point++) {
            interpolate(other, times[point], 1, contrasts, point);
            interpolate(reference, times[point], -1, contrasts, point);
        }
        return contrasts;
    }

    private void interpolate(String name, double time, double sign, DMatrixRMaj contrasts, int point) {
        int[] groups = groupsOf(name);
        double[] times = timesOf(name);
        int after = Math.max(1, Ranks.countBelow(times, time));
        double share = (time - times[after - 1]) / (times[after] - times[after - 1]);
        contrasts.add(point, groups[after - 1], sign * (1 - share));
        contrasts.add(point, groups[after], sign * share);
    }

    private boolean has(String name, double time) {
        return Arrays.binarySearch(timesOf(name), time) >= 0;
    }

    private boolean spans(String name, double time) {
        double[] times = timesOf(name);
        return times[0] <= time && time <= times[times.length - 1];
    }

    private double[] timesOf(String name) {
        return Arrays.stream(groupsOf(name))
                .mapToDouble(group -> design.groups().get(group).time())
                .toArray();
    }

    /** A series' own groups, and the shared baseline at a time for which it has none. */
    private int[] groupsOf(String name) {
        List<Group> groups = design.groups();
        return IntStream.range(0, groups.size())
                .filter(g -> groups.get(g).series().equals(name)
                        || (groups.get(g).series().isEmpty()
                                && !groups.contains(
                                        new Group(name, groups.get(g).time()))))
                .toArray();
    }

    /** A covariance between times as one of the series' departures from their mean course, which sum to zero. */
    Shape departures(DMatrixRMaj overTimes) {
        List<Group> groups = design.groups();
        double[] times = design.sampling().times();
        DMatrixRMaj K = new DMatrixRMaj(groups.size(), groups.size());
        Arrays.setAll(K.data, at -> {
            Group a = groups.get(at / groups.size());
            Group b = groups.get(at % groups.size());
            return a.series().isEmpty() || b.series().isEmpty()
                    ? 0
                    : ((a.series().equals(b.series()) ? 1 : 0) - 1.0 / series.size())
                            * overTimes.get(Arrays.binarySearch(times, a.time()), Arrays.binarySearch(times, b.time()));
        });
        return Shape.signal(K);
    }
}
