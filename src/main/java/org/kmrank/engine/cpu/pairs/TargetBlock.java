package org.kmrank.engine.cpu.pairs;

import static org.kmrank.engine.cpu.pairs.PairKernels.PANEL;

import java.util.ArrayList;
import java.util.List;
import org.kmrank.engine.PairScan;

/**
 * Targets side by side, a row a sample. Lanes past the last target, and missing cells, hold 0.
 *
 * @param targets the target in each lane that has one
 * @param seen 1 for each cell that is there; empty if the targets all lack the same
 * @param squares each lane's sum of squares
 * @param counts each lane's number of cells
 */
record TargetBlock(int[] targets, double[] values, double[] seen, double[] squares, double[] counts) {
    static List<TargetBlock> pack(PairScan scan, List<Integer> targets, boolean areMixed) {
        int cells = scan.sampleCount() * PANEL;
        List<TargetBlock> panels = new ArrayList<>();
        for (int from = 0; from < targets.size(); from += PANEL) {
            TargetBlock panel = new TargetBlock(
                    new int[Math.min(PANEL, targets.size() - from)],
                    new double[cells],
                    new double[areMixed ? cells : 0],
                    new double[PANEL],
                    new double[PANEL]);
            for (int lane = 0; lane < panel.targets.length; lane++) {
                panel.targets[lane] = targets.get(from + lane);
                panel.fill(lane, scan);
            }
            panels.add(panel);
        }
        return panels;
    }

    private void fill(int lane, PairScan scan) {
        double sum = 0;
        int count = 0;
        for (int s = 0; s < scan.sampleCount(); s++) {
            double y = scan.targets()[targets[lane] * scan.sampleCount() + s];
            if (!Double.isNaN(y)) {
                values[s * PANEL + lane] = y;
                sum += y * y;
                count++;
                if (seen.length > 0) {
                    seen[s * PANEL + lane] = 1;
                }
            }
        }
        squares[lane] = sum;
        counts[lane] = count;
    }
}
