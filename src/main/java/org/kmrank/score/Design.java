package org.kmrank.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.InputException;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.stats.Orthonormal;
import org.kmrank.text.Words;

/** A table of samples as the columns of a linear model. Each column has a figure for each sample. */
public final class Design {
    /** Samples that are replicates of each other. */
    public record Group(String series, double time) {}

    /** Each sample's class, numbered from 0 in the order of the samples, or -1 for none. */
    public record Factor(int[] classes, int count) {
        /** A sample whose key is null has no class. */
        public static <K> Factor of(List<Sample> samples, Function<Sample, @Nullable K> key) {
            Map<K, Integer> numbers = new HashMap<>();
            int[] classes = samples.stream()
                    .map(key)
                    .mapToInt(own -> own == null ? -1 : numbers.computeIfAbsent(own, _ -> numbers.size()))
                    .toArray();
            return new Factor(classes, numbers.size());
        }

        /** For each class, 1 in its samples. */
        public List<double[]> columns() {
            return parts(ones(classes.length));
        }

        /** For each class, the column in its samples, and 0 in the others. */
        List<double[]> parts(double[] column) {
            double[][] parts = new double[count][classes.length];
            for (int s = 0; s < classes.length; s++) {
                if (classes[s] >= 0) {
                    parts[classes[s]][s] = column[s];
                }
            }
            return List.of(parts);
        }

        public int[] members(int of) {
            return IntStream.range(0, classes.length)
                    .filter(s -> classes[s] == of)
                    .toArray();
        }

        /** Those of each class. */
        List<int[]> members() {
            List<IntStream.Builder> members =
                    Stream.generate(IntStream::builder).limit(count).toList();
            IntStream.range(0, classes.length)
                    .filter(s -> classes[s] >= 0)
                    .forEach(s -> members.get(classes[s]).add(s));
            return members.stream().map(own -> own.build().toArray()).toList();
        }

        /** With one class, or with a sample in each, it says nothing. */
        boolean groupsSamples() {
            return count > 1 && count < classes.length;
        }
    }

    private static final int FEWEST_REPLICATE_FREEDOM = 2;

    /** From so many subjects, or samples of a group, matrices over the samples cost more than their structure does. */
    private static final int MANY = 24;

    /** Beyond so many times, matrices of times by times are dear. */
    public static final int MANY_TIMES = 200;

    private final Sampling sampling;
    private final Factor groupOfSample;
    private final List<Group> groups;
    private final Factor series;
    private final List<Factor> subjects;
    private final List<Factor> batches;
    private final int replicateFreedom;

    public Design(Sampling sampling) {
        this.sampling = sampling;
        List<Sample> samples = sampling.samples();
        Function<Sample, Group> group = sample -> new Group(sample.series(), sample.time());
        groupOfSample = Factor.of(samples, group);
        groups = samples.stream().map(group).distinct().toList();
        series = Factor.of(samples, Sample::series);
        subjects = Stream.of(Factor.of(samples, Sample::subject))
                .filter(Factor::groupsSamples)
                .toList();
        batches = IntStream.range(0, samples.getFirst().batches().size())
                .mapToObj(b -> Factor.of(samples, sample -> sample.batches().get(b)))
                .filter(factor -> factor.count > 1)
                .toList();
        replicateFreedom = size() - levels().and(groupOfSample).rank();
    }

    public Sampling sampling() {
        return sampling;
    }

    /** The number of samples. */
    public int size() {
        return sampling.sampleCount();
    }

    /** In the order of time. */
    public List<Group> groups() {
        return groups;
    }

    public Factor groupOfSample() {
        return groupOfSample;
    }

    public Factor series() {
        return series;
    }

    public boolean hasSubjects() {
        return !subjects.isEmpty();
    }

    /** Whether the samples are so many that they are weighed as a {@link Cohort}. */
    boolean isCohort() {
        return isReplicated() && Math.max(levels().levels().count, size() / groups.size()) >= MANY;
    }

