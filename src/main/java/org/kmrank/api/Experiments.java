package org.kmrank.api;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Remark;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.Transform;
import org.kmrank.engine.Workers;
import org.kmrank.io.InputSettings;
import org.kmrank.io.design.ExperimentReader;
import org.kmrank.prepare.Preparation;

/** Reads a time course from a file, or builds one from arrays. */
public final class Experiments {
    private Experiments() {}

    /**
     * Reads a table of genes by samples whose headers hold the times, as the commands do with no option.
     *
     * @throws InputException if the file can't be read or used
     */
    public static Experiment read(Path file) {
        return read(InputSettings.of(file));
    }

    /**
     * Reads a table with a sample sheet, given times, a choice of columns or a given transform.
     *
     * @throws InputException if a file can't be read or used
     */
    public static Experiment read(InputSettings settings) {
        return ExperimentReader.read(settings);
    }

    /** The same on no more threads than these; the other forms may use every processor. */
    public static Experiment read(InputSettings settings, Workers workers) {
        return ExperimentReader.read(settings, workers);
    }

    /**
     * Builds one series, which gives the same results as a file with these numbers. The arguments are copied.
     *
     * @param genes distinct ids
     * @param times each sample's time, in any order; samples that share a time are replicates
     * @param values a row for each gene and a column for each sample, NaN where a cell is missing
     * @param transform what to do to the values first
     * @throws InputException if the shapes disagree, an id is repeated, a value is infinite or too little is usable
     */
    public static Experiment of(List<String> genes, double[] times, double[][] values, Transform transform) {
        check(genes, times.length, values);
        int[] order = IntStream.range(0, times.length)
                .boxed()
                .sorted(Comparator.<Integer>comparingDouble(sample -> times[sample] + 0.0)
                        .thenComparing((first, second) -> compareColumns(values, first, second)))
                .mapToInt(sample -> sample)
                .toArray();
        double[] cells = new double[Math.multiplyExact(values.length, order.length)];
        Arrays.setAll(cells, cell -> values[cell / order.length][order[cell % order.length]]);
        Sampling sampling = Sampling.of(
                Arrays.stream(order).mapToDouble(sample -> times[sample]).toArray());
        Preparation prepared =
                Preparation.inPlace("", new TimeCourse(genes, sampling, cells), transform, Workers.all());
        String applied = prepared.transform().name().toLowerCase(Locale.ROOT);
        return new Experiment(
                List.of(prepared.series()), List.of(Remark.info("Built from arrays; transform " + applied + ".")));
    }

    private static void check(List<String> genes, int samples, double[][] values) {
        if (genes.isEmpty() || genes.size() != values.length) {
            throw new InputException("There are " + genes.size() + " ids and " + values.length
                    + " rows of values; each gene needs one of each, and there must be a gene.");
        }
        Set<String> seen = HashSet.newHashSet(genes.size());
        for (int row = 0; row < values.length; row++) {
            String gene = genes.get(row);
            if (!seen.add(gene)) {
                throw new InputException("The id " + gene + " is repeated.");
            }
            if (values[row].length != samples) {
                throw new InputException(
                        "Gene " + gene + " has " + values[row].length + " values for " + samples + " samples.");
            }
            if (Arrays.stream(values[row]).anyMatch(Double::isInfinite)) {
                throw new InputException("Gene " + gene + " has an infinite value; mark a missing cell with NaN.");
            }
        }
    }

    /** Replicates are ordered by their values, as the reader orders them, so that no column's place matters. */
    private static int compareColumns(double[][] values, int first, int second) {
        int order = 0;
        for (int row = 0; row < values.length && order == 0; row++) {
            order = Double.compare(values[row][first], values[row][second]);
        }
        return order;
    }
}
