package org.kmrank.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.kmrank.io.Json;

/** Columns with a figure for each gene or pair, named as in the result tables. data.js reads them. */
final class Figures {
    private final int[] order;
    private final Json columns = new Json();

    /** Takes the page's order of the rows of every list that is added. */
    Figures(int[] order) {
        this.order = order;
    }

    static Figures inOwnOrder(int count) {
        return new Figures(IntStream.range(0, count).toArray());
    }

    <R> Figures number(String name, List<R> rows, ToDoubleFunction<R> figure) {
        return number(name, row -> figure.applyAsDouble(rows.get(row)));
    }

    Figures number(String name, IntToDoubleFunction figure) {
        columns.put(name, Packed.column(order.length, place -> figure.applyAsDouble(order[place])));
        return this;
    }

    /** For a few distinct words, of which the empty one means none. */
    <R> Figures word(String name, List<R> rows, Function<R, String> word) {
        Map<String, Integer> words = new LinkedHashMap<>();
        byte[] places = Packed.column(
                order.length, place -> words.computeIfAbsent(word.apply(rows.get(order[place])), _ -> words.size()));
        columns.put(name, new Json().put("words", List.copyOf(words.keySet())).put("places", places));
        return this;
    }

    Json json() {
        return columns;
    }
}
