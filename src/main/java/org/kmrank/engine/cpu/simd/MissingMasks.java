package org.kmrank.engine.cpu.simd;

import static org.kmrank.engine.cpu.simd.MatrixKernels.LANES;

import java.util.Arrays;

/**
 * The missing cells of a block as a sparse matrix of times by vectors of genes. A vector has one term for each time at
 * which any of its genes lacks a cell. Its first term stands for all samples: it has the time T, and counts of 1.
 *
 * @param firstTerms for each vector, where its terms begin, and then their number
 * @param times for each term
 * @param counts for each term and lane, the missing cells
 */
public record MissingMasks(int[] firstTerms, int[] times, double[] counts) {
    /** Takes the times of each gene's missing cells. */
    public static MissingMasks of(int[][] timesOfGenes, int T) {
        int vectors = Math.ceilDiv(timesOfGenes.length, LANES);
        int cells = 0;
        for (int[] ofGene : timesOfGenes) {
            cells += ofGene.length;
        }
        int[] firstTerms = new int[vectors + 1];
        int[] times = new int[vectors + Math.min(cells, vectors * T)];
        double[] counts = new double[GeneColumns.ORIGIN + times.length * LANES];
        int[] latestTermAt = new int[T];
        int terms = 0;
        for (int vector = 0; vector < vectors; vector++) {
            times[terms] = T;
            Arrays.fill(counts, index(terms), index(++terms), 1);
            for (int gene = vector * LANES; gene < Math.min(timesOfGenes.length, (vector + 1) * LANES); gene++) {
                for (int t : timesOfGenes[gene]) {
                    if (latestTermAt[t] <= firstTerms[vector]) {
                        latestTermAt[t] = terms;
                        times[terms++] = t;
                    }
                    counts[index(latestTermAt[t]) + gene % LANES]++;
                }
            }
            firstTerms[vector + 1] = terms;
        }
        return new MissingMasks(firstTerms, times, counts);
    }

    /** Where a term's counts begin. */
    static int index(int term) {
        return GeneColumns.ORIGIN + term * LANES;
    }

    int vectors() {
        return firstTerms.length - 1;
    }
}
