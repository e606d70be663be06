package org.kmrank.engine.cuda.em;

import java.util.Arrays;
import org.kmrank.engine.cuda.runtime.DeviceArray;
import org.kmrank.engine.cuda.runtime.DeviceArray.Doubles;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.runtime.Struct;

/** The card's memory for the fits of a {@link WavePlan}. {@code wave.cuh} says what each array holds. */
public final class Wave {
    /** The iterations between two looks of the host. A fit that ends in between is skipped by the kernels. */
    public static final int ROUND = 8;

    static final int RUNG_MATRICES = 5;
    static final int WORK_MATRICES = 4;

    final Gpu gpu;
    final DeviceCourse course;
    final WavePlan plan;
    final DeviceMemory memory;
    final DevicePartitions partitions;

    /** T, made even so that every column that cuBLAS gets starts at a multiple of 16 bytes. */
    final int timeLd;

    final Doubles W;
    final Doubles A;
    final Doubles regressors;
    final Doubles b;
    final Doubles trace;
    final Struct struct;

    private final DeviceArray.Ints liveSlots;
    private int[] live = {};

    /** @throws DeviceMemory.Exhausted if the plan is too large */
    Wave(Gpu gpu, DeviceCourse course, WavePlan plan, DeviceMemory memory) {
        this.gpu = gpu;
        this.course = course;
        this.plan = plan;
        this.memory = memory;
        long m = plan.m;
        int T = course.timeCount();
        timeLd = T + T % 2;

        W = perSlot(m * plan.ld());
        A = perSlot(m * plan.ld());
        Doubles R = perSlot(plan.ld());
        Doubles dynamics = perSlot(3 * m * m + m);
        Doubles states = perSlot((T + 1) * m);
        Doubles marginal = perSlot((T + 1) * m * m);
        Doubles lagOne = perSlot(T * m * m);
        regressors = perSlot(m * timeLd);
        b = perSlot(m * plan.slabs * timeLd);
        trace = perSlot(ROUND);
        liveSlots = memory.ints(plan.slotCount());
        DeviceArray.Ints isFinished = memory.ints(plan.slotCount());
        DeviceArray.Ints plateaus = memory.ints(2L * plan.slotCount());
        Doubles moments = perSlot(3 * m * m);
        Doubles disturbances = perSlot((T + 1) * m);
        Doubles slabJ = perSlot(plan.slabs * m * m);
        Doubles slabDeviance = perSlot(plan.slabs);
        Doubles ladder = perSlot(m * m * RUNG_MATRICES * course.rungCount());
        Doubles scratch = perSlot(WORK_MATRICES * m * (m | 1));
        partitions = DevicePartitions.gather(gpu, course, plan, memory);
        struct = Struct.of(
                course.struct(),
                partitions.struct(),
                liveSlots,
                memory.ints(plan.partitionOfSlot),
                isFinished,
                plateaus,
                W,
                R,
                dynamics,
                states,
                marginal,
                lagOne,
                disturbances,
                A,
                regressors,
                moments,
                b,
                slabJ,
                slabDeviance,
                ladder,
                scratch,
                trace,
                plan.ld(),
                plan.slabs,
                plan.slabSize,
                timeLd);
        isFinished.clear();
        plateaus.clear();
        if (plan.slotCount() > plan.jobs.size()) {
            // cuBLAS reads the columns of vacant slots too.
            regressors.clear();
            W.clear();
        }
    }

    Doubles perSlot(long count) {
        return memory.doubles(count * plan.slotCount());
    }

    /** Names the slots that kernels work on from now, in ascending order. */
    void setLive(int[] slots) {
        if (!Arrays.equals(slots, live)) {
            liveSlots.write(slots);
            live = slots;
        }
    }

    int liveCount() {
        return live.length;
    }
}
