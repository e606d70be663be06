package org.kmrank.engine.cpu;

import java.util.Optional;
import org.kmrank.engine.cpu.pairs.CpuPairScanner;

/** Independent chains of fused multiply-adds in registers: the most arithmetic that a core can do. */
public interface FmaChains {
    int STEPS = 4096;

    /** Empty where the kernels run as scalar code, or the processor has no such instruction. */
    static Optional<FmaChains> ofThisMachine() {
        return CpuPairScanner.HAS_VECTORS ? Optional.of(VectorChains.create()) : Optional.empty();
    }

    /** Every lane of every vector is one. */
    int chains();

    /** Takes each of so many values through {@link #STEPS} steps of {@code x += x x}. */
    void advance(double[] values);
}
