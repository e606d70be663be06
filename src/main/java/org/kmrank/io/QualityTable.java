package org.kmrank.io;

import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.quality.Component;
import org.kmrank.quality.Quality;
import org.kmrank.quality.SampleCheck;

/** {@code quality.tsv}: a row for each sample of each series. */
public final class QualityTable {
    private QualityTable() {}

    public static Table of(Quality quality) {
        List<SampleCheck> rows = quality.samples();
        Table table = new Table(rows.size())
                .textOrNa("sample", row -> rows.get(row).sample().name())
                .textOrNa("series", row -> rows.get(row).sample().series())
                .number("time", row -> rows.get(row).sample().time())
                .number("weight", row -> rows.get(row).weight())
                .text("flag", row -> rows.get(row).flag())
                .number("depth", row -> rows.get(row).depth())
                .number("correlation", row -> rows.get(row).correlation());
        List<Component> components = quality.components();
        IntStream.range(0, Quality.COMPONENTS)
                .forEach(k -> table.number(
                        "pc" + (k + 1),
                        row -> k < components.size() ? components.get(k).scores()[row] : Double.NaN));
        return table;
    }
}
