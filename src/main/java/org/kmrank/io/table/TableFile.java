package org.kmrank.io.table;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.kmrank.data.InputException;
import org.kmrank.text.TextCells;
import org.kmrank.text.Words;

/** Opens a table by what its bytes are, whatever its name says. */
public final class TableFile {
    private static final byte[] GZIP = {0x1f, (byte) 0x8b};
    private static final byte[] ZIP = {'P', 'K', 3, 4};
    private static final byte[] OLD_EXCEL = {(byte) 0xd0, (byte) 0xcf, 0x11, (byte) 0xe0};
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int SAMPLE_BYTES = 1 << 18;

    private TableFile() {}

    /** Hands the rows of a file, or of standard input for {@code -}, to a reader. */
    public static <T> T read(Path file, Function<Rows, T> reader) {
        boolean isStandardInput = file.toString().equals("-");
        String name = isStandardInput ? "standard input" : TextCells.oneLine(file.toString());
        try (InputStream in = isStandardInput ? CloseShieldInputStream.wrap(System.in) : open(file, name)) {
            return Fingerprints.reading(file, in, bytes -> unpack(bytes, name, reader));
        } catch (IOException problem) {
            throw unreadable(name, problem);
        } catch (OutOfMemoryError _) {
            throw Limits.outOfMemory(name, "use fewer rows or columns");
        }
    }

    private static <T> T unpack(InputStream in, String name, Function<Rows, T> reader) throws IOException {
        Counted stored = new Counted(in);
        InputStream bytes = new BufferedInputStream(stored, BUFFER_BYTES);
        if (!startsWith(bytes, GZIP)) {
            return reader.apply(rows(bounded(bytes, stored, name), name, ""));
        }
        try (InputStream inflated = new GZIPInputStream(bytes, BUFFER_BYTES)) {
            return reader.apply(rows(bounded(inflated, stored, name), name, "gzipped "));
        }
    }

    /** Whether a regular file is gzip or a workbook, and so holds more than its size says. */
    public static boolean isPacked(Path file) {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            return startsWith(in, GZIP) || startsWith(in, ZIP);
        } catch (IOException _) {
            return false;
        }
    }

    public static InputException unreadable(String name, IOException problem) {
        return new InputException("Cannot read " + name + ": " + Words.cause(problem) + ".", problem);
    }

    private static InputStream open(Path file, String name) throws IOException {
        if (Files.isDirectory(file)) {
            throw new InputException("Cannot read " + name + ": it is a folder.");
        }
        long size = Files.size(file);
        Limits.checkSize(name, size, size, Limits.TEXT_BYTES);
        return Files.newInputStream(file);
    }

    private static Rows rows(InputStream bytes, String name, String packing) throws IOException {
        if (startsWith(bytes, OLD_EXCEL)) {
            throw new InputException(name + " is an .xls or password-protected workbook; save it as .xlsx or as text.");
        }
        if (startsWith(bytes, ZIP)) {
            return WorkbookRows.open(bytes.readAllBytes(), name);
        }
        return new TextRows(bytes, Separator.of(peek(bytes, SAMPLE_BYTES)), name, packing);
    }

    private static InputStream bounded(InputStream bytes, Counted stored, String name) {
        return new BufferedInputStream(
                new Counted(bytes) {
                    @Override
                    protected void afterRead(int length) {
                        super.afterRead(length);
                        Limits.checkSize(name, count, stored.count, Limits.TEXT_BYTES);
                    }
                },
                BUFFER_BYTES);
    }

    private static boolean startsWith(InputStream bytes, byte[] signature) throws IOException {
        return Arrays.equals(peek(bytes, signature.length), signature);
    }

    private static byte[] peek(InputStream bytes, int length) throws IOException {
        bytes.mark(length + 1);
        byte[] start = bytes.readNBytes(length);
        bytes.reset();
        return start;
    }

    private static class Counted extends ProxyInputStream {
        long count;

        Counted(InputStream in) {
            super(in);
        }

        @Override
        protected void afterRead(int length) {
            count += Math.max(0, length);
        }
    }
}
