package org.kmrank.engine.cpu.score;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.Likelihoods;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.Gram;

/** Spreads stretches of genes over threads, and each block of them over vector lanes. */
public record CpuScorer(ScoreTable table, Workers workers) implements GeneScorer {
    private static final int GENES_OF_A_TASK = 8 * GeneColumns.WIDTH;

    /** Some successive genes of one set of a batch. */
    private record Stretch(int index, GeneSet set, PackedModel packed, int from, int to) {}

    /** What is done with each gene of a stretch once its likelihood is known. */
    private interface GeneWork {
        void accept(Projections block, int gene, int place);
    }

    @Override
    public Likelihoods weigh(List<GeneSet> sets) {
        List<List<GeneColumns>> blocks = sets.stream()
                .map(set -> {
                    int components = set.model().signalComponents().length;
                    return GeneColumns.chunks(set.rows()).stream()
                            .map(rows -> new GeneColumns(components, rows.length))
                            .toList();
                })
                .toList();
        workers.forEach(stretches(sets), stretch -> {
            GeneLikelihood likelihood = new GeneLikelihood(stretch.packed);
            List<GeneColumns> out = blocks.get(stretch.index);
            forEachGene(
                    stretch,
                    likelihood,
                    (_, gene, place) -> out.get(place / GeneColumns.WIDTH).setColumn(gene, likelihood.L, 0));
        });
        return new CpuLikelihoods(blocks, workers);
    }

    @Override
    public List<Evidence> evidence(List<GeneSet> sets, double[] weights) {
        List<Evidence> out = sets.stream().map(CpuScorer::blank).toList();
        workers.forEach(stretches(sets), stretch -> {
            GeneLikelihood likelihood = new GeneLikelihood(stretch.packed);
            forEachGene(stretch, likelihood, (_, _, place) -> likelihood.weigh(weights, out.get(stretch.index), place));
        });
        return out;
    }

    @Override
    public Curves curves(GeneSet set, double[] weights) {
        Curves out = Curves.blank(set);
        workers.forEach(stretches(List.of(set)), stretch -> {
            GeneLikelihood likelihood = new GeneLikelihood(stretch.packed);
            BlockCurves curves = new BlockCurves(stretch.packed, likelihood, out);
            forEachGene(stretch, likelihood, (block, gene, place) -> {
                likelihood.weigh(weights, out.evidence(), place);
                curves.add(block, gene, place);
                if (gene == block.x.genes - 1) {
                    curves.finish(block, place - gene);
                }
            });
        });
        return out;
    }

    @Override
    public List<DMatrixRMaj> grams(List<GeneSet> sets, List<double[]> weights) {
        return workers.mapIndices(sets.size(), index -> {
            GeneSet set = sets.get(index);
            Projections block = new Projections(table, new PackedModel(set.model()), set);
            Gram gram = new Gram(set.model().basis().numCols);
            double[] ofBlock = new double[GeneColumns.WIDTH];
            for (int from = 0; from < set.rows().length; from += GeneColumns.WIDTH) {
                for (int gene = 0, genes = block.load(from); gene < genes; gene++) {
                    ofBlock[gene] = weights.get(index)[from + gene] / block.squares[gene];
                }
                gram.add(block.z, ofBlock);
            }
            return gram.drain();
        });
    }

    private void forEachGene(Stretch stretch, GeneLikelihood likelihood, GeneWork work) {
        Projections block = new Projections(table, stretch.packed, stretch.set);
        for (int from = stretch.from; from < stretch.to; from += GeneColumns.WIDTH) {
            int genes = block.load(from);
            block.filter();
            for (int gene = 0; gene < genes; gene++) {
                likelihood.set(block, gene);
                work.accept(block, gene, from + gene);
            }
        }
    }

    private static List<Stretch> stretches(List<GeneSet> sets) {
        IdentityHashMap<CourseModel, PackedModel> packed = new IdentityHashMap<>();
        List<Stretch> stretches = new ArrayList<>();
        for (int index = 0; index < sets.size(); index++) {
            GeneSet set = sets.get(index);
            PackedModel model = packed.computeIfAbsent(set.model(), PackedModel::new);
            for (int from = 0; from < set.rows().length; from += GENES_OF_A_TASK) {
                stretches.add(
                        new Stretch(index, set, model, from, Math.min(set.rows().length, from + GENES_OF_A_TASK)));
            }
        }
        return stretches;
    }

    private static Evidence blank(GeneSet set) {
        return Evidence.blank(set.rows().length);
    }

    @Override
    public void close() {}
}
