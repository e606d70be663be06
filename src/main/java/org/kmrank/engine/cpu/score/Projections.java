package org.kmrank.engine.cpu.score;

import static org.kmrank.engine.Components.FAINT;

import java.util.Arrays;
import org.kmrank.engine.GeneSet;
import org.kmrank.engine.ScoreTable;
import org.kmrank.engine.cpu.score.PackedModel.Family;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.Matrix;

/** The products of one block of a set's genes with a model's vectors. The scratch buffers serve block after block. */
final class Projections {
    private static final int[] NONE = {};

    /** The genes, with 0 in each missing cell. */
    GeneColumns x;

    GeneColumns nuisance;
    GeneColumns z;
    /** v' z, for each family. */
    final GeneColumns[] y;
    /** sum_i f_i y_i^2 at each level, for each family. */
    final GeneColumns[] filtered;

    /** |x|^2 - |nuisance' x|^2, and the least that any q may be. */
    final double[] squares = new double[GeneColumns.WIDTH];

    final double[] least = new double[GeneColumns.WIDTH];
    final int[][] missing = new int[GeneColumns.WIDTH][];

    private final ScoreTable table;
    private final PackedModel packed;
    private final GeneSet set;
    private final Matrix basis;
    private final GeneColumns scratch;

    Projections(ScoreTable table, PackedModel packed, GeneSet set) {
        this.table = table;
        this.packed = packed;
        this.set = set;
        basis = set.rotation() == null ? packed.basis : Matrix.of(set.rotation().basis());
        x = buffer(table.width());
        nuisance = buffer(packed.nuisance.columns);
        z = buffer(basis.columns);
        scratch = buffer(basis.columns);
        y = packed.families.stream().map(family -> buffer(family.rank())).toArray(GeneColumns[]::new);
        filtered =
                packed.families.stream().map(family -> buffer(family.levels())).toArray(GeneColumns[]::new);
    }

    private static GeneColumns buffer(int rows) {
        return new GeneColumns(rows, GeneColumns.WIDTH);
    }

    /** Takes the block of the set's genes that starts here, as far as z. Returns its number of genes. */
    int load(int from) {
        int[] rows = Arrays.copyOfRange(set.rows(), from, Math.min(set.rows().length, from + GeneColumns.WIDTH));
        x = x.load(table.values(), rows);
        for (int gene = 0; gene < rows.length; gene++) {
            fillGaps(gene, rows[gene] * table.width());
        }
        nuisance = x.project(packed.nuisance, nuisance);
        z = x.project(basis, z);
        GeneSet.Rotation rotation = set.rotation();
        for (int gene = 0; gene < rows.length; gene++) {
            least[gene] = FAINT * squares[gene] + Double.MIN_NORMAL;
            for (int j = 0; j < nuisance.rows; j++) {
                squares[gene] -= nuisance.get(j, gene) * nuisance.get(j, gene);
            }
            squares[gene] = Math.max(0, squares[gene]) + least[gene];
            if (rotation != null) {
                rescale(gene, rotation.squares()[from + gene]);
            }
        }
        return rows.length;
    }

    /** Goes on from z to every family's y and filtered. */
    void filter() {
        for (int f = 0; f < y.length; f++) {
            Family family = packed.families.get(f);
            // A white noise has no vectors, and its filtered stays zero.
            if (family.rank() > 0) {
                y[f] = z.project(family.vectors(), y[f]);
                filtered[f] = y[f].squared(scratch).project(family.filters(), filtered[f]);
            }
        }
    }

    private void fillGaps(int gene, int start) {
        double[] values = table.values();
        double sum = 0;
        int[] absent = NONE;
        for (int s = 0; s < table.width(); s++) {
            double value = values[start + s];
            if (Double.isNaN(value)) {
                x.set(s, gene, 0);
                absent = Arrays.copyOf(absent, absent.length + 1);
                absent[absent.length - 1] = s;
            } else {
                sum += value * value;
            }
        }
        squares[gene] = sum;
        missing[gene] = absent;
    }

    private void rescale(int gene, double wanted) {
        double factor = Math.sqrt(wanted) / Math.sqrt(squares[gene]);
        for (int j = 0; j < z.rows; j++) {
            z.set(j, gene, factor * z.get(j, gene));
        }
        squares[gene] = wanted;
        least[gene] = FAINT * wanted;
        missing[gene] = NONE;
    }
}
