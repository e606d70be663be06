package org.kmrank.engine.cuda.score;

import static org.kmrank.engine.cuda.score.DeviceModel.multiply;
import static org.kmrank.engine.cuda.score.ScoreProgram.CURVES;
import static org.kmrank.engine.cuda.score.ScoreProgram.LIKELIHOOD;

import java.nio.DoubleBuffer;
import java.util.List;
import java.util.Objects;
import org.kmrank.engine.Components;
import org.kmrank.engine.GeneScorer.Curves;
import org.kmrank.engine.GeneScorer.Evidence;
import org.kmrank.engine.GeneSet.Rotation;
import org.kmrank.engine.cuda.runtime.DeviceArray.Doubles;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.runtime.LinearAlgebra.Form;
import org.kmrank.engine.cuda.runtime.Matrices;
import org.kmrank.engine.cuda.runtime.Struct;
import org.kmrank.engine.cuda.score.DeviceModel.Readouts;
import org.kmrank.engine.cuda.score.Slab.Stretch;

/** A slab's genes on the card, a column each, and the steps that are queued for them. It lives within one task. */
final class SlabGenes {
    private final Gpu gpu;
    private final DeviceMemory memory;
    private final Slab slab;
    private final DeviceModel model;
    private final int n;
    private final int missingCells;
    private final Matrices z;
    private final Matrices y;
    private final Struct struct;

    /** All that a gene which lacks so many cells takes here, for a curve of so many points. */
    static long doublesOfAGene(DeviceModel model, int missing, int points) {
        long ofMissing = entries(missing) * model.componentCount + 2L * missing * points;
        return model.basis.columns()
                + model.nuisance.rows()
                + 2L * model.basis.rows()
                + model.vectors.rows()
                + 2L * model.componentCount
                + (model.firstVectors.length + 3L) * points
                + ofMissing;
    }

    /** Those of a triangle and of a vector. */
    private static long entries(long missing) {
        return missing * (missing + 3) / 2;
    }

    /** Gathers the genes, and takes them as far as z and their squares. */
    SlabGenes(Gpu gpu, DeviceTable table, Slab slab, DeviceModel model, DeviceMemory memory) {
        this.gpu = gpu;
        this.memory = memory;
        this.slab = slab;
        this.model = model;
        n = slab.genes();
        int[] rows = slab.rows();
        int[] firstCells = new int[n + 1];
        int[] firstEntries = new int[n + 1];
        for (int gene = 0; gene < n && !slab.isRotated(); gene++) {
            int missing = table.missing()[rows[gene]];
            firstCells[gene + 1] = firstCells[gene] + missing;
            firstEntries[gene + 1] = Math.toIntExact(firstEntries[gene] + entries(missing));
        }
        missingCells = firstCells[n];
        long C = model.componentCount;
        Matrices x = Matrices.allocate(memory, table.width(), n, 1);
        Matrices nuisance = Matrices.allocate(memory, model.nuisance.rows(), n, 1);
        z = Matrices.allocate(memory, model.basis.rows(), n, 1);
        y = Matrices.allocate(memory, model.vectors.rows(), n, 1);
        Doubles squares =
                slab.isRotated() ? memory.doubles(slab.of(of -> rotation(of).squares())) : memory.doubles(n);
        struct = Struct.of(
                model.struct,
                memory.ints(rows),
                memory.ints(firstCells),
                memory.ints(firstEntries),
                memory.ints(missingCells),
                x.values(),
                nuisance.values(),
                z.values(),
                y.values(),
                squares,
                memory.doubles(n),
                memory.doubles(n * C),
                memory.doubles(n * C),
                memory.doubles(firstEntries[n] * C),
                n);
        Matrices bases = slab.isRotated() ? rotatedBases() : model.basis;
        int count = slab.isRotated() ? slab.stretches().size() : 1;

        LIKELIHOOD.launch(gpu, "gatherGenes", (long) n * table.width(), struct, table.values());
        multiply(Form.A_B, model.nuisance, x, nuisance, 1);
        multiply(Form.A_B, bases, split(x, count), split(z, count), count);
        LIKELIHOOD.launch(gpu, "measureGenes", n, struct, table.values(), slab.isRotated() ? 1 : 0);
    }

