package org.kmrank.engine.cpu.simd;

import org.kmrank.engine.cpu.simd.GeneColumns.Row;

/**
 * The loops over a block of genes, one gene a lane, once with the Vector API and once without. They sum in a fixed
 * order, and may run on into the block's padding.
 */
public interface GeneKernels {
    GeneKernels ACTIVE = MatrixKernels.ACTIVE.forGenes();

    /** Seven divides the packed size of many dimensions, or nearly. */
    int ENTRIES_OF_A_TILE = 7;

    /** Tells of work done for a fit, so that a long run can move on to kernels that are slow to compile. */
    default void countFit(long flops) {}

    /** Row j of out = sum_t basis_tj z_t. */
    void project(Matrix basis, GeneColumns z, GeneColumns out);

    /** sums += w z', or at least its lower triangle if the sums are symmetric. */
    void addDots(GeneColumns w, GeneColumns z, LaneSums sums);

    /** Row e of out = sum_t terms_te counts_t, for rows that make whole tiles. */
    void sumTerms(Matrix terms, MissingMasks masks, GeneColumns out);

    /**
     * Solves each gene's S g = a by S = L D L', and takes g' a from its figure in the last row. The systems are packed as
     * lower triangles and are spoiled; g holds a at first; the room has as many rows as g.
     */
    void solve(GeneColumns systems, GeneColumns g, GeneColumns room, Row unexplained);

    /** For each gene: precision = cells / max(squares - |c|^2, floor squares), and then c times that. */
    void weigh(GeneColumns c, Row squares, int cells, double floor, Row precision);

    /** out = base - sum of x y over so many successive rows of each; out may be base. */
    void subtractProducts(int genes, Row base, Row x, Row y, int depth, Row out);

    /** out = x y; out may be either. */
    void multiply(int genes, Row x, Row y, Row out);

    /** out = x / max(y, floor). */
    void divide(int genes, Row x, Row y, Row floor, Row out);

    /**
     * The lower triangle of the sum of p g g' over some rows of a table, which hold g and then p. The rest of out, its
     * padding included, is left undefined, and the table ends in spare room for a tile.
     */
    void sumOuterProducts(double[] table, int[] rowStarts, Matrix out);
}
