package org.kmrank.engine.cpu.simd;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** This machine's vectors, for the kernels that use the Vector API. */
public final class Vectors {
    static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;
    static final int LANES = SPECIES.length();

    /** Without the instruction, fma is emulated at a thousandth of the speed. It came with AVX2, but a virtual machine may hide it. */
    public static final boolean HAS_FMA = Processor.hasFma().orElse(SPECIES.vectorBitSize() >= 256);

    /** Those of AVX-512 and of ARM; AVX2 has 16. */
    public static final boolean HAS_32_REGISTERS = LANES == 8 || "aarch64".equals(System.getProperty("os.arch"));

    private Vectors() {}

    /** So many of a product's rows go in tiles of three vectors and at most so many rows, and the rest in pairs. */
    static int inTallTiles(int rows, int tallest) {
        return rows < 3 ? 0 : tallest > 3 || rows % 3 == 0 ? rows : 3 * (rows % 2);
    }

    /** That of the next such tile, which leaves none or at least three of the rows that are left. */
    static int height(int left, int tallest) {
        return left <= tallest ? left : Math.min(tallest, (left + 1) / 2);
    }

    /** Not a constant, as C2 keeps a sum that starts from one on the heap. */
    static DoubleVector zero() {
        return DoubleVector.zero(SPECIES);
    }

    static DoubleVector broadcast(double value) {
        return DoubleVector.broadcast(SPECIES, value);
    }

    /**
     * The same index, in a range that C2 can see. It then folds small constants into the address, where it would spend two
     * instructions on each. Nor does it unroll a loop that steps through this, which would spill a tile's registers.
     */
    public static int bounded(int index) {
        return index & (1 << 30) - 1;
    }

    static DoubleVector load(double[] data, int at) {
        return DoubleVector.fromArray(SPECIES, data, at);
    }

    static DoubleVector fma(DoubleVector a, DoubleVector b, DoubleVector c) {
        return HAS_FMA ? a.fma(b, c) : a.mul(b).add(c);
    }
}
