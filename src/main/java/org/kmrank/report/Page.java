package org.kmrank.report;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.kmrank.io.Content;
import org.kmrank.io.Json;

/**
 * Puts a report's markup, style, scripts and data into one file. Users' text enters only as data, which the scripts set as
 * text and never as markup.
 *
 * @param sections the resources that hold the report's sections
 * @param scripts the report's own, in the order in which they run
 */
record Page(List<String> sections, List<String> scripts, Json data) implements Content {
    /** Of the time courses in a page, which then take 64 MB. Browsers give up at a few times that. */
    static final long MOST_NUMBERS = 24_000_000;

    private static final String D3 = "/META-INF/resources/webjars/d3/7.9.0/";
    private static final List<String> SHARED_SCRIPTS =
            List.of("data.js", "text.js", "state.js", "chart.js", "save.js", "table.js", "run.js");

    @Override
    public void writeTo(OutputStream out) throws IOException {
        copy("head.html", out);
        wrap("<style>\n", "page.css", "</style>\n<body>\n", out);
        copy("top.html", out);
        for (String section : sections) {
            copy(section, out);
        }
        copy("foot.html", out);
        write("<script type=\"application/json\" id=\"data\">", out);
        data.writeTo(new WithinScript(out));
        write("</script>\n", out);
        wrap("<script>\n/* D3\n", D3 + "LICENSE", "*/\n", out);
        wrap("", D3 + "dist/d3.min.js", "</script>\n", out);
        for (String script :
                Stream.concat(SHARED_SCRIPTS.stream(), scripts.stream()).toList()) {
            wrap("<script>\n\"use strict\";\n", script, "</script>\n", out);
        }
    }

    /** Only a less-than sign can end a script element early, and JSON has those only within strings. */
    private static final class WithinScript extends FilterOutputStream {
        WithinScript(OutputStream out) {
            super(out);
        }

        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            int from = offset;
            for (int at = offset; at < offset + length; at++) {
                if (bytes[at] == '<') {
                    out.write(bytes, from, at - from);
                    Page.write("\\u003c", out);
                    from = at + 1;
                }
            }
            out.write(bytes, from, offset + length - from);
        }
    }

    private static void wrap(String before, String resource, String after, OutputStream out) throws IOException {
        write(before, out);
        copy(resource, out);
        write(after, out);
    }

    private static void copy(String resource, OutputStream out) throws IOException {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(resource), resource)) {
            in.transferTo(out);
        }
    }

    private static void write(String text, OutputStream out) throws IOException {
        out.write(text.getBytes(StandardCharsets.UTF_8));
    }
}
