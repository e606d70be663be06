package org.kmrank.prepare;

import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.kmrank.data.Experiment;
import org.kmrank.data.Sample;
import org.kmrank.data.Tasks;
import org.kmrank.data.Transform;

/** Makes small tables, and prepares them. */
final class Tables {
    interface Cell {
        double value(int gene, int column);
    }

    private Tables() {}

    static RawTable.Column column(String name, double time, String... series) {
        return new RawTable.Column(new Sample(name, time, "", "", List.of()), List.of(series), "");
    }

    static Experiment prepare(
            int genes, int width, IntFunction<RawTable.Column> column, Cell cell, Transform transform) {
        RawTable raw = new RawTable(
                IntStream.range(0, genes).mapToObj(gene -> "g" + gene).toList(),
                IntStream.range(0, width).mapToObj(column).toList(),
                IntStream.range(0, genes * width)
                        .mapToDouble(i -> cell.value(i / width, i % width))
                        .toArray());
        return Preparation.of(raw, transform, Tasks.IN_TURN);
    }

    /** Exact for a small mean, and normal above. */
    static double poisson(double mean, Random random) {
        if (mean > 50) {
            return Math.rint(random.nextGaussian(mean, Math.sqrt(mean)));
        }
        int count = 0;
        for (double time = random.nextExponential(); time < mean; time += random.nextExponential()) {
            count++;
        }
        return count;
    }
}
