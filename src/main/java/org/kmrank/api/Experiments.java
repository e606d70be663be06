package org.kmrank.api;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.kmrank.data.Experiment;
import org.kmrank.data.InputException;
import org.kmrank.data.Sample;
import org.kmrank.data.Transform;
import org.kmrank.engine.Workers;
import org.kmrank.io.InputSettings;
import org.kmrank.io.design.ExperimentReader;
import org.kmrank.prepare.Preparation;
import org.kmrank.prepare.RawTable;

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
        List<RawTable.Column> columns = IntStream.range(0, times.length)
                .mapToObj(i -> new RawTable.Column(
                        new Sample("sample_" + (i + 1), times[i], "", "", List.of()), List.of(""), ""))
                .toList();
        double[] cells = Arrays.stream(values).flatMapToDouble(Arrays::stream).toArray();
        return Preparation.of(new RawTable(genes, columns, cells), transform, Workers.all());
    }

    private static void check(List<String> genes, int samples, double[][] values) {
        if (genes.isEmpty() || samples == 0 || genes.size() != values.length) {
            throw new InputException("There are " + genes.size() + " ids and " + values.length
                    + " rows of values; each gene needs one of each, and there must be a gene and a sample.");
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
}
