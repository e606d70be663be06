package org.kmrank.io;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.ObjIntConsumer;
import org.kmrank.data.GeneNames;
import org.kmrank.data.Tasks;
import org.kmrank.text.TextCells;

/** A tab-separated result that R, pandas and spreadsheets take as it is. Each column is a function of the row. */
public final class Table implements Content {
    private static final int CELLS_OF_A_BLOCK = 1 << 12;
    private static final int BLOCKS_AT_ONCE = 128;

    private final int rowCount;
    private final List<String> names = new ArrayList<>();
    private final List<ObjIntConsumer<StringBuilder>> columns = new ArrayList<>();
    private final Map<String, IntFunction<String>> texts = new HashMap<>();

    public Table(int rowCount) {
        this.rowCount = rowCount;
    }

    public Table text(String name, IntFunction<String> cell) {
        texts.putIfAbsent(name, cell);
        return add(name, (line, row) -> line.append(TextCells.protect(cell.apply(row))));
    }

    /** The same, with NA for an empty text. */
    public Table textOrNa(String name, IntFunction<String> cell) {
        return text(name, row -> cell.apply(row).isEmpty() ? "NA" : cell.apply(row));
    }

    /** Numbers with the fewest digits that give them back exactly; NaN is written as NA. */
    public Table number(String name, IntToDoubleFunction cell) {
        return add(name, (line, row) -> append(line, cell.applyAsDouble(row)));
    }

    /** The same with an empty cell for NaN, in a table that is to be filled in. */
    Table numberOrEmpty(String name, IntToDoubleFunction cell) {
        return add(name, (line, row) -> {
            if (!Double.isNaN(cell.applyAsDouble(row))) {
                append(line, cell.applyAsDouble(row));
            }
        });
    }

    public Table integer(String name, IntToLongFunction cell) {
        return add(name, (line, row) -> line.append(cell.applyAsLong(row)));
    }

    /**
     * Adds the symbols and descriptions of the genes in the columns {@code gene}, {@code source} and {@code target},
     * under their labels in the input, and as {@code source_symbol} and so on.
     */
    public Table withNames(GeneNames beside) {
        for (String idColumn : List.of("gene", "source", "target")) {
            IntFunction<String> id = texts.get(idColumn);
            for (int i = 0; id != null && i < beside.labels().size(); i++) {
                int column = i;
                String label = (idColumn.equals("gene") ? "" : idColumn + "_")
                        + beside.labels().get(i);
                while (names.stream().anyMatch(TextCells.protect(label)::equalsIgnoreCase)) {
                    label = "input_" + label;
                }
                add(label, (line, row) -> {
                    String name = beside.get(id.apply(row), column);
                    line.append(name.isEmpty() ? "NA" : TextCells.protect(name));
                });
            }
        }
        return this;
    }

    /** The rows alone, for formats that have no header line. */
    public Content withoutHeader() {
        return out -> writeRows(Tasks.IN_TURN, out);
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        on(Tasks.IN_TURN).writeTo(out);
    }

    @Override
    public Content on(Tasks tasks) {
        return out -> {
            out.write((String.join("\t", names) + "\n").getBytes(StandardCharsets.UTF_8));
            writeRows(tasks, out);
        };
    }

    private Table add(String name, ObjIntConsumer<StringBuilder> column) {
        // A negative time is a number to a spreadsheet too.
        names.add(name.matches("-[0-9.]+") ? name : TextCells.protect(name));
        columns.add(column);
        return this;
    }

    private void writeRows(Tasks tasks, OutputStream out) throws IOException {
        int height = Math.ceilDiv(CELLS_OF_A_BLOCK, columns.size());
        for (int row = 0; row < rowCount; row += height * BLOCKS_AT_ONCE) {
            int first = row;
            byte[][] blocks = new byte[Math.min(BLOCKS_AT_ONCE, Math.ceilDiv(rowCount - first, height))][];
            tasks.run(blocks.length, block -> blocks[block] = lines(first + block * height, height));
            for (byte[] block : blocks) {
                out.write(block);
            }
        }
    }

    private byte[] lines(int first, int most) {
        StringBuilder text = new StringBuilder(16 * CELLS_OF_A_BLOCK);
        for (int row = first; row < Math.min(rowCount, first + most); row++) {
            appendLine(text, row);
        }
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    private void appendLine(StringBuilder text, int row) {
        for (int column = 0; column < columns.size(); column++) {
            columns.get(column).accept(text, row);
            text.append(column + 1 < columns.size() ? '\t' : '\n');
        }
    }

    private static void append(StringBuilder line, double value) {
        if (Double.isNaN(value)) {
            line.append("NA");
        } else if (Double.isInfinite(value)) {
            line.append(value > 0 ? "Inf" : "-Inf");
        } else if (value == (int) value) {
            line.append((int) value);
        } else {
            line.append(value);
        }
    }
}
