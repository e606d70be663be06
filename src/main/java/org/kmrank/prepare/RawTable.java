package org.kmrank.prepare;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.data.ValueColumns;

/** The numbers of all series side by side, in time order. Preparation writes to them, so no one else may hold them. */
public final class RawTable {
    /**
     * What is known of a column.
     *
     * @param sample with no series
     * @param series the names of those that it belongs to: one, or several for a shared baseline
     * @param library not empty, and the same, for the columns that a sheet says are of one biological sample
     */
    public record Column(Sample sample, List<String> series, String library) {
        /** The same for replicates. */
        List<?> group() {
            return List.of(sample.time(), series);
        }
    }

    private final List<Column> columns;
    private final TimeCourse course;

    /** Takes the columns in any order, and a row of values for each gene. */
    public RawTable(List<String> genes, List<Column> columns, double[] values) {
        ValueColumns table = new ValueColumns(values, columns.size());
        int[] order = table.inTimeOrder(samples(columns));
        table.rearrange(order);
        this.columns = IntStream.of(order).mapToObj(columns::get).toList();
        course = new TimeCourse(genes, Sampling.of(samples(this.columns)), values);
    }

    private static List<Sample> samples(List<Column> columns) {
        return columns.stream().map(Column::sample).toList();
    }

    List<Column> columns() {
        return columns;
    }

    TimeCourse course() {
        return course;
    }

    List<String> seriesNames() {
        return columns.stream()
                .flatMap(column -> column.series.stream())
                .distinct()
                .sorted()
                .toList();
    }

    int[] columnsOf(String series) {
        return IntStream.range(0, columns.size())
                .filter(column -> columns.get(column).series.contains(series))
                .toArray();
    }

    /** One series as a table of its own. */
    RawTable only(String series) {
        int[] own = columnsOf(series);
        return new RawTable(
                course.genes(),
                IntStream.of(own)
                        .mapToObj(columns::get)
                        .map(column -> new Column(column.sample, List.of(series), column.library))
                        .toList(),
                course.columns().select(own).values());
    }

    /** One series, whose samples bear its name. */
    TimeCourse courseOf(String series) {
        int[] own = columnsOf(series);
        Sampling sampling = Sampling.of(IntStream.of(own)
                .mapToObj(column -> columns.get(column).sample.withSeries(series))
                .toList());
        double[] values = own.length == columns.size()
                ? course.values()
                : course.columns().select(own).values();
        return new TimeCourse(course.genes(), sampling, values);
    }

    /** The columns that pairs link, directly or not, with each other column as a set of its own. */
    List<int[]> linked(List<TechnicalReplicates.Pair> pairs) {
        int[] sets = IntStream.range(0, columns.size()).toArray();
        for (TechnicalReplicates.Pair pair : pairs) {
            int kept = sets[pair.first()];
            int dropped = sets[pair.second()];
            if (kept != dropped) {
                Arrays.setAll(sets, column -> sets[column] == dropped ? kept : sets[column]);
            }
        }
        return IntStream.of(sets)
                .distinct()
                .mapToObj(set -> IntStream.range(0, sets.length)
                        .filter(column -> sets[column] == set)
                        .toArray())
                .toList();
    }

    /** A column for each set: the mean of its values or their sum, in which a missing cell is like those seen. */
    RawTable merged(List<int[]> sets, boolean isSummed) {
        double[] weights = new double[columns.size()];
        Arrays.setAll(weights, column -> isSummed ? total(column) : 1);
        double[] values = new double[course.geneCount() * sets.size()];
        for (int cell = 0; cell < values.length; cell++) {
            double sum = 0;
            double seen = 0;
            double all = 0;
            boolean isSeen = false;
            for (int column : sets.get(cell % sets.size())) {
                double value = course.value(cell / sets.size(), column);
                all += weights[column];
                if (!Double.isNaN(value)) {
                    sum += value;
                    seen += weights[column];
                    isSeen = true;
                }
            }
            values[cell] =
                    !isSeen ? Double.NaN : !isSummed ? sum / seen : seen == all ? sum : Math.rint(sum * all / seen);
        }
        return new RawTable(course.genes(), sets.stream().map(this::merged).toList(), values);
    }

    private double total(int column) {
        return IntStream.range(0, course.geneCount())
                .mapToDouble(gene -> course.value(gene, column))
                .filter(count -> count > 0)
                .sum();
    }

    private Column merged(int[] set) {
        Column first = columns.get(set[0]);
        List<String> batches = IntStream.range(0, first.sample.batches().size())
                .mapToObj(kind -> joined(set, sample -> sample.batches().get(kind)))
                .toList();
        Sample sample =
                new Sample(joined(set, Sample::name), first.sample.time(), "", joined(set, Sample::subject), batches);
        return new Column(sample, first.series, first.library);
    }

    String joined(int[] set, Function<Sample, String> label) {
        return IntStream.of(set)
                .mapToObj(column -> label.apply(columns.get(column).sample))
                .distinct()
                .sorted()
                .collect(Collectors.joining("+"));
    }

    List<String> names(IntStream chosen) {
        return chosen.mapToObj(column -> columns.get(column).sample.name()).toList();
    }
}
