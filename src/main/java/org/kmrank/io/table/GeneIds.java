package org.kmrank.io.table;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.kmrank.data.Remark;
import org.kmrank.text.Words;

/** The ids of a table's rows, kept as typed except where rows could not be told apart. */
public final class GeneIds {
    /** The ids, and warnings about them. */
    public record Unique(List<String> ids, List<Remark> notes) {}

    private static final String MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)";
    private static final Pattern DATE = Pattern.compile("\\d{1,2}-" + MONTH + "(-\\d{2,4})?|" + MONTH + "-\\d\\d|"
            + "\\d{1,2}/\\d{1,2}/\\d{2,4}|\\d{4}-\\d\\d-\\d\\d( 00:00:00)?");

    private final List<String> ids = new ArrayList<>();
    private final List<String> unnamed = new ArrayList<>();
    private final List<String> dates = new ArrayList<>();
    private final LongStream.Builder lines = LongStream.builder();

    void add(String id, long line) {
        lines.add(line);
        if (id.isEmpty()) {
            unnamed.add("line_" + line);
        } else if ((id.indexOf('-') > 0 || id.indexOf('/') > 0)
                && DATE.matcher(id).matches()) {
            dates.add(id);
        }
        ids.add(id.isEmpty() ? unnamed.getLast() : id);
    }

    /** The first row with an id keeps it, and the later ones become id.dup2, id.dup3 and so on. */
    public Unique unique() {
        List<String> unique = new ArrayList<>(ids);
        Set<String> taken = HashSet.newHashSet(ids.size());
        List<Integer> repeats = new ArrayList<>();
        for (int row = 0; row < ids.size(); row++) {
            if (!taken.add(ids.get(row))) {
                repeats.add(row);
            }
        }
        Map<String, Integer> lastCopy = new LinkedHashMap<>();
        for (int row : repeats) {
            String id = ids.get(row);
            int copy = lastCopy.getOrDefault(id, 1) + 1;
            while (!taken.add(id + ".dup" + copy)) {
                copy++;
            }
            lastCopy.put(id, copy);
            unique.set(row, id + ".dup" + copy);
        }
        List<Remark> notes = new ArrayList<>();
        warn(notes, withLines(lastCopy.keySet()), "id", "repeated, so later rows end in .dup2, .dup3 and so on");
        warn(notes, unnamed, "row", "without an id, named by line");
        warn(notes, dates, "id", "that a spreadsheet may have turned into a date, kept as typed");
        return new Unique(List.copyOf(unique), notes);
    }

    private List<String> withLines(Set<String> repeated) {
        long[] lineOf = lines.build().toArray();
        return IntStream.range(0, repeated.isEmpty() ? 0 : ids.size())
                .filter(row -> repeated.contains(ids.get(row)))
                .boxed()
                .collect(Collectors.groupingBy(
                        ids::get,
                        LinkedHashMap::new,
                        Collectors.mapping(row -> Long.toString(lineOf[row]), Collectors.joining(", "))))
                .entrySet()
                .stream()
                .map(id -> id.getKey() + " (lines " + id.getValue() + ")")
                .toList();
    }

    private static void warn(List<Remark> notes, List<String> ids, String noun, String what) {
        if (!ids.isEmpty()) {
            notes.add(Remark.warning("" + Words.count(ids.size(), noun) + " " + what + ": " + Words.list(ids) + "."));
        }
    }
}
