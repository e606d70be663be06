package org.kmrank.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.data.InputException;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.stats.Orthonormal;
import org.kmrank.text.Words;

/** A table of samples as the columns of a linear model. Each column has a figure for each sample. */
public final class Design {
    /** Samples that are replicates of each other. */
    public record Group(String series, double time) {}

    /** Each sample's class, numbered from 0 in the order of the samples. */
    public record Factor(int[] classes, int count) {
        public static <K> Factor of(List<Sample> samples, Function<Sample, K> key) {
            Map<K, Integer> numbers = new HashMap<>();
            int[] classes = samples.stream()
                    .mapToInt(sample -> numbers.computeIfAbsent(key.apply(sample), _ -> numbers.size()))
                    .toArray();
            return new Factor(classes, numbers.size());
        }

        /** For each class, 1 in its samples. */
        public List<double[]> columns() {
            double[][] columns = new double[count][classes.length];
            for (int s = 0; s < classes.length; s++) {
                columns[classes[s]][s] = 1;
            }
            return List.of(columns);
        }

        public int[] members(int of) {
            return IntStream.range(0, classes.length)
                    .filter(s -> classes[s] == of)
                    .toArray();
        }

        /** With one class, or with a sample in each, it says nothing. */
        boolean groupsSamples() {
            return count > 1 && count < classes.length;
        }
    }

    private static final int FEWEST_REPLICATE_FREEDOM = 2;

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
        replicateFreedom = size() - rank(join(levels(), groupOfSample.columns()));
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

    /** With two subjects in a series, half of their signs would leave no residual. */
    public boolean canResampleSubjects() {
        return hasSubjects()
                && isReplicated()
                && sampling.samples().stream()
                        .collect(Collectors.groupingBy(
                                Sample::series, Collectors.mapping(Sample::subject, Collectors.toSet())))
                        .values()
                        .stream()
                        .allMatch(own -> own.size() > 2);
    }

    /** The subjects, if there are any, and each column of batches. */
    List<Factor> blocks() {
        return join(subjects, batches);
    }

    /** The gene's mean, and a level for each batch. */
    public List<double[]> batchLevels() {
        double[] mean = new double[size()];
        Arrays.fill(mean, 1);
        return join(List.of(mean), columns(batches));
    }

    /** The same with a level for each subject. */
    public List<double[]> levels() {
        return join(batchLevels(), columns(subjects));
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
    List<double[]> allButNoise() {
        if (isReplicated()) {
            return join(levels(), groupOfSample.columns());
        }
        List<double[]> columns = new ArrayList<>(levels());
        int T = sampling.timeCount();
        for (double[] own : series.columns()) {
            for (int wave = 0; wave < T / 2; wave++) {
                double frequency = Math.PI * wave / T;
                columns.add(IntStream.range(0, size())
                        .mapToDouble(s -> own[s] * Math.cos(frequency * (sampling.timeIndex(s) + 0.5)))
                        .toArray());
            }
        }
        return columns;
    }

    /** Refuses subjects or batches whose levels could as well be a step of the course. */
    public void requireTimeToShow() {
        requireTimeToShow(batchLevels(), "batches", "--batch-column");
        requireTimeToShow(levels(), "subjects", "--subject-column");
    }

    private void requireTimeToShow(List<double[]> levels, String what, String option) {
        Orthonormal span = Orthonormal.of(size(), levels);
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

    /** The number of independent columns among these. */
    public int rank(List<double[]> columns) {
        return Orthonormal.of(size(), columns).rank();
    }

    private static List<double[]> columns(List<Factor> factors) {
        return factors.stream().flatMap(factor -> factor.columns().stream()).toList();
    }

    public static <T> List<T> join(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
