package org.kmrank.engine.cpu.pairs;

import java.util.Arrays;
import org.kmrank.engine.PairScan;
import org.kmrank.engine.pairs.Margins;
import org.kmrank.engine.pairs.TargetGroup;
import org.kmrank.engine.pairs.UnitGene;

/**
 * For targets that each lack cells of their own, and so each need a whole information filter. Over one denominator D
 * that is linear and free of divisions. The information is N / D, the weighted sum E / D, and the explained sum of
 * squares A / D before beta is fitted and B / N after. At the end, N is the likelihood's determinant.
 *
 * <pre>
 * a sample:  E' = E + xy D    B += xx A + xy (E + E')    N += xx D
 * a step:    D += q N         A += q B
 * </pre>
 */
final class MixedScreen implements Screen {
    private final TargetGroup group;
    private final float[] x;
    private final float[] xx;
    private final float[] present;

    private final float[][] steps;
    private final int[] samplesInRange;
    private final float margin;
    private final float floor;

    MixedScreen(UnitGene source, TargetGroup group, PairScan scan, Margins margins, double floor) {
        this.group = group;
        this.floor = margins.roughFloor(floor);
        margin = margins.ofResiduals(source);
        x = Screen.rounded(source.values());

        xx = new float[x.length];
        present = Screen.presence(source);
        steps = new float[scan.drifts().length][x.length + 1];
        for (int s = 0; s < x.length; s++) {
            xx[s] = (float) (source.values()[s] * source.values()[s]);

            for (int drift = 0; drift < steps.length; drift++) {
                steps[drift][s] = (float) (scan.drifts()[drift] * scan.gaps()[s] * source.squares());
            }
        }
        samplesInRange = new int[steps.length];
        Arrays.setAll(samplesInRange, drift -> margins.samplesInRange(source, scan.drifts()[drift]));
    }

    @Override
    public long dropped(int panel, Scratch scratch) {
        long dropped = 0;
        for (int lane = 0; lane < CpuPairScanner.PANEL; lane += VectorPairKernels.WIDTH) {
            dropped |= VectorPairKernels.removeLinks(scratch, lane, x, xx, present, group, panel);
        }
        VectorPairKernels.setDevianceBars(scratch, margin, floor);
        for (int drift = 0; drift < steps.length; drift++) {
            VectorPairKernels.startDiffuse(scratch);
            for (int from = 0; from < x.length; from += samplesInRange[drift]) {
                VectorPairKernels.advance(
                        scratch, steps[drift], from, Math.min(x.length, from + samplesInRange[drift]));
            }
            dropped &= VectorPairKernels.deviancesOverBar(scratch);
        }
        return dropped;
    }
}
