package org.kmrank.engine.cuda.em;

import java.util.List;
import java.util.Locale;
import org.kmrank.bench.Stopwatch;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.cuda.CudaBackend;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.runtime.Lane;

/** Times the steps of an iteration, each alone on the card and with all jobs in one wave. It needs the back end's insides. */
public final class StepTimes {
    public static final String COLUMNS = "A=ZY_us\trest_of_M_step_us\tb=Z'W_us\trest_of_E_step_us";

    private StepTimes() {}

    /** Takes jobs of one dimension and size, on an even grid. There a repeated step does the same work again. */
    public static String of(Backend card, TimeCourse source, List<FitJob> jobs, int repeats) {
        Gpu gpu = ((CudaBackend) card).gpu;
        return gpu.run(() -> {
            try (DeviceMemory memory = gpu.memory()) {
                Wave wave = new Wave(gpu, DeviceCourse.upload(source, memory, gpu.workers), new WavePlan(jobs), memory);
                WideProducts products = new WideProducts(wave);
                Maximiser maximiser = new Maximiser(wave, products);
                Smoother smoother = new WoodburySmoother(wave, products);
                new WaveTransfer(wave, false).start();
                products.setLive(wave.plan.occupiedSlots());
                for (int iteration = 0; iteration < repeats; iteration++) {
                    maximiser.maximise(iteration);
                    smoother.smooth(iteration, 0);
                }
                double mStep = microseconds(() -> maximiser.maximise(repeats), repeats);
                double correlating = microseconds(products::correlateGenes, repeats);
                double eStep = microseconds(() -> smoother.smooth(repeats, 0), repeats);
                double projecting = microseconds(products::projectGenes, repeats);
                return String.format(
                        Locale.ROOT,
                        "%.0f\t%.0f\t%.0f\t%.0f",
                        correlating,
                        mStep - correlating,
                        projecting,
                        eStep - projecting);
            }
        });
    }

    private static double microseconds(Runnable step, int repeats) {
        Lane.current().await();
        Runnable queueAndWait = () -> {
            for (int repeat = 0; repeat < repeats; repeat++) {
                step.run();
            }
            Lane.current().await();
        };
        return 1e6 * Stopwatch.REAL.round(queueAndWait, 0) / repeats;
    }
}
