package org.kmrank.engine.check;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.check.Referee.Jolt;

/** Checks all pairs of a few sources and some targets of a batch, whether or not the card kept them. */
record CheckedScanner(PairScanner card, PairScan scan, Referee referee) implements PairScanner {
    private static final String WHAT = "a pair's statistic";
    private static final int TARGETS = 128;

    /** Setting up a scan costs the processor about as much as so many pairs do. */
    private static final double COST_IN_PAIRS = 100_000;

    /** The second scan should keep so many pairs of the sample. */
    private static final int PAIRS_TO_FIND = 4;

    @Override
    public List<Hit> scan(double[] sources, double floor) {
        List<Hit> hits = card.scan(sources, floor);
        int count = sources.length / scan.sampleCount();
        double pairs = (double) count * scan.targetCount();
        boolean isDue =
                pairs > 0 && referee.isDue(pairs / COST_IN_PAIRS, "pairs", scan.sampleCount(), scan.drifts().length);
        int chosen = referee.choose(hits, hit -> !Double.isFinite(hit.statistic()), isDue);
        if (isDue || chosen >= 0) {
            Hit kept = chosen < 0 ? new Hit(0, 0, floor) : hits.get(chosen);
            check(
                    sources,
                    hits,
                    floor,
                    sample(kept.source(), 1, count),
                    sample(kept.target(), TARGETS, scan.targetCount()));
        }
        return hits;
    }

    private int[] sample(int first, int others, int count) {
        return IntStream.concat(IntStream.of(first, count - 1), referee.random().ints(others, 0, count))
                .distinct()
                .sorted()
                .toArray();
    }

    /**
     * Hardly a pair of a sample reaches the floor of a large scan, so the sample would not show that the card leaves
     * pairs out. The card therefore scans these sources again, down to a floor that some do reach.
     */
    private void check(double[] batch, List<Hit> hits, double floor, int[] sources, int[] targets) {
        int width = scan.sampleCount();
        double[] ofSources = Referee.rows(batch, width, sources);
        double[] ofTargets = Referee.rows(scan.targets(), width, targets);
        int[] renumbered = IntStream.range(0, sources.length).toArray();
        int[] allTargets = IntStream.range(0, targets.length).toArray();
        BiFunction<Jolt, Double, double[]> onCpu = (jolt, least) -> {
            try (PairScanner cpu = referee.cpu.load(new PairScan(scan.gaps(), jolt.of(ofTargets), scan.drifts()))) {
                return statistics(
                        cpu.scan(jolt.of(ofSources), Double.NEGATIVE_INFINITY), least, renumbered, allTargets);
            }
        };
        referee.confirm(WHAT, statistics(hits, floor, sources, targets), jolt -> onCpu.apply(jolt, floor));
        double[] all = onCpu.apply(values -> values, Double.NEGATIVE_INFINITY);
        Arrays.sort(all);
        double lower = all[Math.max(0, all.length - PAIRS_TO_FIND)];
        if (lower < floor) {
            double[] again = statistics(card.scan(ofSources, lower), lower, renumbered, targets);
            referee.confirm(WHAT, again, jolt -> onCpu.apply(jolt, lower));
        }
    }

    /** A pair that is left out counts as lying at the floor, so one that rounding puts on either side is no fault. */
    private static double[] statistics(List<Hit> hits, double floor, int[] sources, int[] targets) {
        double[] statistics = new double[sources.length * targets.length];
        Arrays.fill(statistics, floor);
        for (Hit hit : hits) {
            int source = Arrays.binarySearch(sources, hit.source());
            int target = source < 0 ? -1 : Arrays.binarySearch(targets, hit.target());
            if (target >= 0) {
                statistics[source * targets.length + target] = Math.max(floor, hit.statistic());
            }
        }
        return statistics;
    }

    @Override
    public void close() {
        card.close();
    }
}