    /** Whether each gene's own subjects can tell how they differ. */
    boolean hasManySubjects() {
        return isCohort()
                && levels().levels().count >= MANY
                && subjectsOfSeries().allMatch(own -> own >= MANY / 2);
    }

    public boolean isLong() {
        return sampling.timeCount() > MANY_TIMES;
    }

    /** With two subjects in a series, half of their signs would leave no residual. */
    public boolean canResampleSubjects() {
        return hasSubjects() && isReplicated() && subjectsOfSeries().allMatch(own -> own > 2);
    }

    private IntStream subjectsOfSeries() {
        return sampling.samples().stream()
                .collect(Collectors.groupingBy(Sample::series, Collectors.mapping(Sample::subject, Collectors.toSet())))
                .values()
                .stream()
                .mapToInt(Set::size);
    }

    /** The subjects, if there are any, and each column of batches. */
    List<Factor> blocks() {
        return join(subjects, batches);
    }

    /** The gene's mean, and a level for each batch. */
    public List<double[]> batchLevels() {
        return join(List.of(ones(size())), columns(batches));
    }

    /** The same with a level for each subject. */
    public Terms levels() {
        return levelsOf(sample -> hasSubjects() ? sample.subject() : null);
    }

    /** The same for other classes than the subjects. */
    public <K> Terms levelsOf(Function<Sample, @Nullable K> key) {
        return new Terms(Factor.of(sampling.samples(), key), batchLevels());
    }

    /** Whether any two samples differ by noise alone, whatever the course. */
    public boolean hasReplicates() {
        return replicateFreedom > 0;
    }

    /** Whether such samples are enough to measure the noise. */
    public boolean isReplicated() {
        return replicateFreedom >= Math.max(FEWEST_REPLICATE_FREEDOM, groups.size() / 4);
    }

    /** What is left beside these columns is noise: the levels and any course or, without replicates, any smooth one. */
    Terms allButNoise() {
        if (isReplicated()) {
            return levels().and(groupOfSample);
        }
        if (isLong()) {
            // A level for every two times leaves as much as the slower half of the waves does, and needs no columns.
            double[] times = sampling.times();
            return levels().and(Factor.of(
                    sampling.samples(),
                    sample -> List.of(sample.series(), Arrays.binarySearch(times, sample.time()) / 2)));
        }
        List<double[]> columns = new ArrayList<>();
        int T = sampling.timeCount();
        for (double[] own : series.columns()) {
            for (int wave = 0; wave < T / 2; wave++) {
                double frequency = Math.PI * wave / T;
                columns.add(IntStream.range(0, size())
                        .mapToDouble(s -> own[s] * Math.cos(frequency * (sampling.timeIndex(s) + 0.5)))
                        .toArray());
            }
        }
        return levels().and(columns);
    }

    /** Refuses subjects or batches whose levels could as well be a step of the course. */
    public void requireTimeToShow() {
        requireTimeToShow(levelsOf(_ -> null).span(), "batches", "--batch-column");
        requireTimeToShow(levels().span(), "subjects", "--subject-column");
    }

    private void requireTimeToShow(Orthonormal span, String what, String option) {
        for (int t = 1; span.rank() > 1 && t < sampling.timeCount(); t++) {
            int first = t;
            double[] step = IntStream.range(0, size())
                    .mapToDouble(s -> sampling.timeIndex(s) >= first ? 1 : 0)
                    .toArray();
            if (span.beyond(List.of(step)).rank() == 0) {
                throw new InputException(
                        ("The %s can't be told from time: none has samples both before %s and from then"
                                        + " on, so a change there could be either. To take it for time, add %s none.")
                                .formatted(what, Words.number(sampling.time(t)), option));
            }
        }
    }

    /** The column of a mean, and the weights of samples that count alike. */
    public static double[] ones(int size) {
        double[] ones = new double[size];
        Arrays.fill(ones, 1);
        return ones;
    }

    private static List<double[]> columns(List<Factor> factors) {
        return factors.stream().flatMap(factor -> factor.columns().stream()).toList();
    }

    public static <T> List<T> join(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
