package org.kmrank.engine.cpu.simd;

/** A sum of logarithms, taken as the logarithm of a product wherever that stays in range. */
public final class LogProduct {
    private static final double SAFE = 1e100;

    private double product = 1;
    private double logarithm;

    public void times(double factor) {
        product *= factor;
        if (product > SAFE || product < 1 / SAFE) {
            logarithm += Math.log(product);
            product = 1;
        }
    }

    public double log() {
        return logarithm + Math.log(product);
    }
}
