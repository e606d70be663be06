package org.kmrank.engine.cpu.pairs;

import org.kmrank.engine.PairScan;
import org.kmrank.engine.pairs.Gains;
import org.kmrank.engine.pairs.Margins;
import org.kmrank.engine.pairs.TargetGroup;
import org.kmrank.engine.pairs.UnitGene;

/** For targets that have every cell that the source has, so that its gains serve them all. */
final class AlikeScreen implements Screen {
    private final float[] targets;
    private final float[] x;
    private final float[] present;
    private final float[] keep;
    private final float[] weight;
    private final float[] penalty;
    private final float margin;
    private final float share;

    AlikeScreen(UnitGene source, TargetGroup group, PairScan scan, Margins margins, double floor) {
        Gains gains = Gains.of(source, scan);
        targets = group.values();
        x = Screen.rounded(source.values());
        present = Screen.presence(source);
        keep = Screen.rounded(gains.keep());
        weight = Screen.rounded(gains.weight());
        penalty = Screen.rounded(gains.penalty());
        margin = margins.ofResiduals(source);
        share = margins.shareAtFloor(source, floor);
    }

    @Override
    public long dropped(int panel, Scratch scratch) {
        VectorPairKernels.removeLinks(scratch, x, present, targets, panel);
        VectorPairKernels.setResidualBars(scratch, margin, share);
        long dropped = -1;
        for (int drift = 0; drift < penalty.length; drift++) {
            dropped &= VectorPairKernels.residualsOverBar(scratch, keep, weight, penalty, drift);
        }
        return dropped;
    }
}
