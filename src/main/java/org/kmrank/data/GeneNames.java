package org.kmrank.data;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The symbols and descriptions that stand beside the ids of a table.
 *
 * @param labels the headers of their columns
 * @param byId a text for each label, empty where the table has none; shared, so never written to
 */
public record GeneNames(List<String> labels, Map<String, List<String>> byId) {
    public static final GeneNames NONE = new GeneNames(List.of(), Map.of());

    /** Empty if the gene has none. */
    public String get(String id, int column) {
        List<String> names = byId.get(id);
        return names == null ? "" : names.get(column);
    }

    /** The names that a gene has. */
    public Stream<String> of(String id) {
        return byId.getOrDefault(id, List.of()).stream().filter(name -> !name.isEmpty());
    }

    /** All that the genes may be called, their ids included. */
    public List<String> withIds(List<String> ids) {
        return Stream.concat(ids.stream(), ids.stream().flatMap(this::of)).toList();
    }
}
