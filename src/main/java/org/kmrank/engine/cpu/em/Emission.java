package org.kmrank.engine.cpu.em;

import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.model.StateSpaceModel;

/**
 * G and R, and their M step. For gene i, with c_it cells at time t whose sum is z_it, and M_t = E[Y_t Y_t' | Z]:
 *
 * <pre>
 * a_i = sum_t z_it E[Y_t | Z],   S_i = sum_t c_it M_t,   g_i = S_i^-1 a_i,   R_i = (sum of squares - g_i' a_i) / sum_t c_it
 * </pre>
 *
 * Each block is updated and added to the next evidence at once, while its values are in cache.
 */
final class Emission {
    private final PackedPartition genes;
    private final StateSpaceModel start;
    private final GeneInformation evidence;
    private final CompleteGenes complete;
    private final IncompleteGenes incomplete;
    private boolean isAtStart = true;

    Emission(PackedPartition genes, StateSpaceModel start) {
        this.genes = genes;
        this.start = start;
        int m = start.dimension();
        evidence = new GeneInformation(genes, m);
        complete = new CompleteGenes(genes, m, evidence);
        incomplete = new IncompleteGenes(genes, m, evidence);
        evidence.begin();
        addStart(genes.complete(), false);
        addStart(genes.incomplete(), true);
        evidence.finish();
    }

    private void addStart(List<GeneBlock> blocks, boolean lackCells) {
        GeneColumns room = new GeneColumns(start.dimension(), GeneColumns.WIDTH);
        for (int b = 0; b < blocks.size(); b++) {
            GeneBlock block = blocks.get(b);
            GeneColumns g = room.load(start.G().data, block.members);
            Row precision = lackCells ? incomplete.precision : complete.precisions.row(b);
            precision.fill(1);
            for (int gene = 0; gene < block.size(); gene++) {
                precision.set(gene, 1 / start.R()[block.members[gene]]);
            }
            evidence.add(block, g, precision);
            if (lackCells) {
                evidence.absence.keep(b, g, precision);
            }
        }
    }

    /** What the genes say of the regulators under the present G and R. */
    GeneInformation evidence() {
        return evidence;
    }

    void maximise(Posterior posterior, Moments moments) {
        isAtStart = false;
        evidence.begin();
        incomplete.maximise(posterior, moments.overSamples);
        complete.maximise(posterior.meansAtTimes, moments.overSamples);
        evidence.finish();
    }

    /** G, with the genes in the partition's order. */
    DMatrixRMaj G() {
        if (isAtStart) {
            return start.G().copy();
        }
        DMatrixRMaj G = new DMatrixRMaj(genes.partition().size(), start.dimension());
        complete.exportLoadings(G);
        evidence.absence.exportLoadings(genes.incomplete(), G);
        return G;
    }

    double[] R() {
        double[] R = new double[genes.partition().size()];
        complete.exportNoise(R);
        evidence.absence.exportNoise(genes.incomplete(), R);
        return R;
    }
}
