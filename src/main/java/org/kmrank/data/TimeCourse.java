package org.kmrank.data;

import java.util.Arrays;
import java.util.List;

/**
 * One series: the expression of genes in samples.
 *
 * @param values one row a gene and one column a sample, NaN where a cell is missing; shared, so never written to
 */
public record TimeCourse(List<String> genes, Sampling sampling, double[] values) {
    public TimeCourse {
        genes = List.copyOf(genes);
        if (values.length != (long) genes.size() * sampling.sampleCount()) {
            throw new IllegalArgumentException("Expected one value for each gene and sample.");
        }
    }

    public int geneCount() {
        return genes.size();
    }

    public int sampleCount() {
        return sampling.sampleCount();
    }

    public int timeCount() {
        return sampling.timeCount();
    }

    public double value(int gene, int sample) {
        return values[gene * sampleCount() + sample];
    }

    /** A copy of one gene's values. */
    public double[] row(int gene) {
        return Arrays.copyOfRange(values, gene * sampleCount(), (gene + 1) * sampleCount());
    }

    public ValueColumns columns() {
        return new ValueColumns(values, sampleCount());
    }

    /** The given genes, in the given order. */
    public TimeCourse select(int[] rows) {
        int width = sampleCount();
        double[] selected = new double[rows.length * width];
        String[] ids = new String[rows.length];
        for (int i = 0; i < rows.length; i++) {
            System.arraycopy(values, rows[i] * width, selected, i * width, width);
            ids[i] = genes.get(rows[i]);
        }
        return new TimeCourse(List.of(ids), sampling, selected);
    }

    /** The same genes and samples with other values. */
    public TimeCourse withValues(double[] others) {
        return new TimeCourse(genes, sampling, others);
    }
}
