package org.kmrank.rank;

import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.Workers;
import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.Gram;

/**
 * Genes as the score sees them: no cell missing, and mapped so that an unregulated gene is white noise.
 *
 * @param values one row a gene
 * @param squares each gene's sum of squares
 * @param freedom each gene's observed cells, less the directions that the mapping removed
 */
record Panel(int width, double[] values, double[] squares, double[] freedom) {
    /** A gene that lies wholly in a removed direction is left as this much noise, not as rounding error. */
    private static final double FAINT = 1e-12;

    /** Maps centred genes by a symmetric matrix that removes so many directions. */
    static Panel of(TimeCourse centred, DMatrixRMaj mapping, int removed, Workers workers) {
        int n = centred.geneCount();
        int width = centred.sampleCount();
        Panel panel = new Panel(width, centred.values().clone(), new double[n], new double[n]);
        GeneColumns.Basis basis = new GeneColumns.Basis(mapping);
        workers.forEach(GeneColumns.chunks(IntStream.range(0, n).toArray()), rows -> {
            for (int row : rows) {
                panel.freedom[row] = Math.max(1, fillGaps(panel.values, row * width, width) - removed);
            }
            GeneColumns.of(panel.values, width, rows).project(basis).copyTo(panel.values, rows);
            for (int row : rows) {
                panel.squares[row] = sumOfSquares(panel.values, row * width, width)
                        + FAINT * sumOfSquares(centred.values(), row * width, width);
            }
        });
        return panel;
    }

    private static double sumOfSquares(double[] x, int from, int count) {
        double sum = 0;
        for (int cell = from; cell < from + count; cell++) {
            sum += Double.isNaN(x[cell]) ? 0 : x[cell] * x[cell];
        }
        return sum;
    }

    /**
     * Gives each missing cell its mean between its two neighbours under the gene's own autocorrelation: nothing for a gene
     * that looks like noise, and nearly their average for a smooth one. Returns the number of observed cells.
     */
    private static int fillGaps(double[] x, int from, int width) {
        int seen = 0;
        for (int cell = from; cell < from + width; cell++) {
            seen += Double.isNaN(x[cell]) ? 0 : 1;
        }
        if (seen == width) {
            return seen;
        }
        double[] known = new double[width + 2];
        double squares = 0;
        double lagged = 0;
        for (int i = 1; i <= width; i++) {
            known[i] = Double.isNaN(x[from + i - 1]) ? 0 : x[from + i - 1];
            squares += known[i] * known[i];
            lagged += known[i] * known[i - 1];
        }
        double a = Math.max(0, lagged / squares);
        for (int i = 1; i <= width; i++) {
            if (Double.isNaN(x[from + i - 1])) {
                x[from + i - 1] = a / (1 + a * a) * (known[i - 1] + known[i + 1]);
            }
        }
        return seen;
    }

    int size() {
        return squares.length;
    }

    double variance(int gene) {
        return squares[gene] / freedom[gene];
    }

    /** Room for a block of this panel's genes, or for as many figures of each. */
    GeneColumns room() {
        return new GeneColumns(width, GeneColumns.WIDTH);
    }

    /** The sum of weight x x' / |x|^2 over some genes x. */
    DMatrixRMaj weightedGram(int[] genes, double[] weights) {
        Gram gram = new Gram(width);
        GeneColumns room = room();
        double[] ofBlock = new double[GeneColumns.WIDTH];
        for (int[] rows : GeneColumns.chunks(genes)) {
            for (int gene = 0; gene < rows.length; gene++) {
                ofBlock[gene] = weights[rows[gene]] / squares[rows[gene]];
            }
            gram.add(room.load(values, rows), ofBlock);
        }
        return gram.drain();
    }
}
