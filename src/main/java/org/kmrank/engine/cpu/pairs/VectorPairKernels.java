package org.kmrank.engine.cpu.pairs;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static org.kmrank.engine.cpu.pairs.CpuPairScanner.PANEL;
import static org.kmrank.engine.cpu.simd.Vectors.HAS_32_REGISTERS;
import static org.kmrank.engine.cpu.simd.Vectors.bounded;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;
import org.kmrank.engine.cpu.pairs.Screen.Scratch;
import org.kmrank.engine.pairs.Margins;
import org.kmrank.engine.pairs.TargetGroup;

/**
 * The loops of the screens, each for one source and one panel of targets. {@link Margins} counts their roundings. A
 * comparison with NaN is false, so a pair is dropped only by one that holds.
 *
 * <p>Tiles are written out. No helper takes a vector: C2 stops inlining in methods this large, and a vector that crosses
 * a call is allocated. Nor is a loop's own variable ever the receiver of an operation, since C2 knows its class only if a
 * profile happens to be ready.
 */
final class VectorPairKernels {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    static final int WIDTH = SPECIES.length();

    private static final int FRACTION_BITS = 23;
    private static final int FRACTION = (1 << FRACTION_BITS) - 1;
    private static final int BITS_OF_ONE = Float.floatToIntBits(1);
    private static final int BITS_OF_TWO_TO_THE_23 = Float.floatToIntBits(0x1p23f);
    private static final float LOG_2 = (float) Math.log(2);
    private static final float LOG_OF_MIDDLE = (float) Math.log(1.5);

    private VectorPairKernels() {}

    /** Takes the constant link out of targets that have all the samples of a source, whose squares sum to 1. */
    static void removeLinks(Scratch out, float[] x, float[] present, float[] panels, int panel) {
        FloatVector link0 = FloatVector.zero(SPECIES);
        FloatVector link1 = FloatVector.zero(SPECIES);
        FloatVector link2 = FloatVector.zero(SPECIES);
        FloatVector link3 = FloatVector.zero(SPECIES);
        for (int s = 0, at = bounded(panel); at < panel + x.length * PANEL; s++, at = bounded(at + PANEL)) {
            FloatVector source = broadcast(SPECIES, x[s]);
            link0 = source.fma(fromArray(SPECIES, panels, at), link0);
            link1 = source.fma(fromArray(SPECIES, panels, at + WIDTH), link1);
            link2 = source.fma(fromArray(SPECIES, panels, at + 2 * WIDTH), link2);
            link3 = source.fma(fromArray(SPECIES, panels, at + 3 * WIDTH), link3);
        }
        FloatVector squares0 = FloatVector.zero(SPECIES);
        FloatVector squares1 = FloatVector.zero(SPECIES);
        FloatVector squares2 = FloatVector.zero(SPECIES);
        FloatVector squares3 = FloatVector.zero(SPECIES);
        for (int s = 0, at = 0; at < x.length * PANEL; s++, at = bounded(at + PANEL)) {
            FloatVector source = broadcast(SPECIES, x[s]);
            FloatVector opposite = broadcast(SPECIES, -x[s]);
            FloatVector counts = broadcast(SPECIES, present[s]);
            int row = bounded(panel + at);
            FloatVector rest0 = opposite.fma(link0, fromArray(SPECIES, panels, row));
            FloatVector rest1 = opposite.fma(link1, fromArray(SPECIES, panels, row + WIDTH));
            FloatVector rest2 = opposite.fma(link2, fromArray(SPECIES, panels, row + 2 * WIDTH));
            FloatVector rest3 = opposite.fma(link3, fromArray(SPECIES, panels, row + 3 * WIDTH));
            source.mul(rest0).intoArray(out.xy, at);
            source.mul(rest1).intoArray(out.xy, at + WIDTH);
            source.mul(rest2).intoArray(out.xy, at + 2 * WIDTH);
            source.mul(rest3).intoArray(out.xy, at + 3 * WIDTH);
            squares0 = counts.mul(rest0).fma(rest0, squares0);
            squares1 = counts.mul(rest1).fma(rest1, squares1);
            squares2 = counts.mul(rest2).fma(rest2, squares2);
            squares3 = counts.mul(rest3).fma(rest3, squares3);
        }
        squares0.intoArray(out.squares, 0);
        squares1.intoArray(out.squares, WIDTH);
        squares2.intoArray(out.squares, 2 * WIDTH);
        squares3.intoArray(out.squares, 3 * WIDTH);
    }

