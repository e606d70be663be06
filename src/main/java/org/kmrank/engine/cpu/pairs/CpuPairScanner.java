package org.kmrank.engine.cpu.pairs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.Workers;

/** Spreads sources over threads, and targets over vector lanes. */
public final class CpuPairScanner implements PairScanner {
    private static final Comparator<Hit> BY_SOURCE_AND_TARGET =
            Comparator.comparingLong(hit -> (long) hit.source() << Integer.SIZE | hit.target());

    /** So many sources take a panel in turn while it is in cache. */
    private static final int MOST_SOURCES_OF_A_TASK = 8;

    /** With this many tasks each, threads end at nearly the same time. */
    private static final int TASKS_PER_THREAD = 8;

    private final PairScan scan;
    private final Workers workers;
    private final List<TargetGroup> groups;
    private final double[][] steps;

    public CpuPairScanner(PairScan scan, Workers workers) {
        this.scan = scan;
        this.workers = workers;
        groups = TargetGroup.of(scan);
        steps = Arrays.stream(scan.drifts())
                .mapToObj(drift ->
                        Arrays.stream(scan.gaps()).map(gap -> drift * gap).toArray())
                .toArray(double[][]::new);
    }

    @Override
    public List<Hit> scan(double[] sources, double floor) {
        int count = sources.length / scan.sampleCount();
        int together = Math.clamp(count / workers.threads() / TASKS_PER_THREAD, 1, MOST_SOURCES_OF_A_TASK);
        List<Integer> firsts = IntStream.iterate(0, first -> first < count, first -> first + together)
                .boxed()
                .toList();
        List<Hit> hits = new ArrayList<>();
        workers.map(firsts, first -> scan(sources, first, Math.min(count, first + together), floor))
                .forEach(hits::addAll);
        return hits;
    }

    private List<Hit> scan(double[] sources, int from, int to, double floor) {
        int cells = scan.sampleCount() * PairKernels.PANEL;
        SourceScan.Task task =
                new SourceScan.Task(steps, floor, new double[cells], new double[cells], new ArrayList<>());
        for (TargetGroup group : groups) {
            List<SourceScan> scans = new ArrayList<>();
            for (int row = from; row < to; row++) {
                SourceGene source = SourceGene.of(sources, row, scan.sampleCount(), group.lacking());
                if (source.canBeFitted()) {
                    scans.add(group.areAlike() ? new AlikeScan(source, task) : new MixedScan(source, task, scan));
                }
            }
            for (TargetBlock panel : group.panels()) {
                for (SourceScan source : scans) {
                    source.scan(panel);
                }
            }
        }
        task.hits().sort(BY_SOURCE_AND_TARGET);
        return task.hits();
    }

    @Override
    public void close() {}
}
