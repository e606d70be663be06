package org.kmrank.engine.cpu.em;

import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.Partition;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.GeneKernels;

/** What EM needs of a few genes. The padding acts as genes that are never observed and have a finite R. */
final class GeneBlock {
    /** Each gene's place in its partition. */
    final int[] members;
    /** A row a time: the sum of the observed replicates. */
    final GeneColumns sums;
    /** Each gene's sum of squares. */
    final Row squares;
    /** The number of each gene's observed cells. */
    final Row counts;
    /** The part of the squares that always counts as noise. */
    final Row leastUnexplained;

    /** Takes the times of the missing cells of each gene of the partition. */
    GeneBlock(TimeCourse course, Partition partition, int[] members, int[][] missingTimes) {
        this.members = members;
        sums = new GeneColumns(course.timeCount(), members.length);
        GeneColumns totals = new GeneColumns(3, members.length);
        squares = totals.row(0);
        counts = totals.row(1);
        leastUnexplained = totals.row(2);
        int S = course.sampleCount();
        for (int gene = 0; gene < members.length; gene++) {
            int from = partition.row(members[gene]) * S;
            int[] missing = missingTimes[members[gene]];
            counts.set(gene, S - missing.length);
            if (S > sums.rows) {
                addUpReplicates(gene, course, from);
            } else {
                sums.setColumn(gene, course.values(), from);
                for (int t : missing) {
                    sums.set(t, gene, 0);
                }
            }
        }
        if (S == sums.rows) {
            // This leaves them negated.
            GeneKernels.ACTIVE.subtractProducts(size(), squares, sums.row(0), sums.row(0), S, squares);
        }
        for (int gene = 0; gene < GeneColumns.WIDTH; gene++) {
            boolean isPadding = gene >= members.length;
            squares.set(gene, isPadding ? 1 : Math.abs(squares.get(gene)));
            counts.set(gene, isPadding ? 1 : counts.get(gene));
            leastUnexplained.set(gene, FitSettings.NOISE_FLOOR * squares.get(gene));
        }
    }

    private void addUpReplicates(int gene, TimeCourse course, int from) {
        double[] values = course.values();
        Sampling sampling = course.sampling();
        double sumOfSquares = 0;
        for (int t = 0, cell = from; t < sums.rows; t++) {
            double sum = 0;
            for (int end = cell + sampling.replicates(t); cell < end; cell++) {
                if (!Double.isNaN(values[cell])) {
                    sum += values[cell];
                    sumOfSquares += values[cell] * values[cell];
                }
            }
            sums.set(t, gene, sum);
        }
        squares.set(gene, sumOfSquares);
    }

    int size() {
        return members.length;
    }
}