    /** Sets the bars to a share of the most that the constant link may leave, and the squares to the least. */
    static void setResidualBars(Scratch panel, float margin, float share) {
        for (int lane = 0; lane < PANEL; lane += WIDTH) {
            FloatVector squares = fromArray(SPECIES, panel.squares, lane);
            FloatVector error = squares.mul(margin).add(Margins.LEAST_ERROR);
            squares.add(error).mul(share).intoArray(panel.bar, lane);
            squares.sub(error).intoArray(panel.squares, lane);
        }
    }

    /** The lanes whose penalised residual, by the {@link Gains} of one drift, exceeds the bar. */
    static long residualsOverBar(Scratch panel, float[] keeps, float[] weights, float[] penalties, int drift) {
        float[] xy = panel.xy;
        FloatVector eta0 = FloatVector.zero(SPECIES);
        FloatVector eta1 = FloatVector.zero(SPECIES);
        FloatVector eta2 = FloatVector.zero(SPECIES);
        FloatVector eta3 = FloatVector.zero(SPECIES);
        FloatVector residual0 = fromArray(SPECIES, panel.squares, 0);
        FloatVector residual1 = fromArray(SPECIES, panel.squares, WIDTH);
        FloatVector residual2 = fromArray(SPECIES, panel.squares, 2 * WIDTH);
        FloatVector residual3 = fromArray(SPECIES, panel.squares, 3 * WIDTH);
        for (int gain = drift, at = 0; at < xy.length; gain += penalties.length, at = bounded(at + PANEL)) {
            FloatVector keep = broadcast(SPECIES, keeps[gain]);
            FloatVector loss = broadcast(SPECIES, -weights[gain]);
            eta0 = keep.fma(eta0, fromArray(SPECIES, xy, at));
            eta1 = keep.fma(eta1, fromArray(SPECIES, xy, at + WIDTH));
            eta2 = keep.fma(eta2, fromArray(SPECIES, xy, at + 2 * WIDTH));
            eta3 = keep.fma(eta3, fromArray(SPECIES, xy, at + 3 * WIDTH));
            residual0 = loss.mul(eta0).fma(eta0, residual0);
            residual1 = loss.mul(eta1).fma(eta1, residual1);
            residual2 = loss.mul(eta2).fma(eta2, residual2);
            residual3 = loss.mul(eta3).fma(eta3, residual3);
        }
        FloatVector penalty = broadcast(SPECIES, penalties[drift]);
        return penalty.mul(residual0)
                        .compare(GT, fromArray(SPECIES, panel.bar, 0))
                        .toLong()
                | penalty.mul(residual1)
                                .compare(GT, fromArray(SPECIES, panel.bar, WIDTH))
                                .toLong()
                        << WIDTH
                | penalty.mul(residual2)
                                .compare(GT, fromArray(SPECIES, panel.bar, 2 * WIDTH))
                                .toLong()
                        << (2 * WIDTH)
                | penalty.mul(residual3)
                                .compare(GT, fromArray(SPECIES, panel.bar, 3 * WIDTH))
                                .toLong()
                        << (3 * WIDTH);
    }

