package org.kmrank.score;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.kmrank.data.Experiment;
import org.kmrank.data.Sample;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Backend;
import org.kmrank.engine.Seeds;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;
import org.kmrank.stats.FalseDiscovery;
import org.kmrank.stats.Orthonormal;

/** Made-up experiments whose genes share half of their noise, and what tests ask of their p. */
public final class MadeUp {
    public static final Workers WORKERS = new Workers(2);
    public static final Backend BACKEND = new CpuBackend(WORKERS);

    /** What a gene has in a sample beside its noise. */
    public interface Signal {
        double at(int gene, Sample sample);
    }

    public static final Signal NONE = (_, _) -> 0;

    private MadeUp() {}

    /** So many replicates at each of the times 0, 1 and so on, in no subject or batch. */
    public static List<Sample> samples(String series, int times, int replicates) {
        return IntStream.range(0, times * replicates)
                .mapToObj(s -> new Sample(series + s, Math.floorDiv(s, replicates), series, "", List.of()))
                .toList();
    }

    /** The same samples, taken in turn from so many subjects whose names start so. */
    public static List<Sample> ofSubjects(List<Sample> samples, String start, int subjects) {
        return IntStream.range(0, samples.size())
                .mapToObj(s -> new Sample(
                        samples.get(s).name(),
                        samples.get(s).time(),
                        samples.get(s).series(),
                        start + s % subjects,
                        List.of()))
                .toList();
    }

    /** A standard normal number that depends on these alone. */
    public static double normal(Object... keys) {
        return Seeds.stream(
                        0,
                        Arrays.stream(keys)
                                .mapToLong(key -> key.toString().hashCode())
                                .toArray())
                .nextGaussian();
    }

    /** One series for each list of samples. A gene's noise has a deviation near 1, and three patterns that all share. */
    public static Experiment experiment(int genes, long seed, Signal signal, List<List<Sample>> series) {
        SplittableRandom random = new SplittableRandom(seed);
        double[][] loadings = new double[genes][];
        Arrays.setAll(
                loadings,
                _ -> DoubleStream.generate(random::nextGaussian).limit(4).toArray());
        Map<Sample, double[]> columns = new HashMap<>();
        List<String> ids =
                IntStream.range(0, genes).mapToObj(gene -> "g" + gene).toList();
        List<Series> made = new ArrayList<>();
        for (List<Sample> samples : series) {
            double[] values = new double[genes * samples.size()];
            for (int s = 0; s < samples.size(); s++) {
                Sample sample = samples.get(s);
                double[] column = columns.computeIfAbsent(sample.withSeries(""), _ -> {
                    double[] patterns =
                            DoubleStream.generate(random::nextGaussian).limit(3).toArray();
                    return IntStream.range(0, genes)
                            .mapToDouble(gene -> signal.at(gene, sample)
                                    + Math.exp(0.3 * loadings[gene][3])
                                            * (random.nextGaussian() / Math.sqrt(2)
                                                    + Orthonormal.dot(patterns, loadings[gene]) / Math.sqrt(6)))
                            .toArray();
                });
                for (int gene = 0; gene < genes; gene++) {
                    values[gene * samples.size() + s] = column[gene];
                }
            }
            made.add(Series.screen(samples.getFirst().series(), new TimeCourse(ids, Sampling.of(samples), values)));
        }
        return new Experiment(made, List.of());
    }

    /** Of the genes that have a p. */
    public static double shareBelow5Percent(double[] p) {
        return Arrays.stream(p)
                .filter(Double::isFinite)
                .map(value -> value < 0.05 ? 1 : 0)
                .average()
                .orElseThrow();
    }

    public static long calls(double[] p) {
        return Arrays.stream(FalseDiscovery.q(p)).filter(q -> q < 0.05).count();
    }
}
