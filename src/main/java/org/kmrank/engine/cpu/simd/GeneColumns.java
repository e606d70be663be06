package org.kmrank.engine.cpu.simd;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A block of genes, one column each, so that they lie across vector lanes. It stays in cache from one product to the
 * next. EM works on such blocks, and so does the score.
 */
public final class GeneColumns {
    /** Three and five vectors of any width divide it. As a constant, it frees the kernels of index arithmetic. */
    public static final int WIDTH = 120;

    /** With the array's header, this puts the first value one cache line after the start of the object. */
    static final int ORIGIN = 6;

    /** One figure for each gene of a block. */
    public record Row(double[] data, int at) {
        public double get(int gene) {
            return data[at + gene];
        }

        public void set(int gene, double value) {
            data[at + gene] = value;
        }

        public void fill(double value) {
            Arrays.fill(data, at, at + WIDTH, value);
        }
    }

    public final double[] data;
    public final int rows;
    public final int genes;

    /** Zeros. */
    public GeneColumns(int rows, int genes) {
        this(new double[ORIGIN + rowsOfWholeTiles(rows) * WIDTH], rows, genes);
    }

    private GeneColumns(double[] data, int rows, int genes) {
        this.data = data;
        this.rows = rows;
        this.genes = genes;
    }

    static int rowsOfWholeTiles(int rows) {
        return Math.max(Math.ceilDiv(rows, 3) * 3, Math.ceilDiv(rows, 5) * 5);
    }

    /** The genes and the padding that takes part in sums over them. */
    static int padded(int genes) {
        return Math.ceilDiv(genes, MatrixKernels.LANES) * MatrixKernels.LANES;
    }

    int paddedGenes() {
        return padded(genes);
    }

    /** Cuts a list of genes into those of each block. */
    public static List<int[]> chunks(int[] genes) {
        List<int[]> chunks = new ArrayList<>();
        for (int from = 0; from < genes.length; from += WIDTH) {
            chunks.add(Arrays.copyOfRange(genes, from, Math.min(genes.length, from + WIDTH)));
        }
        return chunks;
    }

    /** Takes the given rows of a table whose rows are so wide. */
    public static GeneColumns of(double[] table, int width, int[] rows) {
        return new GeneColumns(width, rows.length).load(table, rows);
    }

    /** The same in this block's storage, for a table whose rows are as long as this block's columns. */
    public GeneColumns load(double[] table, int[] tableRows) {
        for (int gene = 0; gene < tableRows.length; gene++) {
            setColumn(gene, table, tableRows[gene] * rows);
        }
        for (int i = 0; i < rows && tableRows.length < WIDTH; i++) {
            Arrays.fill(data, index(i, tableRows.length), index(i, WIDTH), 0);
        }
        return resized(rows, tableRows.length);
    }

    /** Writes the genes back as the given rows of a table. */
    public void copyTo(double[] table, int[] tableRows) {
        for (int gene = 0; gene < tableRows.length; gene++) {
            copyColumn(gene, table, tableRows[gene] * rows);
        }
    }

    public void setColumn(int gene, double[] values, int from) {
        for (int i = 0; i < rows; i++) {
            data[ORIGIN + gene + i * WIDTH] = values[from + i];
        }
    }

    public void copyColumn(int gene, double[] values, int to) {
        for (int i = 0; i < rows; i++) {
            values[to + i] = data[ORIGIN + gene + i * WIDTH];
        }
    }

    public int index(int row, int gene) {
        return ORIGIN + row * WIDTH + gene;
    }

    public double get(int row, int gene) {
        return data[index(row, gene)];
    }

    public void set(int row, int gene, double value) {
        data[index(row, gene)] = value;
    }

    public Row row(int row) {
        return new Row(data, index(row, 0));
    }

    /** The same storage as a block of at most as many rows, and of any number of genes. */
    public GeneColumns resized(int rowCount, int geneCount) {
        return new GeneColumns(data, rowCount, geneCount);
    }

    /** vectors' X, in the storage of another block, which has rows enough. */
    public GeneColumns project(Matrix vectors, GeneColumns room) {
        GeneColumns product = room.resized(vectors.columns, genes);
        GeneKernels.ACTIVE.project(vectors, this, product);
        return product;
    }

    /** The square of every value, in the storage of another block. */
    public GeneColumns squared(GeneColumns room) {
        for (int i = 0; i < rows; i++) {
            Row row = row(i);
            GeneKernels.ACTIVE.multiply(genes, row, row, room.row(i));
        }
        return room.resized(rows, genes);
    }

    /** Each gene times its own weight, in the storage of another block. */
    public GeneColumns weighted(Row weights, GeneColumns room) {
        for (int i = 0; i < rows; i++) {
            GeneKernels.ACTIVE.multiply(genes, row(i), weights, room.row(i));
        }
        return room.resized(rows, genes);
    }
}
