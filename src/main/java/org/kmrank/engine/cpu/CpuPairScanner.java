package org.kmrank.engine.cpu;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.Workers;

/** Spreads sources over threads, and targets over vector lanes. */
final class CpuPairScanner implements PairScanner {
    /** So many sources take some panels in turn while those are in the second-level cache. */
    private static final int MOST_SOURCES_OF_A_TASK = 8;

    private static final int CELLS_IN_CACHE = 12_000;

    /** With this many tasks each, threads end at nearly the same time. */
    private static final int TASKS_PER_THREAD = 8;

    private final PairScan scan;
    private final Workers workers;
    private final List<TargetPanel> panels;
    private final double[][] steps;

    CpuPairScanner(PairScan scan, Workers workers) {
        this.scan = scan;
        this.workers = workers;
        panels = TargetPanel.pack(scan);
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
        SourceScan[] scans = new SourceScan[to - from];
        Arrays.setAll(scans, i -> new SourceScan(scan, steps, sources, from + i, floor));
        int stride = Math.ceilDiv(CELLS_IN_CACHE, scan.sampleCount() * PairKernels.PANEL);
        for (int first = 0; first < panels.size(); first += stride) {
            for (SourceScan source : scans) {
                source.scan(panels.subList(first, Math.min(panels.size(), first + stride)));
            }
        }
        List<Hit> hits = new ArrayList<>();
        for (SourceScan source : scans) {
            hits.addAll(source.hits());
        }
        return hits;
    }

    @Override
    public void close() {}
}
