package org.kmrank.io.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * The bytes of an xlsx file, checked and in the dialect that the workbook library reads.
 *
 * @param hasStyles whether cells have formats
 */
record WorkbookArchive(byte[] bytes, boolean hasStyles) {
    private static final int NAME_OFFSET = 30;
    private static final String STRICT = "http://purl.oclc.org/ooxml/officeDocument/relationships";
    private static final String USUAL = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final String DATE_TYPE = " t=\"d\"";
    private static final Pattern DATE_CELL = Pattern.compile("(<(\\w+:)?c\\b[^<>]{0,200})" + DATE_TYPE);

    /** Checks sizes and checksums, which the library does not. */
    static WorkbookArchive of(byte[] bytes, String name) throws IOException {
        boolean hasStyles = false;
        boolean isOtherDialect = false;
        long total = 0;
        byte[] buffer = new byte[1 << 16];
        try (ZipFile zip = ZipFile.builder().setByteArray(bytes).get()) {
            for (ZipArchiveEntry part : Collections.list(zip.getEntries())) {
                hasStyles |= part.getName().endsWith("styles.xml");
                CRC32 checksum = new CRC32();
                try (InputStream in = new CheckedInputStream(zip.getInputStream(part), checksum)) {
                    String text = "";
                    for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                        total += length;
                        Limits.checkSize(name, total, bytes.length, Limits.WORKBOOK_BYTES);
                        text = text.substring(Math.max(0, text.length() - STRICT.length()))
                                + new String(buffer, 0, length, ISO_8859_1);
                        isOtherDialect |= text.contains(STRICT) || text.contains(DATE_TYPE);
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
            return new WorkbookArchive(isOtherDialect ? translate(zip) : bytes, hasStyles);
        }
    }

    /** The library knows neither strict OOXML nor cells of ISO dates. It gives the text of an error's cell as it is. */
    private static byte[] translate(ZipFile zip) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(bytes)) {
            out.setLevel(Deflater.BEST_SPEED);
            for (ZipArchiveEntry part : Collections.list(zip.getEntries())) {
                try (InputStream in = zip.getInputStream(part)) {
                    String text = new String(in.readAllBytes(), ISO_8859_1).replace(STRICT, USUAL);
                    out.putNextEntry(new ZipEntry(part.getName()));
                    out.write(DATE_CELL.matcher(text).replaceAll("$1 t=\"e\"").getBytes(ISO_8859_1));
                }
            }
        }
        return bytes.toByteArray();
    }
}
