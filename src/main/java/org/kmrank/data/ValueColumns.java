package org.kmrank.data;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** A row for each gene, seen column by column. */
public record ValueColumns(double[] values, int width) {
    public int rowCount() {
        return values.length / width;
    }

    public double get(int row, int column) {
        return values[row * width + column];
    }

    /** The columns by time, and those of one time by their values, so that no name or place of a column matters. */
    public int[] inTimeOrder(List<Sample> samples) {
        return IntStream.range(0, width)
                .boxed()
                .sorted(Comparator.<Integer>comparingDouble(
                                column -> samples.get(column).time())
                        .thenComparing(this::compare))
                .mapToInt(column -> column)
                .toArray();
    }

    /** Orders two columns by the first row in which they differ. */
    public int compare(int first, int second) {
        int order = 0;
        for (int row = 0, rows = rowCount(); row < rows && order == 0; row++) {
            order = Double.compare(get(row, first), get(row, second));
        }
        return order;
    }

    /** A copy of some columns. */
    public ValueColumns select(int[] columns) {
        double[] selected = new double[rowCount() * columns.length];
        for (int row = 0, rows = rowCount(); row < rows; row++) {
            pick(row, columns, selected, row * columns.length);
        }
        return new ValueColumns(selected, columns.length);
    }

    /** Puts the columns in another order where they lie, which spares a copy of the table. */
    public void rearrange(int[] order) {
        double[] rearranged = new double[width];
        for (int row = 0, rows = rowCount(); row < rows; row++) {
            pick(row, order, rearranged, 0);
            System.arraycopy(rearranged, 0, values, row * width, width);
        }
    }

    private void pick(int row, int[] columns, double[] into, int start) {
        for (int i = 0; i < columns.length; i++) {
            into[start + i] = get(row, columns[i]);
        }
    }
}
