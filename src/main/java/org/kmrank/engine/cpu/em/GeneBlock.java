package org.kmrank.engine.cpu.em;

import java.util.Arrays;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.FitSettings;
import org.kmrank.engine.Partition;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.GeneKernels;

/** What EM needs of a few genes. The padding acts as genes that are never observed and have R = 1. */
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

    GeneBlock(TimeCourse course, Partition partition, int[] members) {
        this.members = members;
        sums = new GeneColumns(course.timeCount(), members.length);
        GeneColumns totals = new GeneColumns(3, members.length);
        squares = totals.row(0);
        counts = totals.row(1);
        leastUnexplained = totals.row(2);
        counts.fill(1);
        leastUnexplained.fill(1);
        Sampling sampling = course.sampling();
        int[] rowOfSample = new int[course.sampleCount()];
        Arrays.setAll(rowOfSample, sample -> sums.index(sampling.timeIndex(sample), 0));
        for (int gene = 0; gene < members.length; gene++) {
            pack(gene, course.values(), partition.row(members[gene]) * rowOfSample.length, rowOfSample);
        }
    }

    private void pack(int gene, double[] values, int from, int[] rowOfSample) {
        double[] cells = sums.data;
        int count = 0;
        double sumOfSquares = 0;
        for (int sample = 0; sample < rowOfSample.length; sample++) {
            double value = values[from + sample];
            if (!Double.isNaN(value)) {
                cells[rowOfSample[sample] + gene] += value;
                sumOfSquares += value * value;
                count++;
            }
        }
        squares.set(gene, sumOfSquares);
        counts.set(gene, count);
        leastUnexplained.set(gene, FitSettings.NOISE_FLOOR * sumOfSquares);
    }

    int size() {
        return members.length;
    }

    /** 1 / R, given the squares that the regulators leave unexplained; out may be those. */
    void precisions(Row unexplained, Row out) {
        GeneKernels.ACTIVE.divide(size(), counts, unexplained, leastUnexplained, out);
    }
}
