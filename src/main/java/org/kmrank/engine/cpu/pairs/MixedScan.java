package org.kmrank.engine.cpu.pairs;

import static org.kmrank.engine.cpu.pairs.PairKernels.PANEL;

import java.util.Arrays;
import org.kmrank.engine.PairScan;

/** For targets that each lack cells of their own, and so each need a whole filter. */
final class MixedScan extends SourceScan {
    private final int[] samplesInRange;
    private final double[] sumXx = new double[PANEL];
    private final double[] shared = new double[PANEL];
    private final TargetFilters filters = new TargetFilters();

    // A row for the constant link, then one for each drift. The residual is scaledResiduals over determinants.
    private final double[] determinants;
    private final double[] scaledResiduals;
    private final double[] logScales;
    private final double[] logDeterminants;
    private final double[] logScaledResiduals;

    MixedScan(SourceGene source, Task task, PairScan scan) {
        super(source, task);
        samplesInRange = new int[scan.drifts().length];
        Arrays.setAll(samplesInRange, drift -> scan.samplesInRange(scan.drifts()[drift], source.squares()));
        determinants = new double[(1 + samplesInRange.length) * PANEL];
        scaledResiduals = new double[determinants.length];
        logScales = new double[determinants.length];
        logDeterminants = new double[determinants.length];
        logScaledResiduals = new double[determinants.length];
    }

    @Override
    void scan(TargetBlock panel) {
        sumShared(panel);
        KERNELS.weigh(source.xx(), panel.seen(), task.xx(), sumXx);
        System.arraycopy(panel.counts(), 0, shared, 0, PANEL);
        for (int s : source.missing()) {
            for (int lane = 0; lane < PANEL; lane++) {
                shared[lane] -= panel.seen()[s * PANEL + lane];
            }
        }
        for (int lane = 0; lane < PANEL; lane++) {
            determinants[lane] = sumXx[lane];
            scaledResiduals[lane] = sumYy[lane] * sumXx[lane] - sumXy[lane] * sumXy[lane];
        }
        for (int drift = 0; drift < samplesInRange.length; drift++) {
            filter(drift);
        }
        KERNELS.roughLogs(determinants, logDeterminants);
        KERNELS.roughLogs(scaledResiduals, logScaledResiduals);
        double roughFloor = task.floor() - 4 * source.cells() * PairKernels.ROUGH_LOG_ERROR;
        for (int lane = 0; lane < panel.targets().length; lane++) {
            if (reaches(lane, roughFloor) && hasStatistic(lane)) {
                offer(panel, lane, exactStatistic(lane));
            }
        }
    }

    private void filter(int drift) {
        int samples = source.x().length;
        filters.startDiffuse();
        for (int from = 0; from < samples; from += samplesInRange[drift]) {
            if (from > 0) {
                filters.scaleBack();
            }
            KERNELS.advance(
                    filters,
                    task.steps()[drift],
                    task.xx(),
                    task.xy(),
                    from,
                    Math.min(samples, from + samplesInRange[drift]));
        }
        for (int lane = 0, at = (1 + drift) * PANEL; lane < PANEL; lane++, at++) {
            determinants[at] = filters.N[lane];
            scaledResiduals[at] = sumYy[lane] * filters.N[lane] - filters.B[lane];
            logScales[at] = filters.logScale[lane];
        }
    }

    private boolean hasStatistic(int lane) {
        return shared[lane] >= PairScan.MIN_SHARED
                && scaledResiduals[lane] > PairScan.EXACT_FIT * sumYy[lane] * sumXx[lane];
    }

    private boolean reaches(int lane, double statistic) {
        double highest = deviance(lane, lane) - statistic;
        for (int at = PANEL + lane; at < determinants.length; at += PANEL) {
            if (deviance(lane, at) <= highest) {
                return true;
            }
        }
        return false;
    }

    private double exactStatistic(int lane) {
        double lowest = Double.POSITIVE_INFINITY;
        for (int at = lane; at < determinants.length; at += PANEL) {
            logDeterminants[at] = Math.log(determinants[at]);
            logScaledResiduals[at] = Math.log(scaledResiduals[at]);
            lowest = at == lane ? lowest : Math.min(lowest, deviance(lane, at));
        }
        return deviance(lane, lane) - lowest;
    }

    /** -2 log L = (n - 1) log residual + log determinant. */
    private double deviance(int lane, int at) {
        return (shared[lane] - 1) * (logScaledResiduals[at] - logDeterminants[at])
                + logDeterminants[at]
                + logScales[at];
    }
}
