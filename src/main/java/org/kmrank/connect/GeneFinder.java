package org.kmrank.connect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.GeneNames;
import org.kmrank.data.InputException;

/** Finds genes by the names that users type: an id as it is, else in any letter case, else a half of {@code A/B} or a symbol. */
final class GeneFinder {
    private static final int MOST_NAMED = 5;
    private static final int LONGEST_NAME = 60;

    private final List<String> ids;
    private final GeneNames names;
    private final Map<String, List<Integer>> byId = new HashMap<>();
    private @Nullable Map<String, List<Integer>> byAlias;

    GeneFinder(List<String> ids, GeneNames names) {
        this.ids = ids;
        this.names = names;
        for (int row = 0; row < ids.size(); row++) {
            byId.computeIfAbsent(fold(ids.get(row)), _ -> new ArrayList<>(1)).add(row);
        }
    }

    /** Most names are ids, so this is made only when one is not. */
    private Map<String, List<Integer>> byAlias() {
        if (byAlias == null) {
            byAlias = new HashMap<>();
            for (int row = 0; row < ids.size(); row++) {
                String id = fold(ids.get(row));
                Stream<String> halves = id.contains("/") ? halves(id).stream() : Stream.empty();
                for (String alias : Stream.concat(halves, names.of(ids.get(row)).map(GeneFinder::fold))
                        .distinct()
                        .toList()) {
                    byAlias.computeIfAbsent(alias, _ -> new ArrayList<>(1)).add(row);
                }
            }
        }
        return byAlias;
    }

    /** The rows that a name stands for, which may be none or several. */
    List<Integer> matches(String name) {
        List<Integer> rows = (byId.containsKey(fold(name)) ? byId : byAlias()).getOrDefault(fold(name), List.of());
        List<Integer> exact = rows.stream()
                .filter(row ->
                        ids.get(row).equals(name) || names.of(ids.get(row)).anyMatch(name::equals))
                .toList();
        return exact.isEmpty() ? rows : exact;
    }

    /** @throws InputException unless the name stands for one row */
    int find(String name) {
        List<Integer> rows = matches(name);
        if (rows.isEmpty()) {
            throw new InputException(
                    "No gene is named '" + shown(name) + "'; the nearest ids are " + list(nearest(name)) + ".");
        }
        if (rows.size() > 1) {
            throw new InputException("The name '" + shown(name) + "' is ambiguous; give one of the ids "
                    + list(rows.stream().map(ids::get).toList()) + ".");
        }
        return rows.getFirst();
    }

    /** The first few names, for a message. */
    static String list(List<String> names) {
        String first = names.stream().limit(MOST_NAMED).map(GeneFinder::shown).collect(Collectors.joining(", "));
        return names.size() > MOST_NAMED ? first + " and " + (names.size() - MOST_NAMED) + " more" : first;
    }

    private static String shown(String name) {
        String line = name.replaceAll("\\p{Cc}", " ");
        return line.length() > LONGEST_NAME ? line.substring(0, LONGEST_NAME) + "..." : line;
    }

    private List<String> nearest(String name) {
        String wanted = fold(shown(name));
        int[] distances = ids.stream()
                .map(GeneFinder::fold)
                .mapToInt(id -> Stream.concat(Stream.of(id), halves(id).stream())
                        .mapToInt(form -> edits(wanted, form))
                        .min()
                        .orElseThrow())
                .toArray();
        return IntStream.range(0, ids.size())
                .boxed()
                .sorted(Comparator.comparingInt(row -> distances[row]))
                .limit(MOST_NAMED)
                .map(ids::get)
                .toList();
    }

    /** Levenshtein's distance. */
    private static int edits(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 0; i < a.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < b.length(); j++) {
                int replaced = diagonal + (a.charAt(i) == b.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replaced, 1 + Math.min(row[j], row[j + 1]));
            }
        }
        return row[b.length()];
    }

    private static List<String> halves(String id) {
        return Arrays.stream(id.split("/"))
                .map(String::strip)
                .filter(half -> !half.isEmpty())
                .distinct()
                .toList();
    }

    private static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }
}
