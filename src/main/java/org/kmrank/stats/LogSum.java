package org.kmrank.stats;

/** A sum of logarithms, taken as the logarithm of a product, which is far cheaper. */
public final class LogSum {
    private static final double FAR = 1e150;

    private double sum;
    private double product = 1;

    /** Adds the logarithm of this. */
    public void add(double factor) {
        product *= factor;
        if (product > FAR || product < 1 / FAR) {
            sum += Math.log(product);
            product = 1;
        }
    }

    public double total() {
        return sum + Math.log(product);
    }
}
