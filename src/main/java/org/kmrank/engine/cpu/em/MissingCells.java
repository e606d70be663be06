package org.kmrank.engine.cpu.em;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.MissingMasks;

/**
 * Where the incomplete genes of a partition lack cells. They are numbered in the order of their blocks.
 *
 * @param masks for each block
 * @param genesAt for each time, the gene of each of its missing cells
 */
record MissingCells(int geneCount, List<MissingMasks> masks, int[][] genesAt) {
    /** Takes the times of each gene's missing cells. */
    static MissingCells of(int[][] timesOfGenes, int T) {
        int n = timesOfGenes.length;
        List<MissingMasks> masks = new ArrayList<>();
        for (int from = 0; from < n; from += GeneColumns.WIDTH) {
            masks.add(MissingMasks.of(
                    Arrays.copyOfRange(timesOfGenes, from, Math.min(n, from + GeneColumns.WIDTH)), T));
        }
        int[] counts = new int[T];
        for (int[] times : timesOfGenes) {
            for (int t : times) {
                counts[t]++;
            }
        }
        int[][] genesAt = new int[T][];
        Arrays.setAll(genesAt, t -> new int[counts[t]]);
        for (int gene = n - 1; gene >= 0; gene--) {
            for (int t : timesOfGenes[gene]) {
                genesAt[t][--counts[t]] = gene;
            }
        }
        return new MissingCells(n, masks, genesAt);
    }

    boolean isComplete(int t) {
        return genesAt[t].length == 0;
    }
}