    /** Takes the constant link out of one vector of mixed targets. Returns the lanes in the range of {@link Margins}. */
    static long removeLinks(
            Scratch out, int lane, float[] x, float[] xx, float[] present, TargetGroup group, int panel) {
        float[] values = group.values();
        float[] seen = group.seen();
        FloatVector cells = FloatVector.zero(SPECIES);
        FloatVector sumXx = FloatVector.zero(SPECIES);
        FloatVector sumXy = FloatVector.zero(SPECIES);
        for (int s = 0, at = lane; at < x.length * PANEL; s++, at = bounded(at + PANEL)) {
            FloatVector isSeen = fromArray(SPECIES, seen, panel + at);
            FloatVector square = isSeen.mul(xx[s]);
            square.intoArray(out.xx, at);
            sumXx = square.add(sumXx);
            cells = isSeen.mul(present[s]).add(cells);
            sumXy = fromArray(SPECIES, values, panel + at).mul(x[s]).add(sumXy);
        }
        cells.intoArray(out.cells, lane);
        sumXx.intoArray(out.N, lane);
        FloatVector link = sumXy.div(sumXx);
        FloatVector squares = FloatVector.zero(SPECIES);
        for (int s = 0, at = lane; at < x.length * PANEL; s++, at = bounded(at + PANEL)) {
            FloatVector rest =
                    fromArray(SPECIES, seen, panel + at).mul(-x[s]).fma(link, fromArray(SPECIES, values, panel + at));
            rest.mul(x[s]).intoArray(out.xy, at);
            squares = rest.mul(present[s]).mul(rest).add(squares);
        }
        squares.intoArray(out.squares, lane);
        return sumXx.compare(GT, Margins.LEAST_SQUARES).toLong() << lane;
    }

    /** Sets the bars to the constant link's deviance less the floor. Its determinant is in N. */
    static void setDevianceBars(Scratch panel, float margin, float floor) {
        setResidualBars(panel, margin, 1);
        roughLogs(panel.bar);
        roughLogs(panel.N);
        for (int lane = 0; lane < PANEL; lane += WIDTH) {
            fromArray(SPECIES, panel.cells, lane)
                    .sub(1)
                    .fma(fromArray(SPECIES, panel.bar, lane), fromArray(SPECIES, panel.N, lane))
                    .sub(floor)
                    .intoArray(panel.bar, lane);
        }
    }

    static void startDiffuse(Scratch panel) {
        for (int lane = 0; lane < PANEL; lane += WIDTH) {
            FloatVector zero = FloatVector.zero(SPECIES);
            broadcast(SPECIES, 1).intoArray(panel.D, lane);
            zero.intoArray(panel.N, lane);
            zero.intoArray(panel.E, lane);
            zero.intoArray(panel.A, lane);
            zero.intoArray(panel.B, lane);
            zero.intoArray(panel.exponent, lane);
        }
    }

    /** Divides the filters by the power of two in D, which rounds nothing. */
    static void scaleBack(Scratch panel) {
        for (int lane = 0; lane < PANEL; lane += WIDTH) {
            FloatVector D = fromArray(SPECIES, panel.D, lane);
            IntVector power = D.reinterpretAsInts().and(~FRACTION);
            FloatVector factor = power.neg().add(2 * BITS_OF_ONE).reinterpretAsFloats();
            D.mul(factor).intoArray(panel.D, lane);
            fromArray(SPECIES, panel.N, lane).mul(factor).intoArray(panel.N, lane);
            fromArray(SPECIES, panel.E, lane).mul(factor).intoArray(panel.E, lane);
            fromArray(SPECIES, panel.A, lane).mul(factor).intoArray(panel.A, lane);
            fromArray(SPECIES, panel.B, lane).mul(factor).intoArray(panel.B, lane);
            power.lanewise(LSHR, FRACTION_BITS)
                    .or(BITS_OF_TWO_TO_THE_23)
                    .reinterpretAsFloats()
                    .sub(0x1p23f + Float.MAX_EXPONENT)
                    .add(fromArray(SPECIES, panel.exponent, lane))
                    .intoArray(panel.exponent, lane);
        }
    }

    /** Takes the filters through some samples. steps[s] is the variance of beta's step after s, and one more is read. */
    static void advance(Scratch panel, float[] steps, int from, int to) {
        if (from > 0) {
            scaleBack(panel);
        }
        advanceTile(panel, 0, steps, from, to);
        if (!HAS_32_REGISTERS) {
            advanceTile(panel, 2 * WIDTH, steps, from, to);
        }
    }

