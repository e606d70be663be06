package org.kmrank.engine.cpu.pairs;

import static org.kmrank.engine.cpu.pairs.PairKernels.PANEL;

import java.util.List;
import org.kmrank.engine.PairScanner.Hit;

/** One source against the panels of one group. Only a pair that may reach the floor costs a true logarithm. */
abstract sealed class SourceScan permits AlikeScan, MixedScan {
    static final PairKernels KERNELS = PairKernels.ACTIVE;

    /**
     * What the scans of one task share.
     *
     * @param steps for each drift, the variance of beta's step after each sample
     * @param xx room for a source's squares in the samples that each target of a panel has
     * @param xy room for its products with the panel
     */
    record Task(double[][] steps, double floor, double[] xx, double[] xy, List<Hit> hits) {}

    final SourceGene source;
    final Task task;

    // Of the panel at hand, over the samples that it shares with the source.
    final double[] sumXy = new double[PANEL];
    final double[] sumYy = new double[PANEL];

    SourceScan(SourceGene source, Task task) {
        this.source = source;
        this.task = task;
    }

    /** Adds the panel's hits to the task's. */
    abstract void scan(TargetBlock panel);

    final void sumShared(TargetBlock panel) {
        KERNELS.weigh(source.x(), panel.values(), task.xy, sumXy);
        System.arraycopy(panel.squares(), 0, sumYy, 0, PANEL);
        double[] y = panel.values();
        for (int s : source.missing()) {
            for (int lane = 0, at = s * PANEL; lane < PANEL; lane++, at++) {
                sumYy[lane] -= y[at] * y[at];
            }
        }
    }

    final void offer(TargetBlock panel, int lane, double statistic) {
        if (statistic >= task.floor) {
            task.hits.add(new Hit(source.row(), panel.targets()[lane], statistic));
        }
    }
}
