package org.kmrank.connect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.kmrank.connect.ConnectSettings.Scaling;
import org.kmrank.data.Experiment;
import org.kmrank.data.Sampling;
import org.kmrank.data.Series;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.CpuBackend;

/** Simulated genes, named g0, g1 and so on. */
final class Genes {
    final Sampling sampling;
    final Random random;
    final List<double[]> rows = new ArrayList<>();

    Genes(Sampling sampling, long seed) {
        this.sampling = sampling;
        random = new Random(seed);
    }

    static Connectivity connectivity(ConnectSettings settings) {
        return new Connectivity(settings, new CpuBackend(Workers.all()), Workers.all());
    }

    static ConnectSettings settings(Scaling scaling, double... drift) {
        return new ConnectSettings(
                scaling, drift.length == 0 ? OptionalDouble.empty() : OptionalDouble.of(drift[0]), 1);
    }

    static GenePair pair(int source, int target) {
        return new GenePair("g" + source, "g" + target);
    }

    /** Unit variance and a correlation of rho^gap; a replicate has noise of its own on top. */
    double[] noise(double rho) {
        double[] ofTime = new double[sampling.timeCount()];
        ofTime[0] = random.nextGaussian();
        for (int t = 1; t < ofTime.length; t++) {
            double kept = Math.pow(rho, sampling.time(t) - sampling.time(t - 1));
            ofTime[t] = kept * ofTime[t - 1] + Math.sqrt(1 - kept * kept) * random.nextGaussian();
        }
        return IntStream.range(0, sampling.sampleCount())
                .mapToDouble(
                        s -> ofTime[sampling.timeIndex(s)] + (sampling.isReplicated() ? random.nextGaussian() / 2 : 0))
                .toArray();
    }

    Genes addNoise(int count, double rho) {
        IntStream.range(0, count).forEach(_ -> rows.add(noise(rho)));
        return this;
    }

    /** Adds a target of a gene, with a coefficient for each sample. */
    Genes addTarget(int source, IntToDoubleFunction beta, double deviation, double rho) {
        double[] y = noise(rho);
        Arrays.setAll(y, s -> rows.get(source)[s] * beta.applyAsDouble(s) + deviation * y[s]);
        rows.add(y);
        return this;
    }

    Genes addFlipping(int source, double deviation) {
        return addTarget(source, s -> 2 * s < sampling.sampleCount() ? 1 : -1, deviation, 0);
    }

    /** Adds to each gene its own multiple of a pattern over the samples. */
    Genes share(double[] pattern) {
        for (double[] row : rows) {
            double loading = random.nextGaussian();
            Arrays.setAll(row, s -> row[s] + loading * pattern[s]);
        }
        return this;
    }

    Genes scaleSamples(IntToDoubleFunction factor) {
        rows.forEach(row -> Arrays.setAll(row, s -> row[s] * factor.applyAsDouble(s)));
        return this;
    }

    Genes lose(double share) {
        rows.forEach(row -> Arrays.setAll(row, s -> random.nextDouble() < share ? Double.NaN : row[s]));
        return this;
    }

    Series series(String name) {
        List<String> ids =
                IntStream.range(0, rows.size()).mapToObj(row -> "g" + row).toList();
        return Series.screen(name, new TimeCourse(ids, sampling, Rows.join(rows)));
    }

    Experiment experiment() {
        return new Experiment(List.of(series("")), List.of());
    }

    Edge fit(ConnectSettings settings, int source, int target) {
        return connectivity(settings)
                .pairs(experiment(), List.of(pair(source, target)))
                .edges()
                .getFirst();
    }
}
