package org.kmrank.engine.cpu.simd;

import org.jspecify.annotations.Nullable;

/**
 * The few loops of the algebra on small matrices, once with the Vector API and once without. They run over whole tiles of
 * a {@link Matrix}, padding included, and sum in a fixed order. No output may be one of the factors.
 */
public interface MatrixKernels {
    MatrixKernels ACTIVE = choose();

    /** Doubles in one vector. */
    int LANES = ACTIVE.lanes();

    /** Whether a * b + c is rounded once. */
    boolean FUSES = ACTIVE.fuses();

    private static MatrixKernels choose() {
        // Only the C2 compiler turns the Vector API into vector instructions.
        String mode = System.getProperty("java.vm.info", "");
        if (mode.contains("interpreted") || mode.contains("emulated-client")) {
            return scalar("scalar code, which starts sooner");
        }
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            return scalar("scalar code; start Java with --add-modules=jdk.incubator.vector for more speed");
        }
        MatrixKernels vector = VectorMatrixKernels.create();
        return vector.lanes() >= 2 && vector.lanes() <= 8 ? vector : scalar("scalar code");
    }

    private static MatrixKernels scalar(String description) {
        return new ScalarMatrixKernels(
                description, Processor.lanes(), Processor.hasFma().orElse(false));
    }

    String description();

    int lanes();

    boolean fuses();

    /** The loops over genes, of the same kind as these. */
    GeneKernels forGenes();

    /** out = a' b + addend. The addend is laid out like out, and may be out. */
    void multiplyTransA(Matrix a, Matrix b, @Nullable Matrix addend, Matrix out);

    /** Row i of out += (row j of x) b. */
    void addRowTimes(Matrix out, int i, Matrix x, int j, Matrix b);

    /** One step of Gauss-Jordan inversion without row exchanges: out is a with row and column p exchanged. */
    void pivot(Matrix a, int p, double reciprocal, Matrix identity, Matrix out);

    /** out = alpha x + y, for matrices laid out alike; out may be either. */
    void addScaled(double alpha, Matrix x, Matrix y, Matrix out);
}
