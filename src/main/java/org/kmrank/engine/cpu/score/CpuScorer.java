package org.kmrank.engine.cpu.score;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.data.Heap;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.Likelihoods;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.Gram;
import org.kmrank.engine.cpu.simd.Matrix;

/** Spreads stretches of genes over threads, and each block of them over vector lanes. */
public record CpuScorer(ScoreTable table, Workers workers) implements GeneScorer {
    private static final int GENES_OF_A_TASK = 8 * GeneColumns.WIDTH;

    /** Some successive genes of one set of a batch. */
    private record Stretch(int index, GeneSet set, PackedModel packed, int from, int to) {}

    /** What is done with a block whose likelihoods are known. Takes its set's index, and its first gene's place in that set. */
    private interface BlockWork<R> {
        R apply(int index, int first);
    }

    /** A model's scratch buffers, and the work that is bound to them. One thread has them at a time. */
    private record Bench<R>(PackedModel packed, BlockLikelihoods likelihoods, BlockWork<R> work) {}

    @Override
    public Likelihoods weigh(List<GeneSet> sets) {
        return new CpuLikelihoods(mapBlocks(sets, (_, likelihoods) -> (_, _) -> likelihoods.copy()), workers);
    }

    @Override
    public List<Evidence> evidence(List<GeneSet> sets, double[] weights) {
        List<Evidence> out =
                sets.stream().map(set -> Evidence.blank(set.rows().length)).toList();
        mapBlocks(sets, (_, likelihoods) -> (index, first) -> {
            likelihoods.weigh(weights, out.get(index), first);
            return first;
        });
        return out;
    }

    @Override
    public Curves curves(GeneSet set, double[] weights) {
        Curves out = Curves.blank(set);
        mapBlocks(List.of(set), (packed, likelihoods) -> {
            BlockCurves curves = new BlockCurves(packed, likelihoods);
            return (_, first) -> {
                curves.write(weights, out, first);
                return first;
            };
        });
        return out;
    }

    @Override
    public List<DMatrixRMaj> grams(List<GeneSet> sets, List<double[]> weights) {
        return workers.mapIndices(sets.size(), index -> {
            GeneSet set = sets.get(index);
            PackedModel packed = new PackedModel(set.model());
            Projections block = new Projections(table, packed);
            Matrix basis = basis(set, packed);
            Gram gram = new Gram(basis.columns);
            double[] ofBlock = new double[GeneColumns.WIDTH];
            for (int from = 0; from < set.rows().length; from += block.x.genes) {
                for (int gene = 0, genes = block.load(set, basis, from, set.rows().length); gene < genes; gene++) {
                    ofBlock[gene] = weights.get(index)[from + gene] / block.squares.get(gene);
                }
                gram.add(block.z, ofBlock);
            }
            return gram.drain();
        });
    }

    /** For each set, what the work gives for each of its blocks. A thread takes over the buffers that another is done with. */
    private <R> List<List<R>> mapBlocks(
            List<GeneSet> sets, BiFunction<PackedModel, BlockLikelihoods, BlockWork<R>> binding) {
        IdentityHashMap<CourseModel, PackedModel> models = new IdentityHashMap<>();
        List<Stretch> stretches = new ArrayList<>();
        List<List<R>> results = new ArrayList<>();
        for (int index = 0; index < sets.size(); index++) {
            GeneSet set = sets.get(index);
            PackedModel packed = models.computeIfAbsent(set.model(), PackedModel::new);
            results.add(new ArrayList<>());
            for (int from = 0; from < set.rows().length; from += GENES_OF_A_TASK) {
                stretches.add(
                        new Stretch(index, set, packed, from, Math.min(set.rows().length, from + GENES_OF_A_TASK)));
            }
        }
        long bytes = models.values().stream()
                .mapToLong(PackedModel::scratchBytes)
                .max()
                .orElse(1);
        Workers withRoom = new Workers(Math.clamp(Heap.SCRATCH.bytes() / bytes, 1, workers.threads()));
        Queue<Bench<R>> idle = new ConcurrentLinkedQueue<>();
        List<List<R>> ofStretches = withRoom.map(stretches, stretch -> {
            Bench<R> bench = idle.poll();
            if (bench == null || !bench.packed.equals(stretch.packed)) {
                BlockLikelihoods likelihoods = new BlockLikelihoods(table, stretch.packed);
                bench = new Bench<>(stretch.packed, likelihoods, binding.apply(stretch.packed, likelihoods));
            }
            Matrix basis = basis(stretch.set, stretch.packed);
            List<R> own = new ArrayList<>();
            for (int from = stretch.from, genes; from < stretch.to; from += genes) {
                genes = bench.likelihoods.load(stretch.set, basis, from, stretch.to);
                own.add(bench.work.apply(stretch.index, from));
            }
            idle.add(bench);
            return own;
        });
        for (int i = 0; i < stretches.size(); i++) {
            results.get(stretches.get(i).index).addAll(ofStretches.get(i));
        }
        return results;
    }

    private static Matrix basis(GeneSet set, PackedModel packed) {
        return set.rotation() == null ? packed.basis : Matrix.of(set.rotation().basis());
    }

    @Override
    public void close() {}
}
