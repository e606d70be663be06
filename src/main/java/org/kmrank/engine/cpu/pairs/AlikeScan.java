package org.kmrank.engine.cpu.pairs;

import static org.kmrank.engine.cpu.pairs.PairKernels.PANEL;

import java.util.Arrays;
import org.kmrank.engine.PairScan;

/** For targets that have every cell that the source has, so that its gains serve them all. */
final class AlikeScan extends SourceScan {
    private final Gains[] gains;
    /** The floor is reached by a residual of this share of the constant link's. */
    private final double shareAtFloor;

    private final double[] least = new double[PANEL];

    AlikeScan(SourceGene source, Task task) {
        super(source, task);
        shareAtFloor = Math.exp(-task.floor() / (source.cells() - 1));
        gains = new Gains[task.steps().length];
        for (int drift = 0; drift < gains.length; drift++) {
            gains[drift] = Gains.of(source.xx(), source.cells(), task.steps()[drift]);
        }
    }

    @Override
    void scan(TargetBlock panel) {
        sumShared(panel);
        Arrays.fill(least, Double.POSITIVE_INFINITY);
        for (Gains ofDrift : gains) {
            KERNELS.lowerResiduals(ofDrift, task.xy(), sumYy, least);
        }
        double perSquare = 1 / source.squares();
        for (int lane = 0; lane < panel.targets().length; lane++) {
            double constant = sumYy[lane] - sumXy[lane] * sumXy[lane] * perSquare;
            if (least[lane] <= shareAtFloor * constant && constant > PairScan.EXACT_FIT * sumYy[lane]) {
                offer(panel, lane, (source.cells() - 1) * Math.log(constant / least[lane]));
            }
        }
    }
}
