package org.kmrank.io.table;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;

/** The rows of delimited text, in UTF-8 or in the encoding that its byte order mark names. */
final class TextRows implements Rows {
    private static final int FEWEST_SWALLOWED_SEPARATORS = 3;

    private final Separator separator;
    private final String name;
    private final String packing;
    private final Iterator<Row> rows;
    private long line;
    private int lastSize;

    TextRows(InputStream bytes, Separator separator, String name, String packing) {
        this.separator = separator;
        this.name = name;
        this.packing = packing;
        rows = CsvReader.builder()
                .fieldSeparator(separator.symbol)
                .detectBomHeader(true)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .allowExtraCharsAfterClosingQuote(true)
                .maxBufferSize(Limits.LINE_LENGTH)
                .build(new Cells(), bytes)
                .iterator();
    }

    @Override
    public @Nullable Row next() {
        try {
            while (rows.hasNext()) {
                Row row = rows.next();
                // Excel takes a first line such as sep=; for a hint.
                boolean isHint =
                        row.line() == 1 && row.filled() == 1 && row.text(0).matches("sep=.?");
                if (row.extent() > 0 && !isHint) {
                    lastSize = row.size();
                    return row;
                }
            }
            return null;
        } catch (UncheckedIOException problem) {
            throw TableFile.unreadable(name, Objects.requireNonNull(problem.getCause()));
        } catch (CsvParseException wrapper) {
            throw switch (wrapper.getCause()) {
                case InputException refusal -> refusal;
                case OutOfMemoryError error -> throw error;
                // With these settings, the parser itself objects only to a full buffer.
                case CsvParseException _ -> tooLong();
                case null, default -> problem(line, "the line cannot be split into cells; check its quotes");
            };
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String form() {
        return packing + separator.name().toLowerCase(Locale.ROOT) + "-separated text";
    }

    @Override
    public boolean hasSemicolons() {
        return separator == Separator.SEMICOLON;
    }

    private InputException tooLong() {
        return problem(
                line, "the line passes the limit of " + Limits.LINE_LENGTH + " characters, or a quote is left open");
    }

    private final class Cells extends CsvCallbackHandler<Row> {
        private final Row.Builder row = new Row.Builder();
        private int length;

        @Override
        protected void beginRecord(long startingLine) {
            line = startingLine;
            length = 0;
            if (line > Limits.LINES + 1) {
                throw problem("the file passes the limit of " + Limits.LINES + " lines");
            }
        }

        @Override
        protected void addField(char[] text, int offset, int count, boolean isQuoted) {
            length += count + 1;
            if (length > Limits.LINE_LENGTH) {
                throw tooLong();
            }
            if (isQuoted) {
                checkClosed(text, offset, count);
            } else if (count == 0 && separator == Separator.SPACE) {
                return;
            }
            if (row.size() == Limits.COLUMNS) {
                throw problem(line, "the line passes the limit of " + Limits.COLUMNS + " columns");
            }
            row.add(text, offset, count);
        }

        /** A stray quote would make one cell of all the genes down to the next quote. */
        private void checkClosed(char[] text, int offset, int count) {
            boolean spansLines = false;
            int separators = 0;
            for (int i = offset; i < offset + count; i++) {
                spansLines |= text[i] == '\n' || text[i] == '\r';
                separators += text[i] == separator.symbol ? 1 : 0;
            }
            if (spansLines && separators >= Math.max(FEWEST_SWALLOWED_SEPARATORS, lastSize - 2)) {
                throw problem(line, "the quote that opens column " + (row.size() + 1) + " is not closed on this line");
            }
        }

        @Override
        protected Row buildRecord() {
            return row.take(line);
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return row.size();
        }

        @Override
        protected void setComment(char[] text, int offset, int count) {}

        @Override
        protected void setEmpty() {}
    }
}
