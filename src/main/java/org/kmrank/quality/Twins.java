package org.kmrank.quality;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.kmrank.data.Sample;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;

/** Finds columns that are copies of each other. */
final class Twins {
    /** A few small counts may agree by chance. */
    private static final int FEWEST_DISTINCT_VALUES = 10;

    private static final int GENES_HASHED = 200;

    private record Column(String series, TimeCourse course, int index) {
        double value(int gene) {
            return course.value(gene, index);
        }

        Sample sample() {
            return course.sampling().samples().get(index);
        }

        boolean isCopyOf(Column other) {
            boolean isSharedBaseline = !series.equals(other.series)
                    && !sample().name().isEmpty()
                    && sample().name().equals(other.sample().name());
            return !isSharedBaseline
                    && IntStream.range(0, course.geneCount())
                            .allMatch(gene -> Double.compare(value(gene), other.value(gene)) == 0);
        }
    }

    private Twins() {}

    /** For each sample of each series in turn, a sample that has the very same values. */
    static List<Optional<Sample>> of(List<Series> all) {
        int[] rows = Profiles.rows(all, GENES_HASHED);
        List<Column> columns = all.stream()
                .flatMap(series -> IntStream.range(0, series.course().sampleCount())
                        .mapToObj(s -> new Column(series.name(), series.course(), s)))
                .toList();
        List<Optional<Sample>> twins = new ArrayList<>(Collections.nCopies(columns.size(), Optional.empty()));
        Map<Integer, List<Integer>> earlier = new HashMap<>();
        for (int s = 0; s < columns.size(); s++) {
            Column own = columns.get(s);
            double[] some = Arrays.stream(rows).mapToDouble(own::value).toArray();
            List<Integer> alike = earlier.computeIfAbsent(Arrays.hashCode(some), _ -> new ArrayList<>());
            for (int other : alike) {
                if (isVaried(own) && own.isCopyOf(columns.get(other))) {
                    twins.set(s, Optional.of(columns.get(other).sample()));
                    twins.set(other, Optional.of(own.sample()));
                    break;
                }
            }
            alike.add(s);
        }
        return twins;
    }

    private static boolean isVaried(Column column) {
        return IntStream.range(0, column.course.geneCount())
                        .mapToDouble(column::value)
                        .distinct()
                        .limit(FEWEST_DISTINCT_VALUES)
                        .count()
                == FEWEST_DISTINCT_VALUES;
    }
}
