package org.kmrank.engine.cpu;

import static jdk.incubator.vector.DoubleVector.fromArray;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The widest cores start four multiply-adds a cycle and finish each four cycles later, so it takes 16 vectors to keep
 * them busy. A step has no operand but its own vector, so that these fit AVX2's 16 registers.
 */
final class VectorChains implements FmaChains {
    private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;
    private static final int WIDTH = SPECIES.length();

    private VectorChains() {}

    /** Returns the interface, so that verifying the caller does not load this class where the module is absent. */
    static FmaChains create() {
        return new VectorChains();
    }

    @Override
    public int chains() {
        return 16 * WIDTH;
    }

    @Override
    public void advance(double[] values) {
        DoubleVector x0 = fromArray(SPECIES, values, 0);
        DoubleVector x1 = fromArray(SPECIES, values, WIDTH);
        DoubleVector x2 = fromArray(SPECIES, values, 2 * WIDTH);
        DoubleVector x3 = fromArray(SPECIES, values, 3 * WIDTH);
        DoubleVector x4 = fromArray(SPECIES, values, 4 * WIDTH);
        DoubleVector x5 = fromArray(SPECIES, values, 5 * WIDTH);
        DoubleVector x6 = fromArray(SPECIES, values, 6 * WIDTH);
        DoubleVector x7 = fromArray(SPECIES, values, 7 * WIDTH);
        DoubleVector x8 = fromArray(SPECIES, values, 8 * WIDTH);
        DoubleVector x9 = fromArray(SPECIES, values, 9 * WIDTH);
        DoubleVector x10 = fromArray(SPECIES, values, 10 * WIDTH);
        DoubleVector x11 = fromArray(SPECIES, values, 11 * WIDTH);
        DoubleVector x12 = fromArray(SPECIES, values, 12 * WIDTH);
        DoubleVector x13 = fromArray(SPECIES, values, 13 * WIDTH);
        DoubleVector x14 = fromArray(SPECIES, values, 14 * WIDTH);
        DoubleVector x15 = fromArray(SPECIES, values, 15 * WIDTH);
        for (int step = 0; step < STEPS; step++) {
            x0 = x0.fma(x0, x0);
            x1 = x1.fma(x1, x1);
            x2 = x2.fma(x2, x2);
            x3 = x3.fma(x3, x3);
            x4 = x4.fma(x4, x4);
            x5 = x5.fma(x5, x5);
            x6 = x6.fma(x6, x6);
            x7 = x7.fma(x7, x7);
            x8 = x8.fma(x8, x8);
            x9 = x9.fma(x9, x9);
            x10 = x10.fma(x10, x10);
            x11 = x11.fma(x11, x11);
            x12 = x12.fma(x12, x12);
            x13 = x13.fma(x13, x13);
            x14 = x14.fma(x14, x14);
            x15 = x15.fma(x15, x15);
        }
        x0.intoArray(values, 0);
        x1.intoArray(values, WIDTH);
        x2.intoArray(values, 2 * WIDTH);
        x3.intoArray(values, 3 * WIDTH);
        x4.intoArray(values, 4 * WIDTH);
        x5.intoArray(values, 5 * WIDTH);
        x6.intoArray(values, 6 * WIDTH);
        x7.intoArray(values, 7 * WIDTH);
        x8.intoArray(values, 8 * WIDTH);
        x9.intoArray(values, 9 * WIDTH);
        x10.intoArray(values, 10 * WIDTH);
        x11.intoArray(values, 11 * WIDTH);
        x12.intoArray(values, 12 * WIDTH);
        x13.intoArray(values, 13 * WIDTH);
        x14.intoArray(values, 14 * WIDTH);
        x15.intoArray(values, 15 * WIDTH);
    }
}
