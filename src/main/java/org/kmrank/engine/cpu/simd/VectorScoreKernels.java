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
import static org.kmrank.engine.cpu.simd.Vectors.LANES;
import static org.kmrank.engine.cpu.simd.Vectors.bounded;
import static org.kmrank.engine.cpu.simd.Vectors.broadcast;
import static org.kmrank.engine.cpu.simd.Vectors.fma;
import static org.kmrank.engine.cpu.simd.Vectors.load;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import org.kmrank.engine.cpu.simd.GeneColumns.Row;

/** The score's kernels on the Vector API. */
final class VectorScoreKernels implements ScoreKernels {
    /** Its type keeps the verifier from loading this class where the Vector API is absent. */
    static ScoreKernels create() {
        return new VectorScoreKernels();
    }

    @Override
    public void subtractLogs(GeneColumns x, Row floor, double[] shifts, Row power, GeneColumns logs) {
        for (int c = 0; c < shifts.length; c++) {
            subtractLogs(x.genes, x.data, ORIGIN + c * WIDTH, floor, shifts[c], power, logs.data);
        }
    }

    private static void subtractLogs(
            int genes, double[] x, int from, Row floor, double shift, Row power, double[] logs) {
        for (int gene = 0; gene < genes; gene = bounded(gene + LANES)) {
            DoubleVector given = load(x, from + gene);
            DoubleVector least = load(floor.data(), floor.at() + gene);
            DoubleVector value = least.blend(given, least.lt(given)).add(broadcast(shift));
            value.intoArray(x, from + gene);
            LongVector bits = value.reinterpretAsLongs().add(CARRY);
            DoubleVector e = bits.lanewise(VectorOperators.LSHR, FRACTION_BITS)
                    .or(BITS_OF_WHOLE)
                    .reinterpretAsDoubles()
                    .sub(broadcast(WHOLE_AND_BIAS));
            DoubleVector m = bits.and(FRACTION).add(LEAST_M).reinterpretAsDoubles();
            DoubleVector s = m.sub(broadcast(1)).div(m.add(broadcast(1)));
            DoubleVector square = s.mul(s);
            DoubleVector sum = fma(broadcast(BinarySeries.LOG_15), square, broadcast(BinarySeries.LOG_13));
            sum = fma(square, sum, broadcast(BinarySeries.LOG_11));
            sum = fma(square, sum, broadcast(BinarySeries.LOG_9));
            sum = fma(square, sum, broadcast(BinarySeries.LOG_7));
            sum = fma(square, sum, broadcast(BinarySeries.LOG_5));
            sum = fma(square, sum, broadcast(BinarySeries.LOG_3));
            sum = fma(square, sum, broadcast(BinarySeries.LOG_1));
            load(logs, from + gene)
                    .sub(load(power.data(), power.at() + gene).mul(fma(s, sum, e)))
                    .intoArray(logs, from + gene);
        }
    }

    @Override
    public void toRatios(GeneColumns logs) {
        int end = ORIGIN + logs.rows * WIDTH;
        for (int gene = 0; gene < logs.genes; gene += LANES) {
            subtractLargest(logs.data, ORIGIN + gene, end);
            toPowers(logs.data, ORIGIN + gene, end);
        }
    }

    private static void subtractLargest(double[] logs, int from, int to) {
        DoubleVector peak = load(logs, from);
        for (int at = from; at < to; at = bounded(at + WIDTH)) {
            DoubleVector log = load(logs, at);
            peak = log.blend(peak, log.compare(VectorOperators.LE, peak));
        }
        for (int at = from; at < to; at = bounded(at + WIDTH)) {
            load(logs, at).sub(peak).intoArray(logs, at);
        }
    }

    private static void toPowers(double[] logs, int from, int to) {
        for (int at = from; at < to; at = bounded(at + WIDTH)) {
            DoubleVector given = load(logs, at);
            DoubleVector least = broadcast(LEAST_LOG2);
            DoubleVector log = least.blend(given, least.lt(given));
            DoubleVector n = log.add(broadcast(WHOLE));
            DoubleVector f = log.sub(n.sub(broadcast(WHOLE)));
            DoubleVector sum = fma(broadcast(BinarySeries.EXP_10), f, broadcast(BinarySeries.EXP_9));
            sum = fma(f, sum, broadcast(BinarySeries.EXP_8));
            sum = fma(f, sum, broadcast(BinarySeries.EXP_7));
            sum = fma(f, sum, broadcast(BinarySeries.EXP_6));
            sum = fma(f, sum, broadcast(BinarySeries.EXP_5));
            sum = fma(f, sum, broadcast(BinarySeries.EXP_4));
            sum = fma(f, sum, broadcast(BinarySeries.EXP_3));
            sum = fma(f, sum, broadcast(BinarySeries.EXP_2));
            sum = fma(f, sum, broadcast(BinarySeries.EXP_1));
            fma(f, sum, broadcast(1))
                    .reinterpretAsLongs()
                    .add(n.reinterpretAsLongs().lanewise(VectorOperators.LSHL, FRACTION_BITS))
                    .reinterpretAsDoubles()
                    .intoArray(logs, at);
        }
    }

    @Override
    public void addPosteriors(
            double[] weights, int from, int to, GeneColumns L, GeneColumns r, Row before, GeneColumns sums) {
        for (int gene = 0; gene < L.genes; gene += LANES) {
            addPosteriors(weights, from, to, L.data, r.data, before, sums.data, gene);
        }
    }

    private static void addPosteriors(
            double[] weights, int from, int to, double[] L, double[] r, Row before, double[] sums, int gene) {
        int first = ORIGIN + gene;
        DoubleVector whole = load(before.data(), before.at() + gene);
        DoubleVector mass = load(sums, first);
        DoubleVector left = load(sums, first + WIDTH);
        DoubleVector explained = load(sums, first + 2 * WIDTH);
        for (int c = from; c < to; c = bounded(c + 1)) {
            DoubleVector p = broadcast(weights[c]).mul(load(L, first + c * WIDTH));
            DoubleVector residual = load(r, first + c * WIDTH);
            mass = p.add(mass);
            left = fma(p, residual, left);
            explained = fma(p, whole.sub(residual), explained);
        }
        mass.intoArray(sums, first);
        left.intoArray(sums, first + WIDTH);
        explained.intoArray(sums, first + 2 * WIDTH);
    }

    @Override
    public void addMoments(
            GeneColumns curve, Row offset, Row mass, GeneColumns means, GeneColumns squares, GeneColumns products) {
        for (int t = 0; t < curve.rows; t++) {
            addMoments(curve, t, offset, mass, means.data, squares.data, products.data);
        }
    }

    private static void addMoments(
            GeneColumns curve, int t, Row offset, Row mass, double[] means, double[] squares, double[] products) {
        for (int gene = 0; gene < curve.genes; gene = bounded(gene + LANES)) {
            int at = ORIGIN + t * WIDTH + gene;
            DoubleVector shift = load(offset.data(), offset.at() + gene);
            DoubleVector value = load(curve.data, at).add(shift);
            DoubleVector weighted = load(mass.data(), mass.at() + gene).mul(value);
            load(means, at).add(weighted).intoArray(means, at);
            fma(weighted, value, load(squares, at)).intoArray(squares, at);
            fma(weighted, load(curve.data, ORIGIN + gene).add(shift), load(products, at))
                    .intoArray(products, at);
        }
    }
}
