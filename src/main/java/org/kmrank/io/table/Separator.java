package org.kmrank.io.table;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import org.kmrank.data.InputException;

/** What divides the cells of a text table, the least likely to be part of a cell first. */
enum Separator {
    TAB('\t'),
    SEMICOLON(';'),
    COMMA(','),
    /** A run of spaces is one separator. */
    SPACE(' ');

    private static final int SAMPLE_ROWS = 40;

    final char symbol;

    Separator(char symbol) {
        this.symbol = symbol;
    }

    /** Of those that divide most lines: the tab, or else the one that lays bare the most numbers, or else the first. */
    static Separator of(byte[] start) {
        Separator best = TAB;
        long mostNumbers = -1;
        for (Separator separator : values()) {
            List<Row> rows = separator.sample(start);
            if (2 * rows.stream().filter(row -> row.filled() > 1).count() < Math.max(1, rows.size())) {
                continue;
            }
            if (separator == TAB) {
                return TAB;
            }
            // One number in a line may be a piece of a name, as in "plant 3 leaf".
            long numbers = rows.stream()
                    .mapToLong(NumberCells::countIn)
                    .filter(count -> count > 1)
                    .sum();
            if (numbers > 2 * mostNumbers) {
                best = separator;
                mostNumbers = numbers;
            }
        }
        return best;
    }

    private List<Row> sample(byte[] start) {
        List<Row> sample = new ArrayList<>();
        Rows rows = new TextRows(new ByteArrayInputStream(start), this, "", "");
        try {
            for (Row row = rows.next(); row != null && sample.size() < SAMPLE_ROWS; row = rows.next()) {
                if (!row.isComment()) {
                    sample.add(row);
                }
            }
        } catch (InputException _) {
            // The lines so far decide, and the real reading reports the fault if it is one.
        }
        return sample;
    }
}
