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

    /** Row j of out = sum_t basis_tj z_t. */
    void project(Matrix basis, GeneColumns z, GeneColumns out);

    /** sums += w z', or at least its lower triangle if the sums are symmetric. */
    void addDots(GeneColumns w, GeneColumns z, LaneSums sums);

    /** Row e of out = sum_t terms_te counts_t, for rows that make whole tiles. */
    void sumTerms(Matrix terms, MissingMasks masks, GeneColumns out);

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
