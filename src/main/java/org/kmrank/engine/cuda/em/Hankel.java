package org.kmrank.engine.cuda.em;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.kmrank.engine.Partition;
import org.kmrank.engine.cuda.runtime.CudaCallException;
import org.kmrank.engine.cuda.runtime.DeviceArray;
import org.kmrank.engine.cuda.runtime.DeviceMemory;
import org.kmrank.engine.cuda.runtime.Gpu;
import org.kmrank.engine.cuda.runtime.Kernel;
import org.kmrank.engine.cuda.runtime.Lane;
import org.kmrank.engine.cuda.runtime.LinearAlgebra;
import org.kmrank.engine.cuda.runtime.LinearAlgebra.Form;
import org.kmrank.engine.cuda.runtime.LinearAlgebra.Scratch;
import org.kmrank.engine.cuda.runtime.LinearAlgebra.Update;
import org.kmrank.engine.cuda.runtime.Matrices;
import org.kmrank.engine.cuda.runtime.Program;

/**
 * The singular values of block Hankel matrices, which are never formed. With Z = U W from a QR decomposition, the
 * matrix built from the T rows of W has the same values. All partitions are padded to one size with genes of zeros,
 * which only add values of zero.
 *
 * <p>cuSOLVER takes one matrix a call, its batched SVD ends at order 32, and cuBLAS's batched QR is for short matrices. So
 * many partitions go to kernels that give each a block.
 */
public final class Hankel {
    public static final Program PROGRAM = new Program("hankel.cu", 256);

    /** From this many partitions on, a block for each should beat the whole card for one after the other. */
    public static final int MANY = 8;

    /** Beyond this, a block would take too long over its matrix. */
    private static final int MAX_ORDER_OF_A_BLOCK = 320;

    private final Gpu gpu;
    private final LinearAlgebra algebra = Lane.current().algebra;
    private final DeviceCourse course;
    private final List<Partition> partitions;
    private final DeviceMemory memory;
    private final int lag;
    private final int count;
    private final int n;
    private final int T;
    private final int order;

    private final Matrices Z;
    private final Matrices H;
    private final DeviceArray.Doubles values;
    private final DeviceArray.Ints failures;

    /** @throws DeviceMemory.Exhausted here or later, if the matrices do not fit */
    Hankel(Gpu gpu, DeviceCourse course, List<Partition> partitions, int lag, DeviceMemory memory) {
        this.gpu = gpu;
        this.course = course;
        this.partitions = partitions;
        this.memory = memory;
        this.lag = lag;
        count = partitions.size();
        n = partitions.stream().mapToInt(Partition::size).max().orElseThrow();
        T = course.timeCount();
        order = order(n);
        Z = Matrices.allocate(memory, n, T, count);
        H = Matrices.allocate(memory, order, order, count);
        values = memory.doubles((long) order * count);
        failures = memory.ints(count);
    }

    List<double[]> singularValues() {
        gatherMeans();
        boolean hasBlockEach = count >= MANY && order <= MAX_ORDER_OF_A_BLOCK;
        assemble(n <= T ? Z : hasBlockEach ? compressTogether() : compressInTurn());
        if (hasBlockEach) {
            kernel("orthogonalise").launch(count, 1, H.values(), order, values, failures);
            checkInfos("cuLaunchKernel(orthogonalise)");
        } else {
            decomposeInTurn();
        }
        double[] all = values.read();
        return IntStream.range(0, count)
                .mapToObj(p -> Arrays.stream(all, p * order, (p + 1) * order)
                        .map(value -> -value)
                        .sorted()
                        .map(value -> -value)
                        .limit(order(partitions.get(p).size()))
                        .toArray())
                .toList();
    }

    private void gatherMeans() {
        if ((long) count * Z.ld() > Integer.MAX_VALUE / 2) {
            throw new DeviceMemory.Exhausted();
        }
        DeviceArray.Ints rows = memory.ints(DevicePartitions.paddedRows(partitions, Z.ld()));
        Kernel gather = kernel("gatherMeans");
        gather.launch(gather.blocksFor(Z.stride()), count, course.struct(), rows, Z.ld(), Z.values());
    }

    private Matrices compressTogether() {
        Matrices R = Matrices.allocate(memory, T, T, count);
        R.values().clear();
        kernel("triangulate").launch(count, 1, Z.values(), n, T, R.values());
        return R;
    }

    private Matrices compressInTurn() {
        DeviceArray.Doubles work = memory.doubles(algebra.qrWorkSize(Z));
        DeviceArray.Doubles vector = memory.doubles(T);
        for (int p = 0; p < count; p++) {
            algebra.qr(new Scratch(work, vector, failures.slice(p, 1)), Z.from(p));
        }
        checkInfos("cusolverDnDgeqrf");
        Kernel keepTriangle = kernel("keepTriangle");
        keepTriangle.launch(keepTriangle.blocksFor((long) T * T), count, Z.values(), Z.ld(), T);
        return Z.block(0, 0, T, T);
    }

    /** Block (a, b), from 0, is Gamma_i = (1/T) sum_t W_(t+i) W_t' with i = a + b + 1. */
    private void assemble(Matrices W) {
        int rank = W.rows();
        H.values().clear();
        for (int a = 0; a < lag; a++) {
            for (int b = 0, i = a + 1; b < lag && i < T; b++, i++) {
                Matrices block = H.block(a * rank, b * rank, rank, rank);
                algebra.multiply(
                        new Update(1.0 / T, 0), Form.A_BT, W.columns(i, T - i), W.columns(0, T - i), block, count);
            }
        }
    }

    private void decomposeInTurn() {
        DeviceArray.Doubles work = memory.doubles(algebra.svdWorkSize(order));
        DeviceArray.Doubles vector = memory.doubles(order);
        for (int p = 0; p < count; p++) {
            algebra.singularValues(
                    new Scratch(work, vector, failures.slice(p, 1)), H.from(p), values.from((long) p * order));
        }
        checkInfos("cusolverDnDgesvd");
    }

    private int order(int genes) {
        return Math.multiplyExact(lag, Math.min(genes, T));
    }

    private Kernel kernel(String name) {
        return gpu.kernels.get(PROGRAM, name);
    }

    private void checkInfos(String call) {
        for (int info : failures.read()) {
            if (info != 0) {
                throw new CudaCallException(call, "info " + info);
            }
        }
    }
}
