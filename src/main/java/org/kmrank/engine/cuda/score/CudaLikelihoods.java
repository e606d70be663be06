package org.kmrank.engine.cuda.score;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.Likelihoods;
import org.kmrank.engine.cuda.runtime.DeviceArray.Doubles;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.runtime.Struct;

/** The likelihoods of a batch's genes on the card, with a row for each component. */
final class CudaLikelihoods implements Likelihoods {
    final Doubles values;
    final int genes;

    private final Gpu gpu;
    private final DeviceMemory memory;
    private final int components;
    /** The place of each set's first gene, and then the number of all. */
    private final int[] firsts;

    CudaLikelihoods(Gpu gpu, List<GeneSet> sets, DeviceMemory memory) {
        this.gpu = gpu;
        this.memory = memory;
        components = sets.getFirst().model().signalComponents().length;
        firsts = starts(sets.stream().mapToInt(set -> set.rows().length));
        genes = firsts[sets.size()];
        values = memory.doubles((long) components * genes);
    }

    @Override
    public List<double[]> learn(List<int[]> pools, double[] imagined, int steps) {
        List<int[]> members = pools.stream()
                .map(pool -> Arrays.stream(pool)
                        .flatMap(set -> IntStream.range(firsts[set], firsts[set + 1]))
                        .toArray())
                .toList();
        int[] starts = starts(members.stream().mapToInt(pool -> pool.length));
        int[] places = members.stream().flatMapToInt(Arrays::stream).toArray();
        double[] learned = within(scope -> {
            Doubles weights = scope.doubles((long) pools.size() * components);
            gpu.kernels
                    .get(ScoreProgram.MIXTURE.program(), "learnWeights")
                    .launch(
                            pools.size(),
                            1,
                            struct(),
                            scope.ints(starts),
                            scope.ints(places),
                            scope.doubles(imagined),
                            steps,
                            scope.doubles(places.length),
                            weights);
            return weights.read();
        });
        return cut(learned, starts(pools.stream().mapToInt(_ -> components)));
    }

    @Override
    public List<double[]> mix(List<Mixture> mixtures) {
        int[] starts = starts(mixtures.stream().mapToInt(mixture -> firsts[mixture.set() + 1] - firsts[mixture.set()]));
        int count = starts[mixtures.size()];
        double[] mixed = within(scope -> {
            Doubles sums = scope.doubles(count);
            ScoreProgram.MIXTURE.launch(
                    gpu,
                    "mixLikelihoods",
                    count,
                    struct(),
                    mixtures.size(),
                    scope.ints(starts),
                    scope.ints(mixtures.stream()
                            .mapToInt(mixture -> firsts[mixture.set()])
                            .toArray()),
                    scope.doubles(mixtures.stream()
                            .map(Mixture::weights)
                            .flatMapToDouble(Arrays::stream)
                            .toArray()),
                    sums);
            return sums.read();
        });
        return cut(mixed, starts);
    }

    private Struct struct() {
        return Struct.of(values, genes, components);
    }

    private double[] within(Function<DeviceMemory, double[]> work) {
        return gpu.run(() -> {
            try (DeviceMemory scope = memory.sibling()) {
                return work.apply(scope);
            }
        });
    }

    /** Where lists of these lengths start when they follow each other, and where the last ends. */
    private static int[] starts(IntStream lengths) {
        int[] starts = IntStream.concat(IntStream.of(0), lengths).toArray();
        for (int list = 1; list < starts.length; list++) {
            starts[list] += starts[list - 1];
        }
        return starts;
    }

    private static List<double[]> cut(double[] values, int[] starts) {
        return IntStream.range(1, starts.length)
                .mapToObj(list -> Arrays.copyOfRange(values, starts[list - 1], starts[list]))
                .toList();
    }

    @Override
    public void close() {
        gpu.release(memory);
    }
}
