package org.kmrank.io;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.kmrank.data.Sample;
import org.kmrank.data.TimeCourse;
import org.kmrank.simulate.Evaluation;
import org.kmrank.simulate.PowerStudy;

/** The tables of simulations and of their evaluation. */
public final class SimulationTables {
    private SimulationTables() {}

    /** A simulated time course as kmrank reads it. */
    public static Table course(TimeCourse course) {
        return courses(List.of(course));
    }

    /** Time courses of the same genes, side by side. A sample without a name is headed by its time. */
    public static Table courses(List<TimeCourse> courses) {
        Table table = new Table(courses.getFirst().geneCount())
                .text("gene", courses.getFirst().genes()::get);
        for (TimeCourse course : courses) {
            for (int s = 0; s < course.sampleCount(); s++) {
                int column = s;
                table.number(header(course.sampling().samples().get(s)), gene -> course.value(gene, column));
            }
        }
        return table;
    }

    private static String header(Sample sample) {
        return sample.name().isEmpty()
                ? BigDecimal.valueOf(sample.time()).stripTrailingZeros().toPlainString()
                : sample.name();
    }

    /** The sample sheet of {@link #courses}. */
    public static Table sheet(List<TimeCourse> courses) {
        List<Sample> samples = courses.stream()
                .flatMap(course -> course.sampling().samples().stream())
                .toList();
        return new Table(samples.size())
                .text("sample", row -> header(samples.get(row)))
                .number("time", row -> samples.get(row).time())
                .text("series", row -> samples.get(row).series())
                .text("subject", row -> samples.get(row).subject());
    }

    public static Content geneList(List<String> genes) {
        return new Table(genes.size()).text("gene", genes::get).withoutHeader();
    }

    public static Table evaluation(Evaluation evaluation) {
        Table table = new Table(1)
                .number("goodness", _ -> evaluation.goodness())
                .integer("genes", _ -> evaluation.genes())
                .integer("regulated", _ -> evaluation.regulated());
        return withHits(table, (_, top) -> evaluation.hits()[top]);
    }

    public static Table power(PowerStudy study, List<PowerStudy.Outcome> outcomes) {
        IntFunction<PowerStudy.Arm> arm = row -> outcomes.get(row).arm();
        Table table = new Table(outcomes.size())
                .text("study", row -> arm.apply(row).study())
                .text("method", row -> arm.apply(row).settings().method().name().toLowerCase(Locale.ROOT))
                .integer("genes", row -> arm.apply(row).simulation().genes())
                .integer("regulated", row -> arm.apply(row).simulation().regulated())
                .integer("times", row -> arm.apply(row).simulation().sampling().timeCount())
                .integer(
                        "samples", row -> arm.apply(row).simulation().sampling().sampleCount())
                .integer("restarts", row -> arm.apply(row).settings().restarts())
                .integer("lag", row -> arm.apply(row).settings().lag())
                .text("fitted", row -> arm.apply(row).isWhole() ? "whole" : "partitioned")
                .integer("sets", _ -> study.sets())
                .number("goodness", row -> outcomes.get(row).goodness().mean())
                .number("se", row -> outcomes.get(row).goodness().error())
                .number("dimension", row -> outcomes.get(row).dimension())
                .number(
                        "variance_goodness",
                        row -> outcomes.get(row).byVariance().mean())
                .number("variance_se", row -> outcomes.get(row).byVariance().error());
        return withHits(table, (row, top) -> outcomes.get(row).hits()[top])
                .number("found", row -> outcomes.get(row).found().mean())
                .number("found_se", row -> outcomes.get(row).found().error())
                .number("false_share", row -> outcomes.get(row).falseShare().mean())
                .number("false_share_se", row -> outcomes.get(row).falseShare().error());
    }

    private interface Hits {
        double count(int row, int top);
    }

    private static Table withHits(Table table, Hits hits) {
        for (int percent : Evaluation.TOP_PERCENTS) {
            int top = Evaluation.TOP_PERCENTS.indexOf(percent);
            table.number("top" + percent, row -> hits.count(row, top));
        }
        return table;
    }
}
