package org.kmrank.connect;

import java.util.stream.IntStream;
import org.kmrank.data.Sampling;
import org.kmrank.stats.Median;

/**
 * A series' samples on the clock of the random walk, whose unit is the median gap between distinct times.
 *
 * @param gaps from each sample to the next; 0 between replicates and after the last
 */
record Timeline(Sampling sampling, double[] gaps, GroupLevels levels) {
    static Timeline of(Sampling sampling) {
        double unit = Median.of(IntStream.range(1, sampling.timeCount())
                .mapToDouble(t -> sampling.time(t) - sampling.time(t - 1))
                .toArray());
        double[] gaps = new double[sampling.sampleCount()];
        for (int s = 0; s + 1 < gaps.length; s++) {
            gaps[s] = (sampling.time(sampling.timeIndex(s + 1)) - sampling.time(sampling.timeIndex(s))) / unit;
        }
        return new Timeline(sampling, gaps, new GroupLevels(sampling));
    }

    int sampleCount() {
        return gaps.length;
    }
}
