package org.kmrank.engine.cuda.em;

import org.jspecify.annotations.Nullable;
import org.kmrank.engine.cuda.runtime.DeviceArray;
import org.kmrank.engine.cuda.runtime.Kernel;
import org.kmrank.engine.cuda.runtime.LoadedPrograms;

/** The M step of a wave's live fits. */
final class Maximiser {
    private final Wave wave;
    private final WideProducts products;
    private final Kernel maximise;
    private final Kernel passGenes;
    private final @Nullable Kernel ascend;
    private final @Nullable Kernel regressIncomplete;
    private final DeviceArray.Doubles ascentStorage;
    private final DeviceArray.Doubles triangles;

    Maximiser(Wave wave, WideProducts products) {
        this.wave = wave;
        this.products = products;
        LoadedPrograms kernels = wave.gpu.kernels;
        int m = wave.plan.m;
        maximise = kernels.get(FitProgram.MAXIMISE.of(m), "maximise");
        passGenes = kernels.get(FitProgram.GENES.of(m), "passGenes");

        ascend = wave.course.ladder().isEven() ? null : kernels.get(FitProgram.ASCEND.of(m), "ascend");
        long ascentMatrices = FitProgram.ASCENT_MATRICES_PER_FIT
                + (long) FitProgram.ASCENT_MATRICES_PER_RUNG * wave.course.rungCount();
        ascentStorage = wave.perSlot(ascend == null ? 0 : ascentMatrices * m * m);

        regressIncomplete =
                wave.partitions.missCells() ? kernels.get(FitProgram.INCOMPLETE.of(m), "regressIncomplete") : null;
        triangles = wave.perSlot(
                regressIncomplete == null || m <= FitProgram.MAX_DIMENSION_IN_REGISTERS
                        ? 0
                        : m * (m + 1L) / 2 * regressIncomplete.threads() * wave.plan.slabs);
    }

    /** Queues the work that leaves this iteration's model, and what its genes tell. Iteration 0 keeps the model. */
    void maximise(int iteration) {
        int live = wave.liveCount();
        if (iteration > 0) {
            maximise.launch(live, 1, wave.struct);
            if (ascend != null) {
                ascend.launch(
                        live,
                        1,
                        wave.struct,
                        ascentStorage,
                        wave.course.ladder().typicalPersistence());
            }
            products.correlateGenes();
            if (regressIncomplete != null) {
                regressIncomplete.launch(live, wave.plan.slabs, wave.struct, triangles);
            }
        }
        passGenes.launch(live, wave.plan.slabs, wave.struct, iteration);
    }
}
