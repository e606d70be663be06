package org.kmrank.io;

import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.io.design.Placement;

/** A design as a sample sheet that gives it back. What is not known is empty. */
public final class DesignTable {
    private DesignTable() {}

    public static Table of(List<Placement> design) {
        List<Placement> rows = Placement.forASheet(design);
        Table table = new Table(rows.size())
                .text("sample", row -> rows.get(row).column().name())
                .numberOrEmpty("time", row -> rows.get(row).time())
                .text("series", row -> rows.get(row).series())
                .text("subject", row -> rows.get(row).subject());
        int batches = rows.stream().mapToInt(row -> row.batches().size()).max().orElse(0);
        IntStream.range(0, Math.max(1, batches))
                .forEach(kind -> table.text(
                        kind == 0 ? "batch" : "batch_" + (kind + 1),
                        row -> rows.get(row).batches().stream()
                                .skip(kind)
                                .findFirst()
                                .orElse("")));
        if (rows.stream().anyMatch(row -> !row.library().isEmpty())) {
            table.text(
                    "library",
                    row -> rows.get(row).library().isEmpty()
                            ? rows.get(row).column().name()
                            : rows.get(row).library());
        }
        return table;
    }
}
