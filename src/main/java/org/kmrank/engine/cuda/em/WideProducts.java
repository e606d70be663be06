package org.kmrank.engine.cuda.em;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.kmrank.engine.cuda.runtime.DeviceArray;
import org.kmrank.engine.cuda.runtime.Lane;
import org.kmrank.engine.cuda.runtime.LinearAlgebra.Form;
import org.kmrank.engine.cuda.runtime.ListedMatrices;
import org.kmrank.engine.cuda.runtime.Matrices;

/** The two products of an iteration that run over all genes, as cuBLAS batches with an entry a stack and slab. */
final class WideProducts {
    /**
     * One side of the products.
     *
     * @param whole a matrix for each stack or partition
     * @param slabStep the rows from one slab's part to the next
     */
    private record Operand(ListedMatrices parts, Matrices whole, int slabStep, IntUnaryOperator matrixOfStack) {}

    private static final int OPERANDS = 5;

    private final Wave wave;
    private final int listLength;

    /** The operands' lists of addresses, one after the other so that they go up in one copy. */
    private final DeviceArray.Longs lists;

    private final List<Operand> operands = new ArrayList<>();
    private final Operand Z;
    private final Operand Y;
    private final Operand A;
    private final Operand W;
    private final Operand b;
    private int[] liveStacks = {};

    WideProducts(Wave wave) {
        this.wave = wave;
        WavePlan plan = wave.plan;
        int T = wave.course.timeCount();
        int columns = plan.stackWidth * plan.m;
        int slab = plan.slabSize;
        IntUnaryOperator own = IntUnaryOperator.identity();
        listLength = plan.stackCount() * plan.slabs;
        lists = wave.memory.longs((long) OPERANDS * listLength);
        Z = operand(wave.partitions.sums(), slab, slab, stack -> plan.partitionOfSlot[stack * plan.stackWidth]);
        Y = operand(Matrices.packed(wave.regressors, wave.timeLd, columns), T, 0, own);
        A = operand(Matrices.packed(wave.A, plan.ld(), columns), slab, slab, own);
        W = operand(Matrices.packed(wave.W, plan.ld(), columns), slab, slab, own);
        b = operand(Matrices.packed(wave.b, plan.slabs * wave.timeLd, columns), T, wave.timeLd, own);
    }

    private Operand operand(Matrices whole, int rows, int slabStep, IntUnaryOperator matrixOfStack) {
        DeviceArray.Longs addresses = lists.slice((long) operands.size() * listLength, listLength);
        operands.add(new Operand(
                new ListedMatrices(addresses, rows, whole.columns(), whole.ld()), whole, slabStep, matrixOfStack));
        return operands.getLast();
    }

    /** Leaves out the stacks that have none of these slots. */
    void setLive(int[] slots) {
        int[] stacks = Arrays.stream(slots)
                .map(slot -> slot / wave.plan.stackWidth)
                .distinct()
                .toArray();
        if (Arrays.equals(stacks, liveStacks)) {
            return;
        }
        liveStacks = stacks;
        int slabs = wave.plan.slabs;
        long[] addresses = new long[OPERANDS * listLength];
        for (int list = 0; list < OPERANDS; list++) {
            Operand operand = operands.get(list);
            for (int entry = 0; entry < entries(); entry++) {
                addresses[list * listLength + entry] =
                        operand.whole.address(operand.matrixOfStack.applyAsInt(stacks[entry / slabs]))
                                + (long) (entry % slabs) * operand.slabStep * Double.BYTES;
            }
        }
        lists.write(addresses);
    }

    /** A = Z Y, for the genes' regressions. */
    void correlateGenes() {
        Lane.current().algebra.multiply(Form.A_B, Z.parts, Y.parts, A.parts, entries());
    }

    /** b = Z' W, for the smoother. */
    void projectGenes() {
        Lane.current().algebra.multiply(Form.AT_B, Z.parts, W.parts, b.parts, entries());
    }

    private int entries() {
        return liveStacks.length * wave.plan.slabs;
    }
}
