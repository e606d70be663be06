package org.kmrank.engine.cpu;

import static org.kmrank.engine.cpu.PairKernels.PANEL;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.PairScanner.Hit;

/** One source against panels of targets. Only a pair that may reach the floor costs a true logarithm. */
final class SourceScan {
    private static final PairKernels KERNELS = PairKernels.ACTIVE;

    private final int source;
    private final double floor;
    private final double[] x;
    private final double[] xSquared;
    private final int[] missing;
    private final int sourceCells;
    private final double sourceSquares;
    /** For complete targets, the floor is reached by a residual of this share of the constant link's. */
    private final double shareAtFloor;

    private final double[][] steps;
    private final Gains[] gains;
    private final int[] samplesInRange;
    private final List<Hit> hits = new ArrayList<>();

    // Of the panel at hand, over the samples that it shares with the source.
    private final double[] xy;
    private final double[] xx;
    private final double[] sumXy = new double[PANEL];
    private final double[] sumXx = new double[PANEL];
    private final double[] sumYy = new double[PANEL];
    private final double[] shared = new double[PANEL];
    private final double[] least = new double[PANEL];
    private final FilterPanel filters = new FilterPanel();

    // A row for the constant link, then one for each drift. The residual is scaledResiduals over determinants.
    private final double[] determinants;
    private final double[] scaledResiduals;
    private final double[] logScales;
    private final double[] logDeterminants;
    private final double[] logScaledResiduals;

    /** @param steps for each drift, the variance of beta's step after each sample */
    SourceScan(PairScan scan, double[][] steps, double[] sources, int source, double floor) {
        int width = scan.sampleCount();
        this.source = source;
        this.floor = floor;
        this.steps = steps;
        x = Arrays.copyOfRange(sources, source * width, (source + 1) * width);
        missing = IntStream.range(0, width).filter(s -> Double.isNaN(x[s])).toArray();
        for (int s : missing) {
            x[s] = 0;
        }
        xSquared = Arrays.stream(x).map(value -> value * value).toArray();
        sourceCells = width - missing.length;
        sourceSquares = Arrays.stream(xSquared).sum();
        shareAtFloor = Math.exp(-floor / (sourceCells - 1));
        gains = Arrays.stream(steps)
                .map(ofDrift -> Gains.of(xSquared, sourceCells, ofDrift))
                .toArray(Gains[]::new);
        samplesInRange = Arrays.stream(scan.drifts())
                .mapToInt(drift -> scan.samplesInRange(drift, sourceSquares))
                .toArray();

        xy = new double[width * PANEL];
        xx = new double[width * PANEL];
        determinants = new double[(1 + steps.length) * PANEL];
        scaledResiduals = new double[determinants.length];
        logScales = new double[determinants.length];
        logDeterminants = new double[determinants.length];
        logScaledResiduals = new double[determinants.length];
    }

    void scan(List<TargetPanel> panels) {
        if (sourceCells < PairScan.MIN_SHARED || sourceSquares == 0) {
            return;
        }
        for (TargetPanel panel : panels) {
            sumShared(panel);
            if (panel.isComplete()) {
                scanComplete(panel);
            } else {
                scanIncomplete(panel);
            }
        }
    }

    /** Of all panels so far, by target. */
    List<Hit> hits() {
        hits.sort(Comparator.comparingInt(Hit::target));
        return hits;
    }

    private void sumShared(TargetPanel panel) {
        KERNELS.weigh(x, panel.values(), xy, sumXy);
        System.arraycopy(panel.squares(), 0, sumYy, 0, PANEL);
        double[] y = panel.values();
        for (int s : missing) {
            for (int lane = 0, at = s * PANEL; lane < PANEL; lane++, at++) {
                sumYy[lane] -= y[at] * y[at];
            }
        }
    }

    private void scanComplete(TargetPanel panel) {
        Arrays.fill(least, Double.POSITIVE_INFINITY);
        for (Gains ofDrift : gains) {
            KERNELS.lowerResiduals(ofDrift, xy, sumYy, least);
        }
        double perSquare = 1 / sourceSquares;
        for (int lane = 0; lane < panel.targets().length; lane++) {
            double constant = sumYy[lane] - sumXy[lane] * sumXy[lane] * perSquare;
            if (least[lane] <= shareAtFloor * constant && constant > PairScan.EXACT_FIT * sumYy[lane]) {
                offer(panel, lane, (sourceCells - 1) * Math.log(constant / least[lane]));
            }
        }
    }

    private void scanIncomplete(TargetPanel panel) {
        KERNELS.weigh(xSquared, panel.seen(), xx, sumXx);
        System.arraycopy(panel.counts(), 0, shared, 0, PANEL);
        for (int s : missing) {
            for (int lane = 0; lane < PANEL; lane++) {
                shared[lane] -= panel.seen()[s * PANEL + lane];
            }
        }
        for (int lane = 0; lane < PANEL; lane++) {
            determinants[lane] = sumXx[lane];
            scaledResiduals[lane] = sumYy[lane] * sumXx[lane] - sumXy[lane] * sumXy[lane];
        }
        for (int drift = 0; drift < steps.length; drift++) {
            filter(drift);
        }
        KERNELS.roughLogs(determinants, logDeterminants);
        KERNELS.roughLogs(scaledResiduals, logScaledResiduals);
        double roughFloor = floor - 4 * sourceCells * PairKernels.ROUGH_LOG_ERROR;
        for (int lane = 0; lane < panel.targets().length; lane++) {
            if (reaches(lane, roughFloor) && hasStatistic(lane)) {
                offer(panel, lane, exactStatistic(lane));
            }
        }
    }

    private void filter(int drift) {
        filters.startDiffuse();
        for (int from = 0; from < x.length; from += samplesInRange[drift]) {
            if (from > 0) {
                filters.scaleBack();
            }
            KERNELS.advance(filters, steps[drift], xx, xy, from, Math.min(x.length, from + samplesInRange[drift]));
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

    private void offer(TargetPanel panel, int lane, double statistic) {
        if (statistic >= floor) {
            hits.add(new Hit(source, panel.targets()[lane], statistic));
        }
    }
}
