package org.kmrank.engine.cuda.em;

import org.jspecify.annotations.Nullable;
import org.kmrank.engine.cuda.runtime.DeviceArray;
import org.kmrank.engine.cuda.runtime.Kernel;

/** Reduces the genes to J and b, and runs the m-by-m recursion of {@code smooth.cu}. */
final class WoodburySmoother implements Smoother {
    private final Wave wave;
    private final WideProducts products;
    private final Kernel smooth;
    private final @Nullable Kernel sumAbsent;
    private final DeviceArray.Doubles absentJ;

    WoodburySmoother(Wave wave, WideProducts products) {
        this.wave = wave;
        this.products = products;
        int m = wave.plan.m;
        boolean missCells = wave.partitions.missCells();
        absentJ = wave.perSlot(missCells ? (long) wave.course.timeCount() * m * m : 0);
        smooth = wave.gpu.kernels.get(FitProgram.SMOOTH.of(m), "smooth");
        sumAbsent = missCells ? wave.gpu.kernels.get(FitProgram.ABSENT.of(m), "sumAbsent") : null;
    }

    @Override
    public void smooth(int iteration, double tolerance) {
        products.projectGenes();
        if (sumAbsent != null) {
            sumAbsent.launch(
                    wave.liveCount(), Math.min(wave.course.timeCount(), Kernel.MAX_ROWS), wave.struct, absentJ);
        }
        smooth.launch(wave.liveCount(), 1, wave.struct, absentJ, iteration, tolerance);
    }

    @Override
    public int round() {
        return Wave.ROUND;
    }
}
