package org.kmrank.connect;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Operations on a gene's row of values. */
final class Rows {
    private Rows() {}

    /** The samples whose cell is not missing. */
    static int[] observed(double[] row) {
        return IntStream.range(0, row.length).filter(s -> !Double.isNaN(row[s])).toArray();
    }

    static BitSet missing(double[] row) {
        BitSet missing = new BitSet();
        for (int s = 0; s < row.length; s++) {
            if (Double.isNaN(row[s])) {
                missing.set(s);
            }
        }
        return missing;
    }

    static double[] gather(double[] row, int[] samples) {
        double[] gathered = new double[samples.length];
        for (int i = 0; i < samples.length; i++) {
            gathered[i] = row[samples[i]];
        }
        return gathered;
    }

    /** Undoes {@link #gather}, into the row that starts at an offset. */
    static void scatter(double[] gathered, int[] samples, double[] rows, int offset) {
        for (int i = 0; i < samples.length; i++) {
            rows[offset + samples[i]] = gathered[i];
        }
    }

    /** Rows of one length, one after the other. */
    static double[] join(List<double[]> rows) {
        int width = rows.getFirst().length;
        double[] joined = new double[rows.size() * width];
        for (int row = 0; row < rows.size(); row++) {
            System.arraycopy(rows.get(row), 0, joined, row * width, width);
        }
        return joined;
    }
}