    private static Rotation rotation(Stretch stretch) {
        return Objects.requireNonNull(stretch.set().rotation());
    }

    private Matrices rotatedBases() {
        int size = model.basis.rows() * model.basis.columns();
        DoubleBuffer all = DoubleBuffer.allocate(size * slab.stretches().size());
        slab.stretches().forEach(stretch -> all.put(rotation(stretch).basis().data, 0, size));
        return Matrices.packed(memory.doubles(all.array()), model.basis.rows(), model.basis.columns());
    }

    private Matrices split(Matrices genes, int parts) {
        return Matrices.packed(genes.values(), genes.rows(), n / parts);
    }

    /** Leaves q and log L of every gene and component. The white noise goes first, as it tells which cells are redundant. */
    private void likelihoods() {
        multiply(Form.A_B, model.vectors, z, y, 1);
        int others = model.componentCount - 1;
        LIKELIHOOD.launch(gpu, "logLikelihoods", n, struct, 0, 1);
        LIKELIHOOD.launch(gpu, "logLikelihoods", (long) n * others, struct, 1, others);
    }

    /** Writes the genes' relative likelihoods among those of their batch, which have a row for each component. */
    void keepLikelihoods(Doubles ofBatch, int genesOfBatch) {
        likelihoods();
        LIKELIHOOD.launch(gpu, "keepLikelihoods", n, struct, ofBatch.from(slab.first()), genesOfBatch);
    }

    /** Writes into the evidence of each set of the batch. */
    void weigh(Doubles weights, List<Evidence> out) {
        likelihoods();
        Doubles onCard = memory.doubles(4L * n);
        LIKELIHOOD.launch(gpu, "weighGenes", n, struct, weights, onCard);
        DoubleBuffer figures = DoubleBuffer.wrap(onCard.read());
        for (Stretch stretch : slab.stretches()) {
            Evidence evidence = out.get(stretch.index());
            for (int place = stretch.from(); place < stretch.from() + stretch.count(); place++) {
                evidence.logOdds()[place] = figures.get();
                evidence.signal()[place] = figures.get();
                evidence.noise()[place] = figures.get();
                evidence.freedom()[place] = (int) figures.get();
            }
        }
    }

    /** For a batch of one set, once its genes are weighed. */
    void curves(Readouts readouts, Curves out) {
        int points = out.means().numCols;
        List<Components.Family> families = model.components.families;
        Doubles doubts = memory.doubles(2L * missingCells * points);
        Matrices ofFamilies = Matrices.allocate(memory, points, n, families.size());
        long size = (long) n * points;
        Doubles curves = memory.doubles(3 * size);

        CURVES.launch(gpu, "filterLatents", (long) n * y.rows(), struct);
        for (int f = 0; f < families.size(); f++) {
            int first = model.firstVectors[f];
            int rank = families.get(f).readout() == null ? 0 : model.firstVectors[f + 1] - first;
            multiply(
                    Form.A_B,
                    readouts.loadings().columns(first, rank),
                    y.block(first, 0, rank, n),
                    ofFamilies.from(f),
                    1);
        }
        CURVES.launch(gpu, "whitenDoubts", missingCells > 0 ? size : 0, struct, readouts.struct(), doubts);
        CURVES.launch(gpu, "mixCurves", size, struct, readouts.struct(), doubts, ofFamilies.values(), curves);
        curves.slice(0, size).read(out.means().data, slab.first() * points);
        curves.slice(size, size).read(out.variances().data, slab.first() * points);
        curves.slice(2 * size, size).read(out.covariances().data, slab.first() * points);
    }

    /** The sum of weight z z' / squares over each stretch, one after the other. Takes the weights of each set. */
    double[] grams(List<double[]> weights) {
        int r = z.rows();
        int count = slab.stretches().size();
        Matrices weighted = Matrices.allocate(memory, r, n, 1);
        Matrices grams = Matrices.allocate(memory, r, r, count);
        Doubles ofGenes = memory.doubles(slab.of(stretch -> weights.get(stretch.index())));
        LIKELIHOOD.launch(gpu, "weighCoordinates", (long) n * r, struct, ofGenes, weighted.values());
        multiply(Form.A_BT, split(weighted, count), split(z, count), grams, count);
        return grams.values().read();
    }
}
