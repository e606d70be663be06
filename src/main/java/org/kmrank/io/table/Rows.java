package org.kmrank.io.table;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.text.TextCells;
import org.kmrank.text.Words;

/** The rows of a table that are not blank, whatever kind of file holds them. */
public interface Rows {
    /** Null after the last. */
    @Nullable
    Row next();

    default void forEachRemaining(Consumer<Row> action) {
        for (Row row = next(); row != null; row = next()) {
            action.accept(row);
        }
    }

    /** The file, as messages name it. */
    String name();

    /** The kind of file, in a few words. */
    String form();

    /** A workbook stores numbers without formatting, and ends a row at its last filled cell. */
    default boolean isWorkbook() {
        return false;
    }

    /** Whether semicolons divide the cells, as they do where the comma is the decimal mark. */
    default boolean hasSemicolons() {
        return false;
    }

    default InputException problem(String cause) {
        return new InputException(name() + ": " + cause + ".");
    }

    default InputException problem(long line, String cause) {
        return new InputException(name() + ", line " + line + ": " + cause + ".");
    }

    default InputException problem(Row row, int cell, String cause) {
        return new InputException(name() + ", line " + row.line() + ", column " + (cell + 1) + ": " + cause + ".");
    }

    /** A cell that is used as a name, and so must have been decoded whole. */
    default String name(Row row, int cell) {
        String text = row.text(cell);
        if (text.indexOf(0xFFFD) >= 0) {
            throw problem(row, cell, Words.quote(text) + " is not UTF-8 text; save the file with the encoding UTF-8");
        }
        return TextCells.oneLine(text);
    }
}