    /** Each sample waits eight cycles for the one before. Four vectors fill that time, but 16 registers hold only two. */
    private static void advanceTile(Scratch panel, int lane, float[] steps, int from, int to) {
        FloatVector D0 = fromArray(SPECIES, panel.D, lane);
        FloatVector D1 = fromArray(SPECIES, panel.D, lane + WIDTH);
        FloatVector N0 = fromArray(SPECIES, panel.N, lane);
        FloatVector N1 = fromArray(SPECIES, panel.N, lane + WIDTH);
        FloatVector E0 = fromArray(SPECIES, panel.E, lane);
        FloatVector E1 = fromArray(SPECIES, panel.E, lane + WIDTH);
        FloatVector A0 = fromArray(SPECIES, panel.A, lane);
        FloatVector A1 = fromArray(SPECIES, panel.A, lane + WIDTH);
        FloatVector B0 = fromArray(SPECIES, panel.B, lane);
        FloatVector B1 = fromArray(SPECIES, panel.B, lane + WIDTH);
        FloatVector D2 = fromArray(SPECIES, panel.D, 2 * WIDTH);
        FloatVector D3 = fromArray(SPECIES, panel.D, 3 * WIDTH);
        FloatVector N2 = fromArray(SPECIES, panel.N, 2 * WIDTH);
        FloatVector N3 = fromArray(SPECIES, panel.N, 3 * WIDTH);
        FloatVector E2 = fromArray(SPECIES, panel.E, 2 * WIDTH);
        FloatVector E3 = fromArray(SPECIES, panel.E, 3 * WIDTH);
        FloatVector A2 = fromArray(SPECIES, panel.A, 2 * WIDTH);
        FloatVector A3 = fromArray(SPECIES, panel.A, 3 * WIDTH);
        FloatVector B2 = fromArray(SPECIES, panel.B, 2 * WIDTH);
        FloatVector B3 = fromArray(SPECIES, panel.B, 3 * WIDTH);
        // Read ahead, as a check of bounds amid the arithmetic would keep the old state alive beside the new.
        float step = steps[from];
        for (int s = from, at = bounded(from * PANEL + lane);
                at < to * PANEL;
                s = bounded(s + 1), step = steps[s], at = bounded(at + PANEL)) {
            FloatVector q = broadcast(SPECIES, step);

            FloatVector xx0 = fromArray(SPECIES, panel.xx, at);
            FloatVector xy0 = fromArray(SPECIES, panel.xy, at);
            FloatVector after0 = xy0.fma(D0, E0);
            B0 = xx0.fma(A0, xy0.fma(after0.add(E0), B0));
            E0 = after0;
            N0 = xx0.fma(D0, N0);
            D0 = q.fma(N0, D0);
            A0 = q.fma(B0, A0);

            FloatVector xx1 = fromArray(SPECIES, panel.xx, at + WIDTH);
            FloatVector xy1 = fromArray(SPECIES, panel.xy, at + WIDTH);
            FloatVector after1 = xy1.fma(D1, E1);
            B1 = xx1.fma(A1, xy1.fma(after1.add(E1), B1));
            E1 = after1;
            N1 = xx1.fma(D1, N1);
            D1 = q.fma(N1, D1);
            A1 = q.fma(B1, A1);

            if (HAS_32_REGISTERS) {
                FloatVector xx2 = fromArray(SPECIES, panel.xx, at + 2 * WIDTH);
                FloatVector xy2 = fromArray(SPECIES, panel.xy, at + 2 * WIDTH);
                FloatVector after2 = xy2.fma(D2, E2);
                B2 = xx2.fma(A2, xy2.fma(after2.add(E2), B2));
                E2 = after2;
                N2 = xx2.fma(D2, N2);
                D2 = q.fma(N2, D2);
                A2 = q.fma(B2, A2);

                FloatVector xx3 = fromArray(SPECIES, panel.xx, at + 3 * WIDTH);
                FloatVector xy3 = fromArray(SPECIES, panel.xy, at + 3 * WIDTH);
                FloatVector after3 = xy3.fma(D3, E3);
                B3 = xx3.fma(A3, xy3.fma(after3.add(E3), B3));
                E3 = after3;
                N3 = xx3.fma(D3, N3);
                D3 = q.fma(N3, D3);
                A3 = q.fma(B3, A3);
            }
        }
        D0.intoArray(panel.D, lane);
        D1.intoArray(panel.D, lane + WIDTH);
        N0.intoArray(panel.N, lane);
        N1.intoArray(panel.N, lane + WIDTH);
        E0.intoArray(panel.E, lane);
        E1.intoArray(panel.E, lane + WIDTH);
        A0.intoArray(panel.A, lane);
        A1.intoArray(panel.A, lane + WIDTH);
        B0.intoArray(panel.B, lane);
        B1.intoArray(panel.B, lane + WIDTH);
        if (HAS_32_REGISTERS) {
            D2.intoArray(panel.D, 2 * WIDTH);
            D3.intoArray(panel.D, 3 * WIDTH);
            N2.intoArray(panel.N, 2 * WIDTH);
            N3.intoArray(panel.N, 3 * WIDTH);
            E2.intoArray(panel.E, 2 * WIDTH);
            E3.intoArray(panel.E, 3 * WIDTH);
            A2.intoArray(panel.A, 2 * WIDTH);
            A3.intoArray(panel.A, 3 * WIDTH);
            B2.intoArray(panel.B, 2 * WIDTH);
            B3.intoArray(panel.B, 3 * WIDTH);
        }
    }

