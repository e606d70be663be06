package org.kmrank.engine.cpu.pairs;

import java.util.Arrays;
import java.util.BitSet;
import org.kmrank.engine.PairScan;

/**
 * The source of some pairs, with 0 in the samples that it or all its targets lack.
 *
 * @param row its place in the batch
 * @param missing those samples
 * @param squares the sum of xx
 */
record SourceGene(int row, double[] x, double[] xx, int[] missing, double squares) {
    static SourceGene of(double[] sources, int row, int width, BitSet lacking) {
        double[] x = Arrays.copyOfRange(sources, row * width, (row + 1) * width);
        double[] xx = new double[width];
        int[] missing = new int[width];
        int missingCount = 0;
        double squares = 0;
        for (int s = 0; s < width; s++) {
            if (Double.isNaN(x[s]) || lacking.get(s)) {
                x[s] = 0;
                missing[missingCount++] = s;
            }
            xx[s] = x[s] * x[s];
            squares += xx[s];
        }
        return new SourceGene(row, x, xx, Arrays.copyOf(missing, missingCount), squares);
    }

    int cells() {
        return x.length - missing.length;
    }

    boolean canBeFitted() {
        return cells() >= PairScan.MIN_SHARED && squares > 0;
    }
}
