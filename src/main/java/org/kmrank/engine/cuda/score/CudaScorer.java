package org.kmrank.engine.cuda.score;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.engine.CourseModel;
import org.kmrank.engine.GeneScorer;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.Likelihoods;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.cuda.runtime.DeviceArray.Doubles;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.score.DeviceModel.Readouts;
import org.kmrank.engine.cuda.score.Slab.Stretch;

/** Keeps a table on the card, and spreads the slabs of each batch over the idle lanes. */
public final class CudaScorer implements GeneScorer {
    /** Beyond this the card is full, and each lane takes a library handle. */
    private static final int MOST_LANES = 8;

    private final Gpu gpu;
    private final DeviceMemory memory;
    private final DeviceTable table;

    public CudaScorer(Gpu gpu, ScoreTable source) {
        this.gpu = gpu;
        memory = gpu.run(() -> {
            gpu.kernels.load(Arrays.stream(ScoreProgram.values())
                    .map(ScoreProgram::program)
                    .toList());
            return gpu.memory();
        });
        table = orRelease(memory, () -> DeviceTable.upload(gpu, source, memory));
    }

    @Override
    public Likelihoods weigh(List<GeneSet> sets) {
        DeviceMemory kept = memory.sibling();
        return orRelease(kept, () -> {
            CudaLikelihoods out = gpu.run(() -> new CudaLikelihoods(gpu, sets, kept));
            try (Batch batch = new Batch(sets)) {
                batch.forEachSlab(0, (_, genes) -> genes.keepLikelihoods(out.values, out.genes));
            }
            return out;
        });
    }

    @Override
    public List<Evidence> evidence(List<GeneSet> sets, double[] weights) {
        List<Evidence> out =
                sets.stream().map(set -> Evidence.blank(set.rows().length)).toList();
        try (Batch batch = new Batch(sets)) {
            Doubles onCard = gpu.run(() -> batch.scope.doubles(weights));
            batch.forEachSlab(0, (_, genes) -> genes.weigh(onCard, out));
        }
        return out;
    }

    @Override
    public Curves curves(GeneSet set, double[] weights) {
        Curves out = Curves.blank(set);
        int points = out.means().numCols;
        try (Batch batch = new Batch(List.of(set))) {
            Doubles onCard = gpu.run(() -> batch.scope.doubles(weights));
            Readouts readouts =
                    gpu.run(() -> batch.model(set.model()).readouts(set.model().level(), points, batch.scope));
            batch.forEachSlab(points, (_, genes) -> {
                genes.weigh(onCard, List.of(out.evidence()));
                genes.curves(readouts, out);
            });
        }
        return out;
    }

    @Override
    public List<DMatrixRMaj> grams(List<GeneSet> sets, List<double[]> weights) {
        List<DMatrixRMaj> out = sets.stream()
                .map(set ->
                        new DMatrixRMaj(set.model().basis().numCols, set.model().basis().numCols))
                .toList();
        // The slabs are summed in their order, whichever ends first.
        Map<Slab, double[]> ofSlabs = new ConcurrentSkipListMap<>(Comparator.comparingInt(Slab::first));
        try (Batch batch = new Batch(sets)) {
            batch.forEachSlab(0, (slab, genes) -> ofSlabs.put(slab, genes.grams(weights)));
        }
        ofSlabs.forEach((slab, grams) -> {
            DoubleBuffer parts = DoubleBuffer.wrap(grams);
            for (Stretch stretch : slab.stretches()) {
                double[] sum = out.get(stretch.index()).data;
                Arrays.setAll(sum, at -> sum[at] + parts.get());
            }
        });
        return out;
    }

    private <T> T orRelease(DeviceMemory scope, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException problem) {
            gpu.run(scope::free);
            throw problem;
        }
    }

    /** The sets of one call, with their models on the card. */
    private final class Batch implements AutoCloseable {
        final DeviceMemory scope = memory.sibling();
        private final List<GeneSet> sets;
        private final IdentityHashMap<CourseModel, DeviceModel> models = new IdentityHashMap<>();

        Batch(List<GeneSet> sets) {
            this.sets = sets;
            orRelease(
                    scope,
                    () -> gpu.run(() -> {
                        sets.forEach(
                                set -> models.computeIfAbsent(set.model(), model -> new DeviceModel(model, scope)));
                        return models;
                    }));
        }

        DeviceModel model(CourseModel model) {
            return Objects.requireNonNull(models.get(model));
        }

        /** Takes the points of the curves that the work computes. */
        void forEachSlab(int points, BiConsumer<Slab, SlabGenes> work) {
            List<Slab> slabs =
                    Slab.cut(sets, set -> SlabGenes.doublesOfAGene(model(set.model()), mostMissing(set), points));
            gpu.forEach(slabs, MOST_LANES, slab -> {
                try (DeviceMemory own = scope.sibling()) {
                    work.accept(slab, new SlabGenes(gpu, table, slab, model(slab.model()), own));
                }
            });
        }

        private int mostMissing(GeneSet set) {
            int most = 0;
            for (int row : set.rows()) {
                most = Math.max(most, table.missing()[row]);
            }
            return set.rotation() == null ? most : 0;
        }

        @Override
        public void close() {
            gpu.release(scope);
        }
    }

    @Override
    public void close() {
        gpu.release(memory);
    }
}
