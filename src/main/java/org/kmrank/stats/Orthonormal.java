package org.kmrank.stats;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.ejml.data.DMatrixRMaj;

/**
 * An orthonormal basis, by Gram-Schmidt. The vectors are so long, and there may be none.
 *
 * @param vectors those beside the disjoint ones
 */
public record Orthonormal(int length, Disjoint disjoint, List<double[]> vectors) {
    /** A column of which a smaller share of the squares is left adds nothing. */
    private static final double DEPENDENT = 1e-14;

    /** With this share left, one pass loses a single digit. */
    private static final double PLENTY = 0.01;

    private static final int LONG = 128;

    public Orthonormal(int length, List<double[]> vectors) {
        this(length, Disjoint.NONE, vectors);
    }

    /** A basis of the disjoint vectors and these columns. */
    public static Orthonormal of(int length, Disjoint disjoint, List<double[]> columns) {
        return new Orthonormal(length, disjoint, new Orthonormal(length, disjoint, List.of()).beyond(columns).vectors);
    }

    public static Orthonormal of(int length, List<double[]> columns) {
        return new Orthonormal(length, List.of()).beyond(columns);
    }

    /** A basis of what these columns add to this one. */
    public Orthonormal beyond(List<double[]> columns) {
        return beyond(columns, Double.POSITIVE_INFINITY);
    }

    /** A second pass takes off what rounding left of the first, unless that left over this share of the column's squares. */
    private Orthonormal beyond(List<double[]> columns, double plenty) {
        Orthonormal added = new Orthonormal(length, new ArrayList<>());
        for (double[] column : columns) {
            double[] left = column.clone();
            double whole = dot(column, column);
            double squares = 0;
            for (int pass = 0; pass < 2 && !(squares > plenty * whole); pass++) {
                removeFrom(left);
                added.removeFrom(left);
                squares = dot(left, left);
            }
            if (squares > DEPENDENT * whole) {
                double scale = 1 / Math.sqrt(squares);
                for (int i = 0; i < length; i++) {
                    left[i] *= scale;
                }
                added.vectors.add(left);
            }
        }
        return added;
    }

    /** So many directions orthogonal to this basis, drawn uniformly: the first axes of a random rotation. */
    public Orthonormal randomBeyond(int count, RandomGenerator random) {
        List<double[]> columns = new ArrayList<>();
        while (columns.size() < count) {
            double[] column = new double[length];
            for (int i = 0; i < length; i++) {
                column[i] = random.nextGaussian();
            }
            columns.add(column);
        }
        return beyond(columns, PLENTY);
    }

    /** Leaves in x its residual. */
    public void removeFrom(double[] x) {
        disjoint.removeFrom(x);
        for (double[] vector : vectors) {
            addScaled(-dot(vector, x), vector, x);
        }
    }

    /** What least squares on this basis leaves of x. */
    public double[] residual(double[] x) {
        double[] left = x.clone();
        removeFrom(left);
        return left;
    }

    /** How much of the i-th axis lies within the basis, from 0 to 1. */
    public double leverage(int i) {
        double sum = disjoint.count() == 0 ? 0 : disjoint.values()[i] * disjoint.values()[i];
        for (double[] vector : vectors) {
            sum += vector[i] * vector[i];
        }
        return sum;
    }

    /** The squares that lie within the basis, of a column that counts on these axes only. */
    public double squaresWithin(double[] column, int[] axes) {
        double squares = disjoint.squaresWithin(column, axes);
        for (double[] vector : vectors) {
            double part = 0;
            for (int i : axes) {
                part += vector[i] * column[i];
            }
            squares += part * part;
        }
        return squares;
    }

    public int rank() {
        return disjoint.count() + vectors.size();
    }

    /** A column for each vector. */
    public DMatrixRMaj toMatrix() {
        DMatrixRMaj matrix = new DMatrixRMaj(length, rank());
        for (int j = 0; j < vectors.size(); j++) {
            for (int i = 0; i < length; i++) {
                matrix.unsafe_set(i, j, vectors.get(j)[i]);
            }
        }
        for (int i = 0; i < disjoint.classes().length; i++) {
            if (disjoint.classes()[i] >= 0) {
                matrix.unsafe_set(i, vectors.size() + disjoint.classes()[i], disjoint.values()[i]);
            }
        }
        return matrix;
    }

    /** The product of each of {@link #vectors} with each column: a row for each vector. */
    public DMatrixRMaj coordinates(List<double[]> columns) {
        DMatrixRMaj products = new DMatrixRMaj(vectors.size(), columns.size());
        for (int at = 0; at < products.data.length; at++) {
            products.data[at] = dot(vectors.get(at / columns.size()), columns.get(at % columns.size()));
        }
        return products;
    }

    /** y += alpha x. */
    public static void addScaled(double alpha, double[] x, double[] y) {
        for (int i = 0; i < x.length; i++) {
            y[i] += alpha * x[i];
        }
    }

    public static double dot(double[] a, double[] b) {
        // Four sums do not wait for each other, which pays in a long product.
        double first = 0;
        double second = 0;
        double third = 0;
        double fourth = 0;
        int i = 0;
        for (int end = a.length < LONG ? 0 : a.length - 3; i < end; i += 4) {
            first += a[i] * b[i];
            second += a[i + 1] * b[i + 1];
            third += a[i + 2] * b[i + 2];
            fourth += a[i + 3] * b[i + 3];
        }
        for (; i < a.length; i++) {
            first += a[i] * b[i];
        }
        return (first + second) + (third + fourth);
    }
}
