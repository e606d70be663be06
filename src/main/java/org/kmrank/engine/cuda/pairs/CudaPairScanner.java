package org.kmrank.engine.cuda.pairs;

import java.util.ArrayList;
import java.util.List;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.pairs.ExactScores;
import org.kmrank.engine.pairs.TargetGroup;
import org.kmrank.engine.pairs.Targets;

/** Screens pairs on the card in single precision, and scores the survivors on the host's threads. */
public final class CudaPairScanner implements PairScanner {
    /** For fewer targets, a launch of their own would not fill the card. */
    private static final int FEWEST_ALIKE = 2048;

    /** A task takes whole sources until it has so many survivors, which repay the start of a thread. */
    private static final int SURVIVORS_OF_A_TASK = 1024;

    private final Gpu gpu;
    private final Targets targets;
    private final CardScreen screen;
    private boolean isClosed;

    public CudaPairScanner(Gpu gpu, PairScan scan) {
        this.gpu = gpu;
        targets = Targets.of(scan, gpu.workers);
        List<TargetGroup> groups = targets.groups(FEWEST_ALIKE, CardScreen.PANEL);
        screen = gpu.run(() -> CardScreen.open(gpu, scan, groups));
    }

    @Override
    public List<Hit> scan(double[] sources, double floor) {
        if (isClosed) {
            throw new IllegalStateException("The pair scanner is closed.");
        }
        int count = sources.length / targets.scan().sampleCount();
        List<Hit> hits = new ArrayList<>();
        for (int first = 0; first < count; first += screen.mostSources()) {
            int from = first;
            int[][] survivors = screen.survivors(sources, from, Math.min(count, from + screen.mostSources()), floor);
            List<Integer> ends = endsOfTasks(survivors);
            gpu.workers
                    .mapIndices(ends.size() - 1, task -> {
                        List<Hit> ofTask = new ArrayList<>();
                        for (int i = ends.get(task); i < ends.get(task + 1); i++) {
                            ExactScores scores = new ExactScores(targets, sources, from + i, floor);
                            for (int target : survivors[i]) {
                                scores.offer(target);
                            }
                            ofTask.addAll(scores.hits());
                        }
                        return ofTask;
                    })
                    .forEach(hits::addAll);
        }
        return hits;
    }

    private static List<Integer> endsOfTasks(int[][] survivors) {
        List<Integer> ends = new ArrayList<>(List.of(0));
        for (int source = 0, taken = 0; source < survivors.length; source++) {
            taken += survivors[source].length;
            if (taken >= SURVIVORS_OF_A_TASK || source == survivors.length - 1) {
                ends.add(source + 1);
                taken = 0;
            }
        }
        return ends;
    }

    @Override
    public void close() {
        if (!isClosed) {
            isClosed = true;
            screen.close();
        }
    }
}
