package org.kmrank.engine.cuda.em;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.Innovation;
import org.kmrank.engine.cuda.runtime.Program;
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
    private final WaveTransfer transfer;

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
        transfer = new WaveTransfer(wave, settings.keepCovariances());
    }

    /** What fits of one dimension are going to need, so that all can be compiled side by side. */
    static List<Program> programs(DeviceCourse course, int m, Innovation innovation) {
        List<FitProgram> needed = new ArrayList<>(List.of(FitProgram.MAXIMISE, FitProgram.GENES));
        needed.add(innovation == Innovation.DENSE ? FitProgram.DENSE : FitProgram.SMOOTH);
        if (!course.ladder().isEven()) {
            needed.add(FitProgram.ASCEND);
        }
        if (course.missesCells()) {
            needed.addAll(List.of(FitProgram.INCOMPLETE, FitProgram.ABSENT));
        }
        return Stream.concat(
                        Stream.of(DevicePartitions.PROGRAM), needed.stream().map(program -> program.of(m)))
                .toList();
    }

    /** Runs all fits to their ends. Returns the tasks that fetch them, and hand each over with the number of its job. */
    List<Runnable> run(ObjIntConsumer<Fit> sink) {
        transfer.start();
        FitTrace[] traces = new FitTrace[wave.plan.slotCount()];
        Arrays.setAll(traces, _ -> new FitTrace());

        int[] live = wave.plan.occupiedSlots();
        for (int first = 0, before = 0; live.length > 0; first += smoother.round()) {
            if (live.length != before) {
                before = live.length;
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
                for (int i = 0; i < count && traces[slot].isRunning(); i++) {
                    traces[slot].record(first + i, trace[slot * Wave.ROUND + (first + i) % Wave.ROUND], settings);
                }
            }
            live = Arrays.stream(live).filter(slot -> traces[slot].isRunning()).toArray();
        }
        return transfer.finish(traces, sink);
    }
}
