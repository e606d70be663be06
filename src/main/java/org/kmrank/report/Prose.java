package org.kmrank.report;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.util.Precision;
import org.kmrank.data.Experiment;
import org.kmrank.data.Remark;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.Transform;
import org.kmrank.stats.FalseDiscovery;
import org.kmrank.text.Words;

/** Pieces of the sentences of a page. */
final class Prose {
    static final String SIGNIFICANT = "q below " + Words.number(FalseDiscovery.CALLED);

    private Prose() {}

    /** Leaves out the sentences that are empty. */
    static String paragraph(String... sentences) {
        return Stream.of(sentences).filter(text -> !text.isEmpty()).collect(Collectors.joining(" "));
    }

    static String when(boolean holds, String text) {
        return holds ? text : "";
    }

    /** The remarks of these levels, on the input and then on its analysis. */
    static List<String> sentences(Experiment experiment, List<Remark> remarks, Predicate<Remark.Level> levels) {
        return Stream.concat(experiment.remarks().stream(), remarks.stream())
                .filter(remark -> levels.test(remark.level()))
                .map(remark -> capitalised(remark.text(), experiment))
                .toList();
    }

    /** A series keeps the letters of its name. */
    private static String capitalised(String text, Experiment experiment) {
        boolean startsWithName = experiment.series().stream().anyMatch(series -> text.startsWith(series.name() + ": "));
        return startsWithName ? "In " + text : text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
    }

    static String whole(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String count(long count, String noun) {
        return whole(count) + " " + noun + when(count != 1, "s");
    }

    /** Such as "5 to 7 regulators", or "5 regulators". */
    static String range(IntStream counts, String noun) {
        IntSummaryStatistics all = counts.summaryStatistics();
        return when(all.getMin() < all.getMax(), whole(all.getMin()) + " to ") + count(all.getMax(), noun);
    }

    /** Such as "20 to 28 h", or "24 h". */
    static String span(double from, double to, Experiment experiment) {
        return (when(from < to, Words.number(from) + " to ") + Words.number(to) + " "
                        + experiment.origin().timeUnit())
                .strip();
    }

    /** A size of change, with its meaning where kmrank took the logarithm. */
    static String size(double change, Experiment experiment) {
        boolean isLog2 = experiment.series().stream().allMatch(series -> series.transform() != Transform.NONE);
        double fold = Math.pow(2, change);
        return Words.number(change)
                + (isLog2 && Double.isFinite(fold)
                        ? " in log2 (" + Words.number(Precision.round(fold, 2)) + "-fold)"
                        : "");
    }

    /** Such as "a, b and c". */
    static String and(List<String> items) {
        return when(items.size() > 1, String.join(", ", items.subList(0, items.size() - 1)) + " and ")
                + items.getLast();
    }

    static String times(int count) {
        return count == 1 ? "once" : count + " times";
    }

    static String percent(double share) {
        return Words.number(100 * share) + "%";
    }

    static String name(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }

    /** Which samples there are, and when they were taken. */
    static String samples(Experiment experiment) {
        List<Series> all = experiment.series();
        List<Sampling> samplings =
                all.stream().map(series -> series.course().sampling()).toList();
        DoubleSummaryStatistics times = samplings.stream()
                .flatMapToDouble(sampling -> Arrays.stream(sampling.times()))
                .summaryStatistics();
        long samples = all.size() == 1 ? samplings.getFirst().sampleCount() : distinctSamples(samplings);
        return count(samples, "sample")
                + (all.size() == 1
                        ? when(
                                !all.getFirst().name().isEmpty(),
                                " of " + all.getFirst().name())
                        : " of " + all.size() + " series ("
                                + Words.list(RunData.controlFirst(experiment)
                                        .mapToObj(s -> all.get(s).name())
                                        .toList()) + ")")
                + ", taken at " + range(samplings.stream().mapToInt(Sampling::timeCount), "time")
                + when(all.size() > 1, " each")
                + " from " + span(times.getMin(), times.getMax(), experiment)
                + (samplings.stream().anyMatch(Sampling::isReplicated)
                        ? ", with "
                                + range(
                                        samplings.stream()
                                                .flatMapToInt(own -> IntStream.range(0, own.timeCount())
                                                        .map(own::replicates)),
                                        "replicate")
                        : ", without replicates");
    }

    /** A baseline that series share counts once. */
    private static long distinctSamples(List<Sampling> all) {
        List<String> names = all.stream()
                .flatMap(sampling -> sampling.samples().stream())
                .map(Sample::name)
                .toList();
        return names.contains("") ? names.size() : Set.copyOf(names).size();
    }
}
