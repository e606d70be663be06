package org.kmrank.engine.cpu.pairs;

import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;
import static org.kmrank.engine.cpu.pairs.ScalarPairKernels.BITS_OF_ONE;
import static org.kmrank.engine.cpu.pairs.ScalarPairKernels.FRACTION;
import static org.kmrank.engine.cpu.pairs.ScalarPairKernels.FRACTION_BITS;
import static org.kmrank.engine.cpu.pairs.ScalarPairKernels.LOG_2;
import static org.kmrank.engine.cpu.pairs.ScalarPairKernels.LOG_OF_MIDDLE;
import static org.kmrank.engine.cpu.simd.Vectors.bounded;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;
import org.kmrank.engine.cpu.simd.Vectors;

/**
 * The pair kernels on the Vector API. Tiles are written out, and are as wide as AVX2's 16 registers allow. No helper
 * takes a vector: C2 stops inlining in methods this large, and a vector that crosses a call is allocated. Nor is
 * a loop's own variable ever the receiver of an operation, since C2 knows its class only if a profile happens to be ready.
 */
final class VectorPairKernels implements PairKernels {
    private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;
    private static final int WIDTH = SPECIES.length();

    private static final long BITS_OF_TWO_TO_THE_52 = Double.doubleToLongBits(0x1p52);

    private VectorPairKernels() {}

    /** Returns the interface, so that verifying the caller does not load this class where the module is absent. */
    static PairKernels create() {
        return Vectors.HAS_FMA ? new VectorPairKernels() : new ScalarPairKernels();
    }

    @Override
    public void weigh(double[] weights, double[] panel, double[] out, double[] sums) {
        DoubleVector sum0 = DoubleVector.zero(SPECIES);
        DoubleVector sum1 = DoubleVector.zero(SPECIES);
        DoubleVector sum2 = DoubleVector.zero(SPECIES);
        DoubleVector sum3 = DoubleVector.zero(SPECIES);
        for (int s = 0, at = 0; at < weights.length * PANEL; s++, at = bounded(at + PANEL)) {
            DoubleVector weight = broadcast(SPECIES, weights[s]);
            DoubleVector product0 = fromArray(SPECIES, panel, at).mul(weight);
            DoubleVector product1 = fromArray(SPECIES, panel, at + WIDTH).mul(weight);
            DoubleVector product2 = fromArray(SPECIES, panel, at + 2 * WIDTH).mul(weight);
            DoubleVector product3 = fromArray(SPECIES, panel, at + 3 * WIDTH).mul(weight);
            product0.intoArray(out, at);
            product1.intoArray(out, at + WIDTH);
            product2.intoArray(out, at + 2 * WIDTH);
            product3.intoArray(out, at + 3 * WIDTH);
            sum0 = product0.add(sum0);
            sum1 = product1.add(sum1);
            sum2 = product2.add(sum2);
            sum3 = product3.add(sum3);
        }
        sum0.intoArray(sums, 0);
        sum1.intoArray(sums, WIDTH);
        sum2.intoArray(sums, 2 * WIDTH);
        sum3.intoArray(sums, 3 * WIDTH);
    }

    @Override
    public void lowerResiduals(Gains gains, double[] xy, double[] squares, double[] least) {
        double[] keeps = gains.keep();
        double[] weights = gains.weight();
        DoubleVector eta0 = DoubleVector.zero(SPECIES);
        DoubleVector eta1 = DoubleVector.zero(SPECIES);
        DoubleVector eta2 = DoubleVector.zero(SPECIES);
        DoubleVector eta3 = DoubleVector.zero(SPECIES);
        DoubleVector residual0 = fromArray(SPECIES, squares, 0);
        DoubleVector residual1 = fromArray(SPECIES, squares, WIDTH);
        DoubleVector residual2 = fromArray(SPECIES, squares, 2 * WIDTH);
        DoubleVector residual3 = fromArray(SPECIES, squares, 3 * WIDTH);
        for (int s = 0, at = 0; at < keeps.length * PANEL; s++, at = bounded(at + PANEL)) {
            DoubleVector keep = broadcast(SPECIES, keeps[s]);
            DoubleVector loss = broadcast(SPECIES, -weights[s]);
            eta0 = keep.fma(eta0, fromArray(SPECIES, xy, at));
            eta1 = keep.fma(eta1, fromArray(SPECIES, xy, at + WIDTH));
            eta2 = keep.fma(eta2, fromArray(SPECIES, xy, at + 2 * WIDTH));
            eta3 = keep.fma(eta3, fromArray(SPECIES, xy, at + 3 * WIDTH));
            residual0 = loss.mul(eta0).fma(eta0, residual0);
            residual1 = loss.mul(eta1).fma(eta1, residual1);
            residual2 = loss.mul(eta2).fma(eta2, residual2);
            residual3 = loss.mul(eta3).fma(eta3, residual3);
        }
        DoubleVector penalty = broadcast(SPECIES, gains.penalty());
        penalty.mul(residual0).min(fromArray(SPECIES, least, 0)).intoArray(least, 0);
        penalty.mul(residual1).min(fromArray(SPECIES, least, WIDTH)).intoArray(least, WIDTH);
        penalty.mul(residual2).min(fromArray(SPECIES, least, 2 * WIDTH)).intoArray(least, 2 * WIDTH);
        penalty.mul(residual3).min(fromArray(SPECIES, least, 3 * WIDTH)).intoArray(least, 3 * WIDTH);
    }

