package org.kmrank.quality;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hipparchus.util.Precision;
import org.jspecify.annotations.Nullable;
import org.kmrank.data.Experiment;
import org.kmrank.data.Remark;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.Transform;
import org.kmrank.score.SampleWeights;
import org.kmrank.stats.LeadingEigenvectors;
import org.kmrank.stats.Orthonormal;
import org.kmrank.text.TextCells;
import org.kmrank.text.Words;

/** The checks of an experiment's samples. What only files and pages show is worked out when it is first asked for. */
public final class Quality {
    public static final int COMPONENTS = 3;

    public static final int MOST_SAMPLES = 2000;
    private static final int MOST_WARNINGS = 8;
    /** The reader has warned of it. */
    private static final String FAILED = "failed library";

    private final List<SampleCheck> samples;
    private final Profiles profiles;
    private double @Nullable [][] correlations;
    private @Nullable List<Component> components;

    private Quality(List<SampleCheck> samples, Profiles profiles) {
        this.samples = samples;
        this.profiles = profiles;
    }

    /** Series by series, each in the order of time. The other figures have this order too. */
    public List<SampleCheck> samples() {
        return samples;
    }

    /** Pearson's, of each pair of samples; NaN for a sample without values. None of over 2,000 samples. */
    public synchronized double[][] correlations() {
        if (correlations == null) {
            correlations =
                    samples.size() > MOST_SAMPLES ? new double[0][] : LeadingEigenvectors.gram(profiles.standardised());
        }
        return correlations;
    }

    /** The first few, largest first. */
    public synchronized List<Component> components() {
        if (components == null) {
            components = Component.first(COMPONENTS, profiles.centred());
        }
        return components;
    }

    /** Takes the weights of an analysis: those of each series, or those of some series that were joined. */
    public static Quality of(Experiment experiment, List<SampleWeights> used) {
        Map<List<?>, List<SampleWeights.Entry>> entries = used.stream()
                .flatMap(weights -> weights.entries().stream())
                .collect(Collectors.groupingBy(
                        entry -> key(entry.sample(), entry.sample().series())));
        Profiles profiles = new Profiles(experiment);
        double[][] vectors = profiles.standardised();
        List<Optional<Sample>> twins = Twins.of(experiment.series());
        List<SampleCheck> checks = new ArrayList<>();
        for (Series series : experiment.series()) {
            Sampling sampling = series.course().sampling();
            double[][] own = Arrays.copyOfRange(vectors, checks.size(), checks.size() + sampling.sampleCount());
            double[] withPeers = correlationsWithPeers(sampling, own);
            Map<List<?>, Integer> seen = new HashMap<>();
            for (int s = 0; s < own.length; s++) {
                Sample sample = sampling.samples().get(s).withSeries(series.name());
                // Samples without names are told apart by their order, and a shared baseline is joined without a
                // series.
                Optional<SampleWeights.Entry> entry = entries
                        .getOrDefault(key(sample, series.name()), entries.getOrDefault(key(sample, ""), List.of()))
                        .stream()
                        .skip(seen.merge(key(sample, ""), 1, Integer::sum) - 1L)
                        .findFirst();
                String flag = Stream.of(
                                Double.isNaN(series.libraries().sizes()[s]) ? FAILED : "",
                                twins.get(checks.size())
                                        .map(twin -> "identical to " + twin.label())
                                        .orElse(""),
                                entry.map(SampleWeights.Entry::fault).orElse(""))
                        .filter(fault -> !fault.isEmpty())
                        .collect(Collectors.joining("; "));
                checks.add(new SampleCheck(
                        sample,
                        flag.contains(FAILED)
                                ? 0
                                : entry.map(SampleWeights.Entry::weight).orElse(Double.NaN),
                        flag.isEmpty() ? SampleCheck.OK : flag,
                        series.transform() == Transform.COUNTS
                                ? series.libraries().sizes()[s]
                                : Double.NaN,
                        withPeers[s]));
            }
        }
        return new Quality(checks, profiles);
    }

    private static List<?> key(Sample sample, String series) {
        return List.of(sample.name(), sample.time(), series);
    }

    /** Each sample's mean one with its replicates or else with the times beside it, from the sum of each time's vectors. */
    private static double[] correlationsWithPeers(Sampling sampling, double[][] vectors) {
        int T = sampling.timeCount();
        double[][] sums = new double[T][vectors[0].length];
        int[] counts = new int[T];
        double[] squares =
                Arrays.stream(vectors).mapToDouble(x -> Orthonormal.dot(x, x)).toArray();
        for (int s = 0; s < vectors.length; s++) {
            if (Double.isFinite(squares[s])) {
                Orthonormal.addScaled(1, vectors[s], sums[sampling.timeIndex(s)]);
                counts[sampling.timeIndex(s)]++;
            }
        }
        double[] correlations = new double[vectors.length];
        for (int s = 0; s < vectors.length; s++) {
            int own = sampling.timeIndex(s);
            int reach = sampling.replicates(own) > 1 ? 0 : 1;
            double sum = -squares[s];
            int peers = -1;
            for (int t = Math.max(0, own - reach); t <= Math.min(T - 1, own + reach); t++) {
                sum += Orthonormal.dot(vectors[s], sums[t]);
                peers += counts[t];
            }
            correlations[s] = peers > 0 ? sum / peers : Double.NaN;
        }
        return correlations;
    }

    /** The warnings, which name the samples. */
    public List<Remark> remarks() {
        List<String> warnings = samples.stream()
                .filter(check -> !check.isOk() && !check.flag().equals(FAILED))
                .map(Quality::warning)
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        if (warnings.size() > MOST_WARNINGS + 1) {
            List<String> rest = warnings.subList(MOST_WARNINGS, warnings.size());
            String count = Words.count(rest.size(), "more sample");
            rest.clear();
            warnings.add(count + " are flagged in quality.tsv, which -o writes.");
        }
        return warnings.stream().map(Remark::warning).toList();
    }

    private static String warning(SampleCheck check) {
        String outcome = check.weight() == 0
                ? "It is left out; check its label"
                : check.weight() < 1
                        ? "It counts with a weight of " + Words.number(Precision.round(check.weight(), 3))
                        : "Its weight is not lowered, so correct it or leave it out";
        return "sample %s: %s. %s."
                .formatted(Words.excerpt(check.sample().label()), TextCells.oneLine(check.flag()), outcome);
    }
}
