package org.kmrank.engine.cpu.score;

import static org.kmrank.engine.Components.FAINT;
import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;

import java.util.Arrays;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.GeneKernels;
import org.kmrank.engine.cpu.simd.Matrix;

/** The products of one block of genes with a model's vectors. The scratch buffers serve block after block. */
final class Projections {
    /** A block ends early at so many missing cells, as each takes a figure for every component. */
    private static final int MOST_CELLS = 16 * WIDTH;

    /** The genes, with 0 in each missing cell. */
    GeneColumns x;

    GeneColumns nuisance;
    GeneColumns z;
    /** v' z, for each family. */
    final GeneColumns[] y;

    /** |x|^2 - |nuisance' x|^2, and the least that any q may be. */
    final Row squares = row();

    final Row least = row();

    /** The missing cells, gene after gene: where each gene's begin, and the gene and the sample of each. */
    final int[] firstCells = new int[WIDTH + 1];

    final int[] geneOfCell;
    final int[] sampleOfCell;

    private final ScoreTable table;
    private final PackedModel packed;
    private final Row factors = row();

    Projections(ScoreTable table, PackedModel packed) {
        this.table = table;
        this.packed = packed;
        x = buffer(table.width());
        nuisance = buffer(packed.nuisance.columns);
        z = buffer(packed.basis.columns);
        y = packed.families.stream().map(family -> buffer(family.rank())).toArray(GeneColumns[]::new);
        geneOfCell = new int[MOST_CELLS + table.width()];
        sampleOfCell = new int[geneOfCell.length];
    }

    static GeneColumns buffer(int rows) {
        return new GeneColumns(rows, WIDTH);
    }

    static Row row() {
        return buffer(1).row(0);
    }

    int cells() {
        return firstCells[x.genes];
    }

    /** Takes as many as fit of a set's genes between two places, as far as z in the set's basis. Returns their number. */
    int load(GeneSet set, Matrix basis, int from, int to) {
        GeneSet.Rotation rotation = set.rotation();
        int genes = 0;
        for (; genes < Math.min(WIDTH, to - from) && firstCells[genes] < MOST_CELLS; genes++) {
            int cells = copy(genes, set.rows()[from + genes] * table.width());
            firstCells[genes + 1] = rotation == null ? cells : 0;
        }
        x = x.resized(x.rows, genes);
        for (int s = 0; s < x.rows && genes < WIDTH; s++) {
            Arrays.fill(x.data, x.index(s, genes), x.index(s, WIDTH), 0);
        }
        nuisance = x.project(packed.nuisance, nuisance);
        z = x.project(basis, z);
        GeneKernels.ACTIVE.subtractProducts(genes, squares, nuisance.row(0), nuisance.row(0), nuisance.rows, squares);
        for (int gene = 0; gene < genes; gene++) {
            squares.set(gene, Math.max(0, squares.get(gene)) + least.get(gene));
        }
        if (rotation != null) {
            rescale(rotation.squares(), from);
        }
        return genes;
    }

    /** Copies the gene that starts here in the table. Returns the number of missing cells up to its last. */
    private int copy(int gene, int start) {
        double[] values = table.values();
        double[] columns = x.data;
        int cells = firstCells[gene];
        double sum = 0;
        for (int from = start, end = start + x.rows, to = x.index(0, gene); from < end; from++, to += WIDTH) {
            double value = values[from];
            if (Double.isNaN(value)) {
                value = 0;
                geneOfCell[cells] = gene;
                sampleOfCell[cells++] = from - start;
            }
            columns[to] = value;
            sum += value * value;
        }
        squares.set(gene, sum);
        least.set(gene, FAINT * sum + Double.MIN_NORMAL);
        return cells;
    }

    private void rescale(double[] wanted, int from) {
        for (int gene = 0; gene < x.genes; gene++) {
            factors.set(gene, Math.sqrt(wanted[from + gene]) / Math.sqrt(squares.get(gene)));
            squares.set(gene, wanted[from + gene]);
            least.set(gene, FAINT * wanted[from + gene]);
        }
        z = z.weighted(factors, z);
    }

    /** Goes on from z to a family's y. */
    GeneColumns project(int f) {
        y[f] = z.project(packed.families.get(f).vectors(), y[f]);
        return y[f];
    }
}
