package org.kmrank.engine.cpu.em;

import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;

import org.kmrank.engine.cpu.simd.GeneColumns;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;
import org.kmrank.engine.cpu.simd.GeneKernels;
import org.kmrank.engine.cpu.simd.LogProduct;

/** The sums over genes of log 1 / R and of squares / R. Each column of the blocks keeps its own until they are drained. */
final class NoiseSums {
    /** Standardised genes have precisions from about 1 to 10,000, so this many multiply far within range. */
    private static final int BLOCKS_OF_A_PRODUCT = 8;

    private final GeneColumns columns = new GeneColumns(2, WIDTH);
    private final Row products = columns.row(0);
    private final Row negatedSquares = columns.row(1);
    private int blocks;
    private double logPrecisions;

    NoiseSums() {
        products.fill(1);
    }

    void add(GeneBlock block, Row precision) {
        if (block.size() == WIDTH) {
            GeneKernels.ACTIVE.multiply(WIDTH, products, precision, products);
            GeneKernels.ACTIVE.subtractProducts(WIDTH, negatedSquares, block.squares, precision, 1, negatedSquares);
        } else {
            // The kernels would run on into the padding.
            for (int gene = 0; gene < block.size(); gene++) {
                products.set(gene, products.get(gene) * precision.get(gene));
                negatedSquares.set(gene, negatedSquares.get(gene) - block.squares.get(gene) * precision.get(gene));
            }
        }
        if (++blocks == BLOCKS_OF_A_PRODUCT) {
            takeLogarithms();
        }
    }

    private void takeLogarithms() {
        LogProduct product = new LogProduct();
        for (int gene = 0; gene < WIDTH; gene += 2) {
            product.times(products.get(gene) * products.get(gene + 1));
        }
        logPrecisions += product.log();
        products.fill(1);
        blocks = 0;
    }

    double drainLogPrecisions() {
        takeLogarithms();
        double sum = logPrecisions;
        logPrecisions = 0;
        return sum;
    }

    double drainWeightedSquares() {
        double sum = 0;
        for (int gene = 0; gene < WIDTH; gene += 2) {
            sum -= negatedSquares.get(gene) + negatedSquares.get(gene + 1);
        }
        negatedSquares.fill(0);
        return sum;
    }
}
