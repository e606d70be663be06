package org.kmrank.fit;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.data.Remark;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.TimeGrid;

/**
 * The time in which the default method fits its regulators. Widely uneven designs, such as 0, 5, 15, 30, 60, 120, 480 and
 * 1,440 min, are chosen so that each gap sees similar change, and are too few to tell F. They are fitted in sample order.
 *
 * @param grid that of the sampling which is fitted
 */
public record FitTimes(Sampling sampling, TimeGrid grid, boolean isRealTime) {
    /** Few times are widely uneven from a lower ratio of the longest gap to the shortest than many are. */
    private static final int FEW_TIMES = 16;

    private static final double WIDE_FOR_FEW = 4;
    private static final double WIDE = 100;

    public static FitTimes real(Sampling sampling) {
        return new FitTimes(sampling, TimeGrid.of(sampling), true);
    }

    public static FitTimes of(Sampling sampling) {
        FitTimes real = real(sampling);
        int[] gaps = real.sortedGaps();
        double ratio = (double) gaps[gaps.length - 1] / gaps[0];
        if (ratio <= (sampling.timeCount() < FEW_TIMES ? WIDE_FOR_FEW : WIDE)) {
            return real;
        }
        Sampling order = Sampling.of(IntStream.range(0, sampling.sampleCount())
                .mapToDouble(sampling::timeIndex)
                .toArray());
        return new FitTimes(order, TimeGrid.of(order), false);
    }

    public TimeCourse retime(TimeCourse course) {
        return new TimeCourse(course.genes(), sampling, course.values());
    }

    /** The usual number of steps from one time to the next. */
    public int medianGap() {
        int[] gaps = sortedGaps();
        return gaps[(gaps.length - 1) / 2];
    }

    public List<Remark> remarks() {
        return isRealTime
                ? List.of()
                : List.of(
                        Remark.info(
                                "The times are widely uneven, so regulators were fitted in sample order and have no periods or half-lives."));
    }

    private int[] sortedGaps() {
        return Arrays.stream(grid.gaps()).skip(1).sorted().toArray();
    }
}
