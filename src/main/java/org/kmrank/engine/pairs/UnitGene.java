package org.kmrank.engine.pairs;

import java.util.Arrays;
import java.util.BitSet;
import org.kmrank.engine.PairScan;

/**
 * A gene scaled to a sum of squares of 1, which puts any gene in the range of a float. A target's scale changes no
 * statistic, and a source's only scales the drift.
 *
 * @param values 0 where a cell is missing, and all 0 if the gene is
 * @param squares the sum of squares before
 */
public record UnitGene(double[] values, BitSet missing, double squares) {
    /** A row of a table, without the samples that its partners lack. */
    public static UnitGene of(double[] rows, int row, int width, BitSet lacking) {
        double[] values = Arrays.copyOfRange(rows, row * width, (row + 1) * width);
        BitSet missing = new BitSet(width);
        int largest = Double.MIN_EXPONENT;
        for (int s = 0; s < width; s++) {
            if (Double.isNaN(values[s]) || lacking.get(s)) {
                values[s] = 0;
                missing.set(s);
            }
            largest = Math.max(largest, Math.getExponent(values[s]));
        }
        // The squares of very large or small values would leave the range of a double.
        double scale = Math.scalb(1.0, -largest);
        double sum = 0;
        for (int s = 0; s < width; s++) {
            values[s] *= scale;
            sum += values[s] * values[s];
        }
        double factor = sum > 0 ? 1 / Math.sqrt(sum) : 0;
        for (int s = 0; s < width; s++) {
            values[s] *= factor;
        }
        return new UnitGene(values, missing, sum / scale / scale);
    }

    public int cells() {
        return values.length - missing.cardinality();
    }

    public boolean canBeSource() {
        return cells() >= PairScan.MIN_SHARED && squares > 0;
    }
}
