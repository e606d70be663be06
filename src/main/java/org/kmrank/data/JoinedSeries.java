package org.kmrank.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Lays series side by side as one. */
final class JoinedSeries {
    private JoinedSeries() {}

    static Series of(List<Series> parts, Tasks tasks) {
        List<Sample> samples = new ArrayList<>();
        for (Series part : parts) {
            part.course().sampling().samples().forEach(sample -> samples.add(sample.withSeries(part.name())));
        }
        ValueColumns all = sideBySide(parts, samples.size(), tasks);
        int[] distinct = distinct(samples, all);
        if (distinct.length == samples.size()) {
            all.rearrange(distinct);
        } else {
            all = all.select(distinct);
        }
        double[] sizes = parts.stream()
                .flatMapToDouble(part -> Arrays.stream(part.libraries().sizes()))
                .toArray();
        Series first = parts.getFirst();
        Sampling sampling =
                Sampling.of(IntStream.of(distinct).mapToObj(samples::get).toList());
        return Series.screen(
                "",
                new TimeCourse(first.course().genes(), sampling, all.values()),
                first.transform(),
                new Libraries(sizes, first.libraries().arePerMillion()).select(distinct),
                tasks);
    }

    private static ValueColumns sideBySide(List<Series> parts, int width, Tasks tasks) {
        int genes = parts.getFirst().course().geneCount();
        double[] values = new double[genes * width];
        tasks.forEachIndex(genes, gene -> {
            int at = gene * width;
            for (Series part : parts) {
                int count = part.course().sampleCount();
                System.arraycopy(part.course().values(), gene * count, values, at, count);
                at += count;
            }
        });
        return new ValueColumns(values, width);
    }

    /** The columns in time order, with one for a sample that series share. That sample loses its series' name. */
    private static int[] distinct(List<Sample> samples, ValueColumns all) {
        Map<String, Integer> byName = new HashMap<>();
        IntStream.Builder distinct = IntStream.builder();
        for (int column : all.inTimeOrder(samples)) {
            Sample sample = samples.get(column);
            Integer same = sample.name().isEmpty() ? null : byName.putIfAbsent(sample.name(), column);
            if (same != null && all.compare(same, column) == 0) {
                samples.set(same, sample.withSeries(""));
            } else {
                distinct.add(column);
            }
        }
        return distinct.build().toArray();
    }
}
