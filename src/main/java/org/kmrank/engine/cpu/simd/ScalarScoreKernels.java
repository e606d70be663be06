package org.kmrank.engine.cpu.simd;

import static org.kmrank.engine.cpu.simd.BinarySeries.BITS_OF_WHOLE;
import static org.kmrank.engine.cpu.simd.BinarySeries.CARRY;
import static org.kmrank.engine.cpu.simd.BinarySeries.FRACTION;
import static org.kmrank.engine.cpu.simd.BinarySeries.FRACTION_BITS;
import static org.kmrank.engine.cpu.simd.BinarySeries.LEAST_M;
import static org.kmrank.engine.cpu.simd.BinarySeries.WHOLE;
import static org.kmrank.engine.cpu.simd.BinarySeries.WHOLE_AND_BIAS;
import static org.kmrank.engine.cpu.simd.GeneColumns.ORIGIN;
import static org.kmrank.engine.cpu.simd.GeneColumns.WIDTH;
import static org.kmrank.engine.cpu.simd.ScalarMatrixKernels.fma;

import org.kmrank.engine.cpu.simd.GeneColumns.Row;

/** The score's kernels in plain Java, which give the same bits as the vector ones. */
final class ScalarScoreKernels implements ScoreKernels {
    @Override
    public void subtractLogs(GeneColumns x, Row floor, double[] shifts, Row power, GeneColumns logs) {
        for (int gene = 0; gene < x.genes; gene++) {
            subtractLogs(x.data, ORIGIN + gene, floor.get(gene), shifts, power.get(gene), logs.data);
        }
    }

    private static void subtractLogs(double[] x, int at, double floor, double[] shifts, double power, double[] logs) {
        for (int c = 0; c < shifts.length; c++, at += WIDTH) {
            double value = x[at];
            value = shifts[c] + (value > floor ? value : floor);
            x[at] = value;
            long bits = Double.doubleToRawLongBits(value) + CARRY;
            double e = Double.longBitsToDouble(bits >>> FRACTION_BITS | BITS_OF_WHOLE) - WHOLE_AND_BIAS;
            double m = Double.longBitsToDouble((bits & FRACTION) + LEAST_M);
            double s = (m - 1) / (m + 1);
            double square = s * s;
            double sum = fma(BinarySeries.LOG_15, square, BinarySeries.LOG_13);
            sum = fma(square, sum, BinarySeries.LOG_11);
            sum = fma(square, sum, BinarySeries.LOG_9);
            sum = fma(square, sum, BinarySeries.LOG_7);
            sum = fma(square, sum, BinarySeries.LOG_5);
            sum = fma(square, sum, BinarySeries.LOG_3);
            sum = fma(square, sum, BinarySeries.LOG_1);
            logs[at] -= power * fma(s, sum, e);
        }
    }

    @Override
    public void toRatios(GeneColumns logs) {
        for (int gene = 0; gene < logs.genes; gene++) {
            toRatios(logs.data, ORIGIN + gene, ORIGIN + logs.rows * WIDTH);
        }
    }

    private static void toRatios(double[] logs, int from, int to) {
        double peak = logs[from];
        for (int at = from; at < to; at += WIDTH) {
            double log = logs[at];
            if (log > peak) {
                peak = log;
            }
        }
        for (int at = from; at < to; at += WIDTH) {
            double log = logs[at] - peak;
            log = log > LEAST_LOG2 ? log : LEAST_LOG2;
            double n = log + WHOLE;
            double f = log - (n - WHOLE);
            double sum = fma(BinarySeries.EXP_10, f, BinarySeries.EXP_9);
            sum = fma(f, sum, BinarySeries.EXP_8);
            sum = fma(f, sum, BinarySeries.EXP_7);
            sum = fma(f, sum, BinarySeries.EXP_6);
            sum = fma(f, sum, BinarySeries.EXP_5);
            sum = fma(f, sum, BinarySeries.EXP_4);
            sum = fma(f, sum, BinarySeries.EXP_3);
            sum = fma(f, sum, BinarySeries.EXP_2);
            sum = fma(f, sum, BinarySeries.EXP_1);
            logs[at] = Double.longBitsToDouble(
                    Double.doubleToRawLongBits(fma(f, sum, 1)) + (Double.doubleToRawLongBits(n) << FRACTION_BITS));
        }
    }

    @Override
    public void addPosteriors(
            double[] weights, int from, int to, GeneColumns L, GeneColumns r, Row before, GeneColumns sums) {
        double[] likelihoods = L.data;
        double[] residuals = r.data;
        double[] out = sums.data;
        for (int gene = 0; gene < L.genes; gene++) {
            double whole = before.get(gene);
            int first = ORIGIN + gene;
            double mass = out[first];
            double left = out[first + WIDTH];
            double explained = out[first + 2 * WIDTH];
            for (int c = from, at = first + from * WIDTH; c < to; c++, at += WIDTH) {
                double p = weights[c] * likelihoods[at];
                double residual = residuals[at];
                mass += p;
                left = fma(p, residual, left);
                explained = fma(p, whole - residual, explained);
            }
            out[first] = mass;
            out[first + WIDTH] = left;
            out[first + 2 * WIDTH] = explained;
        }
    }

    @Override
    public void addMoments(
            GeneColumns curve, Row offset, Row mass, GeneColumns means, GeneColumns squares, GeneColumns products) {
        double[] values = curve.data;
        int end = ORIGIN + curve.rows * WIDTH;
        for (int gene = 0; gene < curve.genes; gene++) {
            double shift = offset.get(gene);
            double weight = mass.get(gene);
            double start = values[ORIGIN + gene] + shift;
            for (int at = ORIGIN + gene; at < end; at += WIDTH) {
                double value = values[at] + shift;
                double weighted = weight * value;
                means.data[at] += weighted;
                squares.data[at] = fma(weighted, value, squares.data[at]);
                products.data[at] = fma(weighted, start, products.data[at]);
            }
        }
    }
}