    /** The lanes whose deviance, {@code (n - 1) log residual + log determinant}, exceeds the bar. Spoils the filters. */
    static long deviancesOverBar(Scratch panel) {
        long positive = 0;
        for (int lane = 0; lane < PANEL; lane += WIDTH) {
            FloatVector explained = fromArray(SPECIES, panel.B, lane).div(fromArray(SPECIES, panel.N, lane));
            FloatVector residual = fromArray(SPECIES, panel.squares, lane).sub(explained);
            residual.intoArray(panel.B, lane);
            positive |= residual.compare(GT, Float.MIN_NORMAL).toLong() << lane;
        }
        roughLogs(panel.B);
        roughLogs(panel.N);
        long over = 0;
        for (int lane = 0; lane < PANEL; lane += WIDTH) {
            FloatVector logDeterminant = fromArray(SPECIES, panel.exponent, lane)
                    .fma(broadcast(SPECIES, LOG_2), fromArray(SPECIES, panel.N, lane));
            FloatVector deviance =
                    fromArray(SPECIES, panel.cells, lane).sub(1).fma(fromArray(SPECIES, panel.B, lane), logDeterminant);
            over |= deviance.compare(GT, fromArray(SPECIES, panel.bar, lane)).toLong() << lane;
        }
        return positive & over;
    }

    /** In place. A value is 2^exponent times 1.5 (1 + u), with u within a third of 0, where six terms give log(1 + u). */
    static void roughLogs(float[] values) {
        for (int at = 0; at < PANEL; at += WIDTH) {
            IntVector bits = fromArray(SPECIES, values, at).reinterpretAsInts();
            // Set into the fraction of 2^23, a small integer becomes a float without a conversion.
            FloatVector exponent = bits.lanewise(LSHR, FRACTION_BITS)
                    .or(BITS_OF_TWO_TO_THE_23)
                    .reinterpretAsFloats()
                    .sub(0x1p23f + Float.MAX_EXPONENT);
            FloatVector u = bits.and(FRACTION)
                    .or(BITS_OF_ONE)
                    .reinterpretAsFloats()
                    .fma(broadcast(SPECIES, 1 / 1.5f), broadcast(SPECIES, -1));
            FloatVector series = u.fma(broadcast(SPECIES, -1f / 6), broadcast(SPECIES, 1f / 5));
            series = u.fma(series, broadcast(SPECIES, -1f / 4));
            series = u.fma(series, broadcast(SPECIES, 1f / 3));
            series = u.fma(series, broadcast(SPECIES, -1f / 2));
            series = u.fma(series, broadcast(SPECIES, 1));
            u.fma(series, exponent.fma(broadcast(SPECIES, LOG_2), broadcast(SPECIES, LOG_OF_MIDDLE)))
                    .intoArray(values, at);
        }
    }
}
