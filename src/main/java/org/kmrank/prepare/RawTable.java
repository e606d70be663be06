package org.kmrank.prepare;

import java.util.List;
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
    public record Column(Sample sample, List<String> series, String library) {}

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

    List<String> names(IntStream chosen) {
        return chosen.mapToObj(column -> columns.get(column).sample.name()).toList();
    }
}
