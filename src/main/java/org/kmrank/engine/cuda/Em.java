package org.kmrank.engine.cuda;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.Innovation;
import org.kmrank.model.Fit;

/**
 * The KM-algorithm for all fits of a wave. The host queues a round of iterations without waiting, then reads their
 * log-likelihoods and drops the fits that have ended.
 */
final class Em {
    private final Wave wave;
    private final FitSettings settings;
    private final WideProducts products;
    private final Maximiser maximiser;
    private final Smoother smoother;

    /**
     * Takes all the memory that the run needs.
     *
     * @throws DeviceMemory.Exhausted if the card lacks it
     */
    Em(Wave wave, FitSettings settings) {
        this.wave = wave;
        this.settings = settings;
        products = new WideProducts(wave);
        smoother = switch (settings.innovation()) {
            case WOODBURY -> new WoodburySmoother(wave, products);
            case DENSE -> new DenseSmoother(wave);
        };
        maximiser = new Maximiser(wave, products);
    }

    /** What fits of one dimension are going to need, so that all can be compiled side by side. */
    static List<Program> programs(DeviceCourse course, int m, Innovation innovation) {
        List<FitProgram> needed = new ArrayList<>(List.of(FitProgram.MAXIMISE, FitProgram.GENES));
        needed.add(innovation == Innovation.DENSE ? FitProgram.DENSE : FitProgram.SMOOTH);
        if (!course.ladder().isEven()) {
            needed.add(FitProgram.ASCEND);
        }
        if (Arrays.stream(course.missingTimes()).anyMatch(times -> times.length > 0)) {
            needed.addAll(List.of(FitProgram.INCOMPLETE, FitProgram.ABSENT));
        }
        return needed.stream().map(program -> program.of(m)).toList();
    }

    /** The fits, in the order of the plan's jobs. */
    List<Fit> run() {
        WaveTransfer transfer = new WaveTransfer(wave);
        int[] live = wave.plan.occupiedSlots();
        wave.setLive(live);
        products.setLive(live);
        transfer.start();
        Progress[] progress = new Progress[wave.plan.slotCount()];
        Arrays.setAll(progress, _ -> new Progress());

        for (int first = 0; live.length > 0; first += smoother.round()) {
            if (live.length != wave.liveCount()) {
                wave.setLive(live);
                products.setLive(live);
            }
            int count = (int) Math.min(smoother.round(), 1L + Math.max(0, settings.maxIterations()) - first);
            for (int i = 0; i < count; i++) {
                maximiser.maximise(first + i);
                smoother.smooth(first + i, settings.tolerance());
            }
            double[] trace = wave.trace.read();
            for (int slot : live) {
                for (int i = 0; i < count && progress[slot].isRunning(); i++) {
                    progress[slot].record(first + i, trace[slot * Wave.ROUND + (first + i) % Wave.ROUND], settings);
                }
            }
            live = Arrays.stream(live)
                    .filter(slot -> progress[slot].isRunning())
                    .toArray();
        }
        return transfer.downloadFits(progress, settings.keepCovariances());
    }
}