    @Override
    public void advance(TargetFilters state, double[] steps, double[] xx, double[] xy, int from, int to) {
        for (int lane = 0; lane < PANEL; lane += 2 * WIDTH) {
            advanceTwoVectors(state, lane, steps, xx, xy, from, to);
        }
    }

    private static void advanceTwoVectors(
            TargetFilters state, int lane, double[] steps, double[] xx, double[] xy, int from, int to) {
        DoubleVector D0 = fromArray(SPECIES, state.D, lane);
        DoubleVector D1 = fromArray(SPECIES, state.D, lane + WIDTH);
        DoubleVector N0 = fromArray(SPECIES, state.N, lane);
        DoubleVector N1 = fromArray(SPECIES, state.N, lane + WIDTH);
        DoubleVector E0 = fromArray(SPECIES, state.E, lane);
        DoubleVector E1 = fromArray(SPECIES, state.E, lane + WIDTH);
        DoubleVector A0 = fromArray(SPECIES, state.A, lane);
        DoubleVector A1 = fromArray(SPECIES, state.A, lane + WIDTH);
        DoubleVector B0 = fromArray(SPECIES, state.B, lane);
        DoubleVector B1 = fromArray(SPECIES, state.B, lane + WIDTH);
        for (int s = from, at = from * PANEL + lane; s < to; s++, at += PANEL) {
            DoubleVector q = broadcast(SPECIES, steps[s]);

            DoubleVector square = fromArray(SPECIES, xx, at);
            DoubleVector product = fromArray(SPECIES, xy, at);
            DoubleVector after = product.fma(D0, E0);
            B0 = square.fma(A0, product.fma(after.add(E0), B0));
            E0 = after;
            N0 = square.fma(D0, N0);
            D0 = q.fma(N0, D0);
            A0 = q.fma(B0, A0);

            square = fromArray(SPECIES, xx, at + WIDTH);
            product = fromArray(SPECIES, xy, at + WIDTH);
            after = product.fma(D1, E1);
            B1 = square.fma(A1, product.fma(after.add(E1), B1));
            E1 = after;
            N1 = square.fma(D1, N1);
            D1 = q.fma(N1, D1);
            A1 = q.fma(B1, A1);

            // A store keeps C2 from hoisting the next samples' loads when it unrolls, which would spill registers.
            A0.intoArray(state.A, lane);
            A1.intoArray(state.A, lane + WIDTH);
        }
        D0.intoArray(state.D, lane);
        D1.intoArray(state.D, lane + WIDTH);
        N0.intoArray(state.N, lane);
        N1.intoArray(state.N, lane + WIDTH);
        E0.intoArray(state.E, lane);
        E1.intoArray(state.E, lane + WIDTH);
        B0.intoArray(state.B, lane);
        B1.intoArray(state.B, lane + WIDTH);
    }

    @Override
    public void roughLogs(double[] values, double[] out) {
        for (int at = 0; at < values.length; at += WIDTH) {
            LongVector bits = fromArray(SPECIES, values, at).reinterpretAsLongs();
            // Set into the fraction of 2^52, a small integer becomes a double without a conversion, which AVX2 lacks.
            DoubleVector exponent = bits.lanewise(VectorOperators.LSHR, FRACTION_BITS)
                    .or(BITS_OF_TWO_TO_THE_52)
                    .reinterpretAsDoubles()
                    .sub(0x1p52 + Double.MAX_EXPONENT);
            DoubleVector u = bits.and(FRACTION)
                    .or(BITS_OF_ONE)
                    .reinterpretAsDoubles()
                    .fma(broadcast(SPECIES, 1 / 1.5), broadcast(SPECIES, -1));
            DoubleVector series = u.fma(broadcast(SPECIES, -1.0 / 6), broadcast(SPECIES, 1.0 / 5));
            series = u.fma(series, broadcast(SPECIES, -1.0 / 4));
            series = u.fma(series, broadcast(SPECIES, 1.0 / 3));
            series = u.fma(series, broadcast(SPECIES, -1.0 / 2));
            series = u.fma(series, broadcast(SPECIES, 1));
            u.fma(series, exponent.fma(broadcast(SPECIES, LOG_2), broadcast(SPECIES, LOG_OF_MIDDLE)))
                    .intoArray(out, at);
        }
    }
}
