package org.kmrank.io;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.kmrank.bench.Shape;
import org.kmrank.bench.Throughput;

/** Throughputs as a table or as JSON, with the same names in both. */
public final class BenchTables {
    /** Its cells are text or doubles. */
    private record Column(String name, Function<Throughput, Object> cell) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("backend", row -> row.peak().isRated() ? "cuda" : "cpu"),
            number("threads", Throughput::threads),
            new Column("work", row -> row.work().name().toLowerCase(Locale.ROOT)),
            ofShape("genes", Shape::genes),
            ofShape("times", Shape::times),
            ofShape("dimension", Shape::dimension),
            ofShape("missing", Shape::missing),
            number("fits_per_s", Throughput::fitsPerSecond),
            number("iterations_per_s", Throughput::iterationsPerSecond),
            number("pairs_per_s", Throughput::pairsPerSecond),
            number("gflops", Throughput::gflops),
            number("gflops_low", Throughput::lowestGflops),
            number("gflops_high", Throughput::highestGflops),
            number("peak_gflops", row -> row.peak().gflops()),
            new Column("peak", row -> row.peak().isRated() ? "rated" : "measured"),
            number("share_of_peak", Throughput::shareOfPeak),
            number("batch", row -> (double) row.batch()),
            number("error", Throughput::error),
            new Column("device", Throughput::device));

    private BenchTables() {}

    public static Table table(List<Throughput> rows) {
        Table table = new Table(rows.size());
        for (Column column : COLUMNS) {
            List<Object> cells = rows.stream().map(column.cell).toList();
            if (cells.stream().allMatch(Double.class::isInstance)) {
                table.number(column.name, row -> (Double) cells.get(row));
            } else {
                table.text(column.name, row -> (String) cells.get(row));
            }
        }
        return table;
    }

    /** A row leaves out the figures that it does not have, and adds those of each round. */
    public static Content json(List<Throughput> rows, String version) {
        return new Json()
                .put("version", version)
                .put("rows", rows.stream().map(BenchTables::json).toList())
                .indented();
    }

    private static Json json(Throughput row) {
        Json json = new Json();
        for (Column column : COLUMNS) {
            switch (column.cell.apply(row)) {
                case Double value when value.isNaN() -> {}
                case Double value when value == Math.rint(value) -> json.put(column.name, value.longValue());
                case Object value -> json.put(column.name, value);
            }
        }
        return json.put("gflops_rounds", row.gflopsOfRounds());
    }

    private static Column number(String name, ToDoubleFunction<Throughput> cell) {
        return new Column(name, cell::applyAsDouble);
    }

    private static Column ofShape(String name, ToDoubleFunction<Shape> cell) {
        return number(name, row -> row.shape() == null ? Double.NaN : cell.applyAsDouble(row.shape()));
    }
}
