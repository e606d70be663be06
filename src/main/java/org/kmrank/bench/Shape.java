package org.kmrank.bench;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kmrank.data.GeneScales;
import org.kmrank.data.InputException;
import org.kmrank.data.Sampling;
import org.kmrank.data.TimeCourse;
import org.kmrank.engine.PairScan;

/**
 * The size of a problem to time: genes at evenly spaced times, and the dimension of their model.
 *
 * @param missing the share of the cells that are missing
 */
public record Shape(int genes, int times, int dimension, double missing) {
    private static final int FEWEST_CELLS = PairScan.MIN_SHARED;
    private static final int MAX_GENES = 1_000_000;
    private static final int MAX_TIMES = 1_000;
    private static final double MAX_MISSING = 0.5;
    /** A fit of this size takes a core several seconds, and a run makes dozens of them. */
    private static final double MAX_FLOPS_OF_AN_ITERATION = 1.5e9;

    /** A partition of a yeast genome, two long series and a whole genome; each complete and with 3% missing. */
    public static final List<Shape> STANDARD = Stream.of(
                    new Shape(630, 19, 4, 0),
                    new Shape(500, 100, 10, 0),
                    new Shape(2000, 100, 10, 0),
                    new Shape(6000, 48, 6, 0))
            .flatMap(shape -> Stream.of(shape, new Shape(shape.genes, shape.times, shape.dimension, 0.03)))
            .toList();

    public Shape {
        require(genes >= 2 && genes <= MAX_GENES, "from 2 to " + MAX_GENES + " genes, not " + genes);
        require(
                times >= FEWEST_CELLS && times <= MAX_TIMES,
                "from " + FEWEST_CELLS + " to " + MAX_TIMES + " times, not " + times);
        require(
                dimension >= 1 && dimension < Math.min(genes, times),
                "a dimension of at least 1 and below its genes and its times, not " + dimension);
        require(
                missing >= 0 && missing <= MAX_MISSING,
                "a missing share from 0 to " + MAX_MISSING + ", not " + missing);
        // The recursions, and the own system of each gene that lacks a cell, grow with the cube of the dimension.
        double ofIncomplete = missing > 0 ? genes * (3 + dimension + 4 * missing * times) * dimension * dimension : 0;
        double flops = flops(genes, times, dimension) + 20 * Math.pow(dimension, 3) * times + ofIncomplete;
        if (flops > MAX_FLOPS_OF_AN_ITERATION) {
            throw new InputException(
                    "--shape %d,%d,%d is %d times as much work as can be timed; give fewer genes or a lower dimension."
                            .formatted(genes, times, dimension, (long) Math.ceil(flops / MAX_FLOPS_OF_AN_ITERATION)));
        }
    }

    private static void require(boolean holds, String what) {
        if (!holds) {
            throw new InputException("--shape must have " + what + ".");
        }
    }

    private static double flops(double n, double T, double m) {
        return 4 * n * m * T;
    }

    /** The operations that an EM iteration spends on complete genes. What missing cells add is not counted. */
    public double flopsOfAnIteration() {
        return flops(genes, times, dimension);
    }

    /** Standardised genes that are half white factors and half noise. Each keeps at least four of its cells. */
    public TimeCourse course(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double[] factors = IntStream.range(0, dimension * times)
                .mapToDouble(_ -> random.nextGaussian())
                .toArray();
        double[] values = new double[Math.multiplyExact(genes, times)];
        for (int row = 0; row < values.length; row += times) {
            for (int j = 0; j < dimension; j++) {
                double loading = random.nextGaussian() / Math.sqrt(dimension);
                for (int t = 0; t < times; t++) {
                    values[row + t] += loading * factors[j * times + t];
                }
            }
            for (int t = 0, cells = times; t < times; t++) {
                values[row + t] += random.nextGaussian();
                if (random.nextDouble() < missing && cells > FEWEST_CELLS) {
                    values[row + t] = Double.NaN;
                    cells--;
                }
            }
        }
        List<String> names = IntStream.range(0, genes).mapToObj(i -> "g" + i).toList();
        TimeCourse course = new TimeCourse(names, Sampling.even(times), values);
        return GeneScales.of(course).standardise(course);
    }
}
