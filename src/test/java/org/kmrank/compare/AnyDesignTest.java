package org.kmrank.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kmrank.score.MadeUp.normal;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.kmrank.data.Experiment;
import org.kmrank.data.GeneStatus;
import org.kmrank.data.Sample;
import org.kmrank.engine.Monitor;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.rank.PeriodBand;
import org.kmrank.score.MadeUp;
import org.kmrank.score.MadeUp.Signal;

/** Awkward but real designs, drawn at random. */
class AnyDesignTest {
    private static final double[] UNEVEN = {-24, -1, 0, 0.1, 300};

    private enum Blocks {
        NONE,
        SAME_SUBJECTS,
        OWN_SUBJECTS,
        ONE_PAIRED_SUBJECT,
        BATCHES_ACROSS,
        BATCHES_OF_SERIES,
        BATCHES_OF_TIMES
    }

    private enum Times {
        SAME,
        ONE_LACKING,
        SHIFTED,
        ONE_BASELINE,
        FIRST_REPLICATED
    }

    private enum Cells {
        ALL,
        MANY_MISSING,
        SAMPLE_MISSING,
        TIME_MISSING,
        BLOCK_MISSING,
        HUGE
    }

    @Property(tries = 12, seed = "1", shrinking = ShrinkingMode.OFF)
    void figuresAreFiniteSignsAreRightAndThreadsDoNotMatter(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int timeCount = random.nextInt(4, UNEVEN.length + 1);
        boolean isEven = random.nextBoolean();
        Blocks blocks = any(random, Blocks.values());
        Times times = any(random, Times.values());
        List<List<Sample>> series = Stream.of("a", "b", "c")
                .limit(random.nextInt(4) == 0 ? 3 : 2)
                .map(name -> samples(name, timeCount, isEven, times, blocks))
                .toList();
        int genes = any(random, 1, 2, 5, 20);
        Cells cells = any(random, Cells.values());
        Experiment experiment = MadeUp.experiment(genes, seed, signal(cells, series.get(1)), series);
        CompareSettings.Builder settings = CompareSettings.builder();
        switch (random.nextInt(4)) {
            case 0 -> settings.minChange(1).clusters(2);
            case 1 -> settings.period(isEven ? new PeriodBand(3, 4) : null);
            default -> settings.reference("a");
        }

        Comparison comparison = compare(experiment, settings.build(), MadeUp.WORKERS);

        assertThat(comparison.order()).doesNotHaveDuplicates().hasSize(genes);
        assertThat(comparison.contrasts().getFirst().genes().getFirst().difference())
                .as("%s %s %s", blocks, times, cells)
                .isPositive();
        assertThat(Stream.concat(
                        comparison.genes().stream(),
                        comparison.contrasts().stream().flatMap(contrast -> contrast.genes().stream())))
                .filteredOn(gene -> gene.status() == GeneStatus.OK)
                .allSatisfy(gene -> {
                    assertThat(List.of(gene.score(), gene.difference(), gene.differenceSe(), gene.differenceTime()))
                            .allMatch(Double::isFinite);
                    assertThat(gene.p()).isPositive().isLessThanOrEqualTo(gene.q());
                    assertThat(gene.pShape()).isPositive().isLessThanOrEqualTo(gene.qShape());
                    assertThat(Math.max(gene.q(), gene.qShape())).isLessThanOrEqualTo(1);
                });
        if (random.nextInt(4) == 0) {
            assertThat(compare(experiment, settings.build(), new Workers(1)).genes())
                    .isEqualTo(comparison.genes());
        }
    }

    private static Comparison compare(Experiment experiment, CompareSettings settings, Workers workers) {
        return new Comparer(new CpuBackend(workers), workers, Monitor.NONE).compare(experiment, settings);
    }

    @SafeVarargs
    private static <T> T any(SplittableRandom random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** The first gene rises in b, and has all cells that any gene has. */
    private static Signal signal(Cells cells, List<Sample> ofB) {
        List<Double> times = ofB.stream().map(Sample::time).distinct().toList();
        return (gene, sample) -> {
            boolean isMissing =
                    switch (cells) {
                        case ALL, HUGE -> false;
                        case MANY_MISSING -> gene > 0 && normal(gene, sample.name()) > 0.25;
                        case SAMPLE_MISSING -> sample.equals(ofB.getLast());
                        case TIME_MISSING -> gene > 0 && sample.time() == times.get(1);
                        case BLOCK_MISSING -> gene > 0 && sample.name().endsWith("r1");
                    };
            double value = gene == 0 && sample.series().equals("b") ? 10 * times.indexOf(sample.time()) : 0;
            return isMissing ? Double.NaN : cells == Cells.HUGE ? 1e90 * (value + normal(gene, sample.name())) : value;
        };
    }

    private static List<Sample> samples(String series, int timeCount, boolean isEven, Times times, Blocks blocks) {
        boolean isB = series.equals("b");
        List<Sample> samples = new ArrayList<>();
        for (int t = 0; t < timeCount; t++) {
            int replicates =
                    times == Times.ONE_LACKING && isB && t == 1 ? 0 : times == Times.FIRST_REPLICATED && t > 0 ? 1 : 3;
            String owner = times == Times.ONE_BASELINE && t == 0 ? "start" : series;
            for (int r = 0; r < replicates; r++) {
                String subject =
                        switch (blocks) {
                            case SAME_SUBJECTS -> "d" + r;
                            case OWN_SUBJECTS -> owner + r;
                            case ONE_PAIRED_SUBJECT -> r == 0 ? "d" : owner + r;
                            default -> "";
                        };
                List<String> batches =
                        switch (blocks) {
                            case BATCHES_ACROSS -> List.of("r" + r);
                            case BATCHES_OF_SERIES -> List.of(owner);
                            case BATCHES_OF_TIMES -> List.of("t" + t / 2);
                            default -> List.of();
                        };
                double time = (isEven ? t : UNEVEN[t]) + (times == Times.SHIFTED && isB ? 0.05 : 0);
                samples.add(new Sample(owner + t + "r" + r, time, series, subject, batches));
            }
        }
        return samples;
    }
}
