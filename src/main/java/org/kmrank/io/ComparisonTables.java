package org.kmrank.io;

import java.util.List;
import java.util.function.IntFunction;
import org.kmrank.compare.Comparison;
import org.kmrank.compare.Contrast;
import org.kmrank.compare.GeneDifference;
import org.kmrank.data.GeneStatus;
import org.kmrank.rhythm.RhythmChange;

/** The tables of a comparison. With more than two series, each has its own columns against the reference. */
public final class ComparisonTables {
    private ComparisonTables() {}

    public static Table genes(Comparison comparison) {
        int[] order = comparison.order();
        IntFunction<GeneDifference> gene = row -> comparison.genes().get(order[row]);
        Table table = new Table(order.length)
                .number("rank", row -> gene.apply(row).status() == GeneStatus.OK ? row + 1 : Double.NaN)
                .text("gene", row -> gene.apply(row).gene());
        addFigures(table, "", gene);
        ClusterTable.addNumbers(table, comparison.clusters(), order);
        for (Contrast contrast : comparison.contrasts().size() > 1 ? comparison.contrasts() : List.<Contrast>of()) {
            addFigures(table, "_" + contrast.series(), row -> contrast.genes().get(order[row]));
        }
        for (Contrast contrast : comparison.contrasts()) {
            if (!contrast.rhythms().isEmpty()) {
                String suffix = comparison.contrasts().size() > 1 ? "_" + contrast.series() : "";
                addRhythms(table, suffix, row -> contrast.rhythms().get(order[row]));
            }
        }
        return table;
    }

    private static void addRhythms(Table table, String suffix, IntFunction<RhythmChange> change) {
        table.textOrNa("rhythm" + suffix, row -> change.apply(row).kind().label())
                .number("q_rhythm" + suffix, row -> change.apply(row).q())
                .number("amplitude_ratio" + suffix, row -> change.apply(row).amplitudeRatio())
                .number("phase_shift" + suffix, row -> change.apply(row).phaseShift());
    }

    private static void addFigures(Table table, String suffix, IntFunction<GeneDifference> gene) {
        table.number("score" + suffix, row -> gene.apply(row).score())
                .number("p" + suffix, row -> gene.apply(row).p())
                .number("q" + suffix, row -> gene.apply(row).q())
                .text("status" + suffix, row -> gene.apply(row).status().label())
                .number("p_shape" + suffix, row -> gene.apply(row).pShape())
                .number("q_shape" + suffix, row -> gene.apply(row).qShape())
                .number("difference" + suffix, row -> gene.apply(row).difference())
                .number("difference_se" + suffix, row -> gene.apply(row).differenceSe())
                .number("difference_time" + suffix, row -> gene.apply(row).differenceTime());
    }
}
