package org.kmrank.engine.cuda.em;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.kmrank.engine.FitJob;
import org.kmrank.engine.Partition;
import org.kmrank.engine.cuda.runtime.LinearAlgebra;

/**
 * Where the jobs that go through each step together, a wave, have their places.
 *
 * <p>Each job has a slot. Successive slots form stacks of one width, and the jobs of a stack share a partition, so their
 * loadings side by side are one wide matrix. Partitions are padded to one size and cut into slabs. All products of a
 * wave then have one shape and are one batch for cuBLAS, with enough entries to fill the card even if a single long
 * partition is fitted.
 */
final class WavePlan {
    /** Jobs of one kind can share a wave. */
    private record Kind(int dimension, int slabs) {
        static Kind of(FitJob job) {
            return new Kind(job.dimension(), Math.ceilDiv(job.partition().size(), MAX_SLAB));
        }
    }

    /** The job of a slot that only fills up its stack. */
    static final int VACANT = -1;

    private static final int MAX_SLAB = 1024;
    private static final int WARP = 32;

    /** A stack is dropped only when all its fits have ended, so it is no wider than cuBLAS needs for its speed. */
    private static final int MAX_STACK_COLUMNS = 128;

    /** So many slabs of fits keep a large card busy even in halves. */
    private static final int SLABS_OF_TWO_WAVES = 512;

    final List<FitJob> jobs;
    final List<Partition> partitions;
    final int m;
    /** The genes of the largest partition. */
    final int n;

    final int slabs;
    final int slabSize;
    final int stackWidth;
    final int[] jobOfSlot;
    final int[] partitionOfSlot;

    /**
     * Sorts a batch into waves, as places in it, with the slow ones of large dimension first. A large batch of one kind
     * is halved, so that one half has the card while the other waits for the host or steps through its small matrices.
     */
    static List<List<Integer>> waves(List<FitJob> jobs) {
        Map<Kind, List<Integer>> placesOf = new TreeMap<>(Comparator.comparingInt(Kind::dimension)
                .thenComparingInt(Kind::slabs)
                .reversed());
        for (int place = 0; place < jobs.size(); place++) {
            placesOf.computeIfAbsent(Kind.of(jobs.get(place)), _ -> new ArrayList<>())
                    .add(place);
        }
        List<List<Integer>> waves = new ArrayList<>();
        placesOf.forEach((kind, places) -> {
            boolean isHalved = placesOf.size() == 1 && (long) places.size() * kind.slabs >= SLABS_OF_TWO_WAVES;
            waves.addAll(WaveScheduler.cut(places, LinearAlgebra.MAX_BATCH / kind.slabs, isHalved ? 2 : 1));
        });
        return waves;
    }

    /** Takes jobs of one kind. */
    WavePlan(List<FitJob> jobs) {
        this.jobs = jobs;
        Map<Partition, List<Integer>> jobsOf = new LinkedHashMap<>();
        for (int job = 0; job < jobs.size(); job++) {
            jobsOf.computeIfAbsent(jobs.get(job).partition(), _ -> new ArrayList<>())
                    .add(job);
        }
        partitions = List.copyOf(jobsOf.keySet());
        Kind kind = Kind.of(jobs.getFirst());
        m = kind.dimension;
        slabs = kind.slabs;
        n = partitions.stream().mapToInt(Partition::size).max().orElseThrow();
        slabSize = WARP * Math.ceilDiv(n, slabs * WARP);

        // The width suits the mean partition, so fewer than half of the slots are vacant.
        int typical = jobs.size() / partitions.size();
        stackWidth = Math.ceilDiv(typical, Math.ceilDiv(typical, Math.max(1, MAX_STACK_COLUMNS / m)));
        int slots = jobsOf.values().stream().mapToInt(this::slotsFor).sum();
        jobOfSlot = new int[slots];
        partitionOfSlot = new int[slots];
        Arrays.fill(jobOfSlot, VACANT);
        int first = 0;
        int partition = 0;
        for (List<Integer> own : jobsOf.values()) {
            for (int i = 0; i < own.size(); i++) {
                jobOfSlot[first + i] = own.get(i);
            }
            Arrays.fill(partitionOfSlot, first, first + slotsFor(own), partition++);
            first += slotsFor(own);
        }
    }

    private int slotsFor(List<Integer> jobsOfPartition) {
        return stackWidth * Math.ceilDiv(jobsOfPartition.size(), stackWidth);
    }

    /** The padded size of a partition. */
    int ld() {
        return slabs * slabSize;
    }

    int slotCount() {
        return jobOfSlot.length;
    }

    int stackCount() {
        return slotCount() / stackWidth;
    }

    int[] occupiedSlots() {
        return IntStream.range(0, slotCount())
                .filter(slot -> jobOfSlot[slot] != VACANT)
                .toArray();
    }

    FitJob job(int slot) {
        return jobs.get(jobOfSlot[slot]);
    }
}
