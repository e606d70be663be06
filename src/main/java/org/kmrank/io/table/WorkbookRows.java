package org.kmrank.io.table;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.text.Words;

/** The rows of the first visible sheet of an xlsx workbook that holds a table. */
final class WorkbookRows implements Rows {
    private static final int ROWS_OF_NOTES = 100;

    private final String name;
    private final int sheetCount;
    private final Iterator<org.dhatim.fastexcel.reader.Row> rows;
    private final Row.Builder cells = new Row.Builder();
    private final WorkbookCells texts = new WorkbookCells();

    private WorkbookRows(Sheet sheet, int sheetCount, String file) throws IOException {
        this.name = sheetCount == 1 ? file : file + ", sheet " + Words.quote(sheet.getName());
        this.sheetCount = sheetCount;
        rows = sheet.openStream().iterator();
    }

    /** The workbook lives in memory alone, so there is nothing to close. */
    static Rows open(byte[] bytes, String name) {
        try {
            WorkbookArchive archive = WorkbookArchive.of(bytes, name);
            List<Sheet> sheets = new ReadableWorkbook(
                            new ByteArrayInputStream(archive.bytes()), new ReadingOptions(archive.hasStyles(), true))
                    .getSheets()
                    .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
                    .toList();
            for (Sheet sheet : sheets) {
                if (new WorkbookRows(sheet, sheets.size(), name).holdsTable()) {
                    return new WorkbookRows(sheet, sheets.size(), name);
                }
            }
            return new WorkbookRows(sheets.getFirst(), sheets.size(), name);
        } catch (IOException | RuntimeException problem) {
            throw damaged(name, problem);
        }
    }

    private static InputException damaged(String name, Exception problem) {
        return problem instanceof InputException refusal
                ? refusal
                : new InputException(
                        name + " is a damaged workbook, or a zip file that is no xlsx workbook; save it again as "
                                + ".xlsx or as text.",
                        problem);
    }

    private boolean holdsTable() {
        int wideRows = 0;
        for (Row row = next(); row != null && row.line() <= ROWS_OF_NOTES && wideRows < 2; row = next()) {
            wideRows += row.filled() > 1 ? 1 : 0;
        }
        return wideRows == 2;
    }

    @Override
    public @Nullable Row next() {
        try {
            while (rows.hasNext()) {
                org.dhatim.fastexcel.reader.Row source = rows.next();
                if (source.getCellCount() > Limits.COLUMNS) {
                    throw problem(source.getRowNum(), "the row passes the limit of " + Limits.COLUMNS + " columns");
                }
                for (Cell cell : source) {
                    char[] text = texts.text(cell).toCharArray();
                    cells.add(text, 0, text.length);
                }
                Row row = cells.take(source.getRowNum());
                if (row.extent() > 0) {
                    return row;
                }
            }
            return null;
        } catch (RuntimeException problem) {
            throw damaged(name, problem);
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String form() {
        return sheetCount == 1 ? "xlsx workbook" : "xlsx workbook, one of " + sheetCount + " sheets read";
    }

    @Override
    public boolean isWorkbook() {
        return true;
    }
}
