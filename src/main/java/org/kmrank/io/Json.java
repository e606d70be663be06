package org.kmrank.io;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** A JSON object whose fields keep their order. Values are numbers, text, arrays, lists, maps and other such objects. */
public final class Json implements Content {
    private final Map<String, Object> fields = new LinkedHashMap<>();

    public Json put(String name, Object value) {
        fields.put(name, plain(value));
        return this;
    }

    /** Adds to the end of a list. */
    public Json append(String name, List<?> values) {
        List<?> before = (List<?>) fields.getOrDefault(name, List.of());
        return put(name, Stream.concat(before.stream(), values.stream()).toList());
    }

    /** The same with a field on each line, for people to read. */
    public Content indented() {
        return out -> write(JSON.std.with(JSON.Feature.PRETTY_PRINT_OUTPUT, JSON.Feature.WRITE_NULL_PROPERTIES), out);
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        write(JSON.std, out);
    }

    private void write(JSON writer, OutputStream out) throws IOException {
        writer.write(fields, CloseShieldOutputStream.wrap(out));
        out.write('\n');
    }

    private static Object plain(Object value) {
        return switch (value) {
            case Json object -> object.fields;
            case List<?> list -> list.stream().map(Json::plain).toList();
            default -> value;
        };
    }
}
