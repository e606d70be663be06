package org.kmrank.io.table;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.text.Words;

/** The rows of the first visible sheet of an xlsx workbook that holds a table. */
final class WorkbookRows implements Rows {
    private static final DateTimeFormatter AS_TYPED = DateTimeFormatter.ofPattern("d-MMM", Locale.ENGLISH);
    private static final int ROWS_OF_NOTES = 100;
    private static final int NAME_OFFSET = 30;

    private final String name;
    private final int sheetCount;
    private final Iterator<org.dhatim.fastexcel.reader.Row> rows;
    private final Row.Builder cells = new Row.Builder();
    private final Map<String, Boolean> isDateFormat = new HashMap<>();

    private WorkbookRows(Sheet sheet, int sheetCount, String file) throws IOException {
        this.name = sheetCount == 1 ? file : file + ", sheet " + Words.quote(sheet.getName());
        this.sheetCount = sheetCount;
        rows = sheet.openStream().iterator();
    }

    /** The workbook lives in memory alone, so there is nothing to close. */
    static Rows open(byte[] bytes, String name) {
        try {
            boolean hasStyles = verify(bytes, name);
            List<Sheet> sheets = new ReadableWorkbook(
                            new ByteArrayInputStream(bytes), new ReadingOptions(hasStyles, true))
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

    /** Checks sizes and checksums, which the workbook library does not, and tells whether cells have formats. */
    private static boolean verify(byte[] bytes, String name) throws IOException {
        boolean hasStyles = false;
        long total = 0;
        byte[] buffer = new byte[1 << 16];
        try (ZipFile zip = ZipFile.builder().setByteArray(bytes).get()) {
            for (ZipArchiveEntry part : Collections.list(zip.getEntries())) {
                hasStyles |= part.getName().endsWith("styles.xml");
                CRC32 checksum = new CRC32();
                try (InputStream in = new CheckedInputStream(zip.getInputStream(part), checksum)) {
                    for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                        total += length;
                        Limits.checkSize(name, total, bytes.length, Limits.WORKBOOK_BYTES);
                    }
                }
                // No checksum covers a part's name, but it is stored twice; a lost part would read as empty cells.
                byte[] listed = part.getRawName();
                int own = Math.toIntExact(part.getLocalHeaderOffset()) + NAME_OFFSET;
                if (checksum.getValue() != part.getCrc()
                        || !Arrays.equals(listed, 0, listed.length, bytes, own, own + listed.length)) {
                    throw new IOException("A part of the archive is damaged.");
                }
            }
        }
        return hasStyles;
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
                    char[] text = text(cell).toCharArray();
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

    private String text(@Nullable Cell cell) {
        if (cell == null) {
            return "";
        }
        if (cell.getType() == CellType.NUMBER && isDate(cell.getDataFormatString())) {
            return AS_TYPED.format(cell.asDate());
        }
        if (cell.getType() == CellType.FORMULA && cell.getValue() == null) {
            // Never computed, which is not the same as missing.
            return "=" + cell.getFormula();
        }
        return cell.getValue() instanceof BigDecimal
                ? cell.getRawValue()
                : Objects.toString(cell.getValue(), Objects.toString(cell.getRawValue(), ""));
    }

    /** A format shows a date if it has a day, month name or year outside its quoted, bracketed or escaped parts. */
    private boolean isDate(@Nullable String format) {
        return format != null
                && isDateFormat.computeIfAbsent(
                        format,
                        _ -> format.replaceAll("\"[^\"]*\"|\\[[^]]*]|\\\\.|(?i:standard)", "")
                                .matches("(?is).*(d|mmm|y).*"));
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
