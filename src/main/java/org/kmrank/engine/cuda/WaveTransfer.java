package org.kmrank.engine.cuda;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.StartingValues;
import org.kmrank.model.Fit;
import org.kmrank.model.StateCovariances;
import org.kmrank.model.StateSpaceModel;

/** Moves starting values to the card and fits back, many slots in one copy, with the host's threads converting them. */
final class WaveTransfer {
    /** Bounds the heap that a copy takes. */
    private static final int DOUBLES_AT_ONCE = 1 << 22;

    /** Fewer are converted sooner than a thread starts. */
    private static final int DOUBLES_PER_THREAD = 1 << 15;

    private final Wave wave;
    private final WavePlan plan;
    private final int m;
    private final int ld;

    WaveTransfer(Wave wave) {
        this.wave = wave;
        plan = wave.plan;
        m = plan.m;
        ld = plan.ld();
    }

    /** Some successive slots. */
    private record Slots(int from, int to) {}

    /** The host's copy of some slots' parts of an array. */
    private final class Part {
        final DeviceArray.Doubles onCard;
        final int firstSlot;
        final int perSlot;
        double[] values = {};

        Part(DeviceArray.Doubles array, Slots slots) {
            firstSlot = slots.from;
            perSlot = Math.toIntExact(array.length / plan.slotCount());
            onCard = array.slice((long) slots.from * perSlot, (long) (slots.to - slots.from) * perSlot);
        }

        Part blank() {
            values = new double[Math.toIntExact(onCard.length)];
            return this;
        }

        Part downloaded() {
            values = onCard.read();
            return this;
        }

        int start(int slot) {
            return (slot - firstSlot) * perSlot;
        }

        void put(int slot, int offset, double[] source, int length) {
            System.arraycopy(source, 0, values, start(slot) + offset, length);
        }

        double[] get(int slot, int offset, int length) {
            return Arrays.copyOfRange(values, start(slot) + offset, start(slot) + offset + length);
        }

        DMatrixRMaj square(int slot, int index) {
            return DMatrixRMaj.wrap(m, m, get(slot, index * m * m, m * m));
        }

        List<DMatrixRMaj> squares(int slot) {
            return IntStream.range(0, perSlot / (m * m))
                    .mapToObj(index -> square(slot, index))
                    .toList();
        }
    }

    /** A padding gene has no loadings and unit noise. The dynamics are F, Q, Sigma and mu. */
    private record Models(Part W, Part R, Part dynamics) {}

    /** Gives each live slot its starting values. Seeded ones are drawn on the card, unless others are among them. */
    void start() {
        double persistence = wave.course.ladder().typicalPersistence();
        long[] seeds = new long[plan.slotCount()];
        for (int slot : plan.occupiedSlots()) {
            if (!(plan.job(slot).start() instanceof StartingValues start && start.persistence() == persistence)) {
                uploadStarts();
                return;
            }
            seeds[slot] = start.seed();
        }
        DeviceArray.Longs onCard = wave.memory.longs(seeds.length);
        onCard.write(seeds);
        wave.gpu
                .kernels
                .get(FitProgram.GENES.of(m), "start")
                .launch(wave.liveCount(), plan.slabs, wave.struct, onCard, persistence);
    }

    private void uploadStarts() {
        for (Slots slots : chunks(wave.W.length)) {
            Models models = new Models(
                    new Part(wave.W, slots).blank(),
                    new Part(wave.R, slots).blank(),
                    new Part(wave.dynamics, slots).blank());
            Arrays.fill(models.R.values, 1);
            forEachJob(slots, slot -> pack(plan.job(slot).start().get(), slot, models));
            for (Part part : List.of(models.W, models.R, models.dynamics)) {
                part.onCard.write(part.values);
            }
        }
    }

    List<Fit> downloadFits(Progress[] progress, boolean keepCovariances) {
        Fit[] fits = new Fit[plan.jobs.size()];
        int stateCount = wave.course.timeCount() + 1;
        for (Slots slots : chunks(wave.W.length + (keepCovariances ? 2 * wave.marginal.length : wave.states.length))) {
            Models models = new Models(
                    new Part(wave.W, slots).downloaded(),
                    new Part(wave.R, slots).downloaded(),
                    new Part(wave.dynamics, slots).downloaded());
            Part states = new Part(wave.states, slots).downloaded();
            Part marginal = new Part(wave.marginal, slots);
            Part lagOne = new Part(wave.lagOne, slots);
            if (keepCovariances) {
                marginal.downloaded();
                lagOne.downloaded();
            }
            forEachJob(
                    slots,
                    slot -> fits[plan.jobOfSlot[slot]] = progress[slot].toFit(
                            unpack(slot, models),
                            DMatrixRMaj.wrap(stateCount, m, states.get(slot, 0, stateCount * m)),
                            keepCovariances
                                    ? new StateCovariances(marginal.squares(slot), lagOne.squares(slot))
                                    : null));
        }
        return List.of(fits);
    }

    private void pack(StateSpaceModel model, int slot, Models into) {
        int n = plan.job(slot).partition().size();
        double[] G = model.G().data;
        double[] W = into.W.values;
        for (int gene = 0, start = into.W.start(slot); gene < n; gene++) {
            double precision = 1 / model.R()[gene];
            for (int j = 0; j < m; j++) {
                W[start + j * ld + gene] = G[gene * m + j] * precision;
            }
        }
        into.R.put(slot, 0, model.R(), n);
        into.dynamics.put(slot, 0, model.F().data, m * m);
        into.dynamics.put(slot, m * m, model.Q().data, m * m);
        into.dynamics.put(slot, 2 * m * m, model.Sigma().data, m * m);
        into.dynamics.put(slot, 3 * m * m, model.mu(), m);
    }

    private StateSpaceModel unpack(int slot, Models from) {
        int n = plan.job(slot).partition().size();
        double[] R = from.R.get(slot, 0, n);
        double[] W = from.W.values;
        double[] G = new double[n * m];
        for (int gene = 0, start = from.W.start(slot); gene < n; gene++) {
            for (int j = 0; j < m; j++) {
                G[gene * m + j] = W[start + j * ld + gene] * R[gene];
            }
        }
        Part dynamics = from.dynamics;
        return new StateSpaceModel(
                dynamics.square(slot, 0),
                dynamics.square(slot, 1),
                DMatrixRMaj.wrap(n, m, G),
                R,
                dynamics.get(slot, 3 * m * m, m),
                dynamics.square(slot, 2));
    }

    private List<Slots> chunks(long doublesOfAllSlots) {
        return split(new Slots(0, plan.slotCount()), DOUBLES_AT_ONCE / (doublesOfAllSlots / plan.slotCount()));
    }

    private void forEachJob(Slots slots, IntConsumer work) {
        wave.gpu.workers.map(split(slots, DOUBLES_PER_THREAD / ((long) m * ld)), share -> {
            IntStream.range(share.from, share.to)
                    .filter(slot -> plan.jobOfSlot[slot] != WavePlan.VACANT)
                    .forEach(work);
            return share;
        });
    }

    private static List<Slots> split(Slots slots, long most) {
        int size = (int) Math.max(1, most);
        return IntStream.iterate(slots.from, from -> from < slots.to, from -> from + size)
                .mapToObj(from -> new Slots(from, Math.min(slots.to, from + size)))
                .toList();
    }
}
