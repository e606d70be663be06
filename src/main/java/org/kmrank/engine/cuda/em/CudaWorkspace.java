package org.kmrank.engine.cuda.em;

import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.data.InputException;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.Innovation;
import org.kmrank.engine.Partition;
import org.kmrank.engine.Workspace;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.runtime.Lane;
import org.kmrank.engine.cuda.runtime.LinearAlgebra;
import org.kmrank.model.Fit;

/** Keeps a time course on the card, and cuts batches into waves that fit beside it. */
public final class CudaWorkspace implements Workspace {
    private final Gpu gpu;
    private final DeviceMemory memory;
    private final DeviceCourse course;
    private boolean isClosed;

    public CudaWorkspace(Gpu gpu, TimeCourse source) {
        this.gpu = gpu;
        Lane.current().algebra.prepare();
        memory = gpu.memory();
        try {
            course = DeviceCourse.upload(source, memory, gpu.workers);
        } catch (RuntimeException problem) {
            memory.free();
            throw problem instanceof DeviceMemory.Exhausted ? noRoomFor("the time course") : problem;
        }
    }

    @Override
    public List<double[]> hankelValues(List<Partition> partitions, int lag) {
        checkOpen();
        double[][] values = new double[partitions.size()][];
        WaveScheduler.Work work = (places, scope) -> {
            List<double[]> found = new Hankel(gpu, course, at(places, partitions), lag, scope).singularValues();
            for (int i = 0; i < places.size(); i++) {
                values[places.get(i)] = found.get(i);
            }
            return List.of();
        };
        List<Integer> all = IntStream.range(0, values.length).boxed().toList();
        new WaveScheduler(gpu, work, _ -> noRoomFor("the Hankel matrix at lag " + lag))
                .run(WaveScheduler.cut(all, LinearAlgebra.MAX_BATCH, 1));
        return List.of(values);
    }

    @Override
    public List<Fit> fit(List<FitJob> jobs, FitSettings settings) {
        checkOpen();
        List<List<Integer>> waves = WavePlan.waves(jobs);
        gpu.perform(() -> gpu.kernels.load(waves.stream()
                .flatMap(wave ->
                        Em.programs(course, jobs.get(wave.getFirst()).dimension(), settings.innovation()).stream())
                .toList()));
        Fit[] fits = new Fit[jobs.size()];
        WaveScheduler.Work work =
                (places, scope) -> new Em(new Wave(gpu, course, new WavePlan(at(places, jobs)), scope), settings)
                        .run((fit, job) -> fits[places.get(job)] = fit);
        new WaveScheduler(gpu, work, place -> noRoomFor(jobs.get(place), settings.innovation())).run(waves);
        return List.of(fits);
    }

    private static <T> List<T> at(List<Integer> places, List<T> batch) {
        return places.stream().map(batch::get).toList();
    }

    private void checkOpen() {
        if (isClosed) {
            throw new IllegalStateException("The workspace is closed.");
        }
    }

    private static InputException noRoomFor(FitJob job, Innovation innovation) {
        int n = job.partition().size();
        return innovation == Innovation.DENSE
                ? new InputException("--innovation dense has no room on the card for " + n
                        + " genes at once; fit fewer together, or use woodbury.")
                : noRoomFor("one fit of " + n + " genes with dimension " + job.dimension());
    }

    private static InputException noRoomFor(String what) {
        return new InputException(
                "The card has too little free memory for " + what + "; free some, or use --backend cpu.");
    }

    @Override
    public void close() {
        isClosed = true;
        gpu.release(memory);
    }
}
