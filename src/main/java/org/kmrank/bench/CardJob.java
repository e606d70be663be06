package org.kmrank.bench;

import java.util.Arrays;
import java.util.List;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.simulate.Scenario;
import org.kmrank.simulate.Simulation;

/** The whole jobs on which a card is timed beside all cores. The small ones are for a rehearsal on the stand-ins. */
public enum CardJob {
    GENOME(24_000, 48, 1),
    ROWS(240_000, 48, 1),
    SERIES(20_000, 12, 100),
    /** Its series are data sets, which are simulated within the job. */
    POWER(1_000, 40, 500),
    PAIRS(24_000, 48, 1);

    private static final int SMALL_GENES = 100;
    private static final int SMALL_TIMES = 8;
    private static final int SMALL_SERIES = 2;

    private final int genes;
    private final int times;
    private final int series;

    CardJob(int genes, int times, int series) {
        this.genes = genes;
        this.times = times;
        this.series = series;
    }

    public Simulation simulation(boolean isSmall) {
        return Simulation.of(Scenario.RESPONSES, isSmall ? SMALL_GENES : genes, isSmall ? SMALL_TIMES : times);
    }

    public int series(boolean isSmall) {
        return isSmall ? Math.min(series, SMALL_SERIES) : series;
    }

    public String description(boolean isSmall) {
        Simulation one = simulation(isSmall);
        String shape =
                "%d genes by %d times".formatted(one.genes(), one.sampling().timeCount());
        return switch (this) {
            case GENOME, ROWS -> "rank " + shape;
            case SERIES -> "rank " + series(isSmall) + " series of " + shape;
            case POWER -> "power on " + series(isSmall) + " sets of " + shape;
            case PAIRS -> "all pairs of " + shape;
        };
    }

    /** With named samples, and three decimals as in a user's file. */
    public List<TimeCourse> courses(boolean isSmall, Workers workers) {
        return workers.mapIndices(series(isSmall), index -> {
            TimeCourse drawn = simulation(isSmall).draw(index).course();
            String name = "s" + (char) ('a' + index / 26) + (char) ('a' + index % 26);
            Sampling named = Sampling.of(drawn.sampling().samples().stream()
                    .map(sample -> new Sample(name + "_t" + (int) sample.time(), sample.time(), name, "", List.of()))
                    .toList());
            return new TimeCourse(
                    drawn.genes(),
                    named,
                    Arrays.stream(drawn.values())
                            .map(value -> Math.rint(1e3 * value) / 1e3)
                            .toArray());
        });
    }
}
