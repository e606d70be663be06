package org.kmrank.engine.cpu.pairs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.simd.MatrixKernels;
import org.kmrank.engine.cpu.simd.ScalarMatrixKernels;
import org.kmrank.engine.pairs.ExactScores;
import org.kmrank.engine.pairs.Margins;
import org.kmrank.engine.pairs.TargetGroup;
import org.kmrank.engine.pairs.Targets;
import org.kmrank.engine.pairs.UnitGene;

/**
 * Spreads sources over threads, and screens targets across vector lanes in single precision. Without vectors a screen
 * would save little, so every pair gets its exact score.
 */
public final class CpuPairScanner implements PairScanner {
    /** Whether the Vector API is there and fast, with fused multiply-adds. */
    public static final boolean HAS_VECTORS =
            !(MatrixKernels.ACTIVE instanceof ScalarMatrixKernels) && MatrixKernels.FUSES;

    /** Four vectors of floats, which is what a register tile spans. */
    static final int PANEL = 8 * MatrixKernels.LANES;

    /** For fewer targets, working out each source's gains would take longer than it saves. */
    private static final int FEWEST_ALIKE = 2 * PANEL;

    /** So many sources take a panel in turn while it is in cache. */
    private static final int MOST_SOURCES_OF_A_TASK = 8;

    /** With this many tasks each, threads end at nearly the same time. */
    private static final int TASKS_PER_THREAD = 8;

    private final Targets targets;
    private final Margins margins;
    private final List<TargetGroup> groups;
    private final Workers workers;

    public CpuPairScanner(PairScan scan, Workers workers) {
        this.workers = workers;
        targets = Targets.of(scan, workers);
        margins = new Margins(scan);
        groups = targets.groups(FEWEST_ALIKE, PANEL);
    }

    @Override
    public List<Hit> scan(double[] sources, double floor) {
        int count = sources.length / targets.scan().sampleCount();
        int together = Math.clamp(count / workers.threads() / TASKS_PER_THREAD, 1, MOST_SOURCES_OF_A_TASK);
        List<Hit> hits = new ArrayList<>();
        workers.mapIndices(
                        Math.ceilDiv(count, together),
                        task -> scan(sources, task * together, Math.min(count, (task + 1) * together), floor))
                .forEach(hits::addAll);
        return hits;
    }

    private List<Hit> scan(double[] sources, int from, int to, double floor) {
        PairScan scan = targets.scan();
        ExactScores[] scores = new ExactScores[to - from];
        Arrays.setAll(scores, i -> new ExactScores(targets, sources, from + i, floor));
        Screen.Scratch scratch = new Screen.Scratch(scan.sampleCount());
        for (TargetGroup group : groups) {
            Screen[] screens = new Screen[scores.length];
            Arrays.setAll(
                    screens,
                    i -> screen(UnitGene.of(sources, from + i, scan.sampleCount(), group.lacking()), group, floor));
            int[] rows = group.rows();
            for (int first = 0; first < rows.length; first += PANEL) {
                long filled = -1L >>> (Long.SIZE - Math.min(PANEL, rows.length - first));
                for (int i = 0; i < scores.length; i++) {
                    long lanes = filled & ~screens[i].dropped(first * scan.sampleCount(), scratch);
                    for (; lanes != 0; lanes &= lanes - 1) {
                        scores[i].offer(rows[first + Long.numberOfTrailingZeros(lanes)]);
                    }
                }
            }
        }
        List<Hit> hits = new ArrayList<>();
        for (ExactScores ofSource : scores) {
            hits.addAll(ofSource.hits());
        }
        return hits;
    }

    private Screen screen(UnitGene source, TargetGroup group, double floor) {
        if (!source.canBeSource()) {
            return (_, _) -> -1;
        }
        if (!HAS_VECTORS || floor == Double.NEGATIVE_INFINITY) {
            return (_, _) -> 0;
        }
        return group.areAlike()
                ? new AlikeScreen(source, group, targets.scan(), margins, floor)
                : new MixedScreen(source, group, targets.scan(), margins, floor);
    }

    @Override
    public void close() {}
}
