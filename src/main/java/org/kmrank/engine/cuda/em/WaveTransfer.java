package org.kmrank.engine.cuda.em;

import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.StartingValues;
import org.kmrank.engine.cuda.runtime.DeviceArray;
import org.kmrank.engine.cuda.runtime.Download;
import org.kmrank.engine.cuda.runtime.Kernel;
import org.kmrank.engine.cuda.runtime.Lane;
import org.kmrank.engine.cuda.runtime.Struct;
import org.kmrank.model.Fit;
import org.kmrank.model.StateCovariances;
import org.kmrank.model.StateSpaceModel;

/**
 * Moves starting values to the card and fits back. Each fit travels as one parcel in the host's own layout, which
 * {@code parcel.cuh} describes, so that the host only copies.
 */
final class WaveTransfer {
    private final Wave wave;
    private final WavePlan plan;
    private final int m;
    private final int T;
    private final boolean keepCovariances;

    /** The slot of each parcel. */
    private final int[] slots;

    private final long parcelSize;
    private final DeviceArray.Doubles parcels;
    private final Struct struct;

    WaveTransfer(Wave wave, boolean keepCovariances) {
        this.wave = wave;
        this.keepCovariances = keepCovariances;
        plan = wave.plan;
        m = plan.m;
        T = wave.course.timeCount();
        slots = plan.occupiedSlots();
        long squares = 3 + (keepCovariances ? 2L * T + 1 : 0);
        parcelSize = plan.n * (m + 1L) + squares * m * m + (T + 2L) * m;
        parcels = wave.memory.doubles(parcelSize * slots.length);
        struct = Struct.of(parcels, parcelSize, plan.n, keepCovariances ? 1 : 0);
    }

    /** Makes all fits live, at their starting values. Seeded ones are drawn on the card, unless others are among them. */
    void start() {
        wave.setLive(slots);
        double persistence = wave.course.ladder().typicalPersistence();
        long[] seeds = new long[slots.length];
        for (int parcel = 0; parcel < slots.length; parcel++) {
            if (!(plan.job(slots[parcel]).start() instanceof StartingValues start
                    && start.persistence() == persistence)) {
                uploadStarts();
                return;
            }
            seeds[parcel] = start.seed();
        }
        DeviceArray.Longs onCard = wave.memory.longs(seeds.length);
        onCard.write(seeds);
        kernel("drawStart").launch(slots.length, plan.slabs, wave.struct, onCard, persistence);
    }

    private void uploadStarts() {
        for (int parcel = 0; parcel < slots.length; parcel++) {
            StateSpaceModel model = plan.job(slots[parcel]).start().get();
            int n = genes(parcel);
            DoubleBuffer values = DoubleBuffer.allocate(Math.toIntExact(plan.n * (m + 1L) + 3L * m * m + m))
                    .put(model.G().data, 0, n * m)
                    .position(plan.n * m)
                    .put(model.R(), 0, n)
                    .position(plan.n * (m + 1));
            Stream.of(model.F(), model.Q(), model.Sigma()).forEach(square -> values.put(square.data, 0, m * m));
            parcels.from(parcel * parcelSize).write(values.put(model.mu(), 0, m).array());
        }
        kernel("unpackStart").launch(slots.length, plan.slabs, wave.struct, struct);
    }

    /** Packs all fits, and returns the tasks that fetch them. Each fit is handed over with the number of its job. */
    List<Runnable> finish(FitTrace[] traces, ObjIntConsumer<Fit> sink) {
        wave.setLive(slots);
        kernel("packFit").launch(slots.length, plan.slabs, wave.struct, struct);
        int perTask = (int) Math.max(1, Lane.STAGING_BYTES / Double.BYTES / parcelSize);
        List<Runnable> tasks = new ArrayList<>();
        for (int first = 0; first < slots.length; first += perTask) {
            int from = first;
            int to = Math.min(slots.length, first + perTask);
            tasks.add(() -> {
                Download download = new Download(parcels.slice(from * parcelSize, (to - from) * parcelSize));
                for (int parcel = from; parcel < to; parcel++) {
                    int slot = slots[parcel];
                    sink.accept(unpack(download, genes(parcel), traces[slot]), plan.jobOfSlot[slot]);
                }
            });
        }
        return tasks;
    }

    private Fit unpack(Download parcel, int n, FitTrace trace) {
        DMatrixRMaj G = matrix(parcel, n);
        parcel.skip((long) (plan.n - n) * m);
        double[] R = parcel.next(n);
        parcel.skip(plan.n - n);
        DMatrixRMaj F = matrix(parcel, m);
        DMatrixRMaj Q = matrix(parcel, m);
        DMatrixRMaj Sigma = matrix(parcel, m);
        return trace.toFit(
                new StateSpaceModel(F, Q, G, R, parcel.next(m), Sigma),
                matrix(parcel, T + 1),
                keepCovariances ? new StateCovariances(squares(parcel, T + 1), squares(parcel, T)) : null);
    }

    private DMatrixRMaj matrix(Download parcel, int rows) {
        return DMatrixRMaj.wrap(rows, m, parcel.next(rows * m));
    }

    private List<DMatrixRMaj> squares(Download parcel, int count) {
        return Stream.generate(() -> matrix(parcel, m)).limit(count).toList();
    }

    private int genes(int parcel) {
        return plan.job(slots[parcel]).partition().size();
    }

    private Kernel kernel(String name) {
        return wave.gpu.kernels.get(FitProgram.GENES.of(m), name);
    }
}
