package org.kmrank.engine.cuda.runtime;

import static jcuda.jcublas.cublasDiagType.CUBLAS_DIAG_NON_UNIT;
import static jcuda.jcublas.cublasFillMode.CUBLAS_FILL_MODE_LOWER;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_N;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_T;
import static jcuda.jcublas.cublasSideMode.CUBLAS_SIDE_LEFT;
import static org.kmrank.engine.cuda.runtime.CudaCallException.checkCublas;
import static org.kmrank.engine.cuda.runtime.CudaCallException.checkCusolver;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import jcuda.Pointer;
import jcuda.driver.CUstream;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;
import jcuda.jcusolver.JCusolverDn;
import jcuda.jcusolver.cusolverDnHandle;
import jcuda.runtime.cudaStream_t;
import org.jspecify.annotations.Nullable;

/** Every cuBLAS and cuSOLVER call that kmrank makes. The output comes last but for the size of the batch. */
public final class LinearAlgebra implements AutoCloseable {
    /** Batches may be no larger: cuBLAS spreads them over a dimension of the grid that ends here. */
    public static final int MAX_BATCH = 65_535;

    /** Which factors of a product are transposed. */
    public enum Form {
        A_B(CUBLAS_OP_N, CUBLAS_OP_N),
        AT_B(CUBLAS_OP_T, CUBLAS_OP_N),
        A_BT(CUBLAS_OP_N, CUBLAS_OP_T);

        private final int left;
        private final int right;

        Form(int left, int right) {
            this.left = left;
            this.right = right;
        }

        private int inner(int rowsOfA, int columnsOfA) {
            return left == CUBLAS_OP_N ? columnsOfA : rowsOfA;
        }
    }

    /** What a product does to its output: C = alpha A B + beta C. */
    public record Update(double alpha, double beta) {
        public static final Update SET = new Update(1, 0);
        public static final Update ADD = new Update(1, 1);
        public static final Update SUBTRACT = new Update(-1, 1);
    }

    /**
     * What a decomposition needs besides its matrix.
     *
     * @param vector as long as the matrix's shorter side
     * @param info 0 afterwards if all went well
     */
    public record Scratch(DeviceArray.Doubles work, DeviceArray.Doubles vector, DeviceArray.Ints info) {}

    private final CUstream stream;

    /** In a Java array, they would hold up the garbage collector for as long as a call lasts. */
    private final DoubleBuffer factors = ByteBuffer.allocateDirect(2 * Double.BYTES)
            .order(ByteOrder.nativeOrder())
            .asDoubleBuffer();

    private @Nullable cublasHandle blas;
    private @Nullable cusolverDnHandle solver;

    /** With handles of its own for each stream, cuBLAS gives the same bits whatever else the card is running. */
    LinearAlgebra(CUstream stream) {
        this.stream = stream;
    }

    /** cuBLAS's handle takes memory on the card, so this comes before a batch is cut to fit. Most runs need no other. */
    public void prepare() {
        blas();
    }

    public void multiply(Update update, Form form, Matrices A, Matrices B, Matrices C, int count) {
        checkCublas(
                "cublasDgemmStridedBatched",
                JCublas2.cublasDgemmStridedBatched(
                        blas(),
                        form.left,
                        form.right,
                        C.rows(),
                        C.columns(),
                        form.inner(A.rows(), A.columns()),
                        alpha(update),
                        A.values().pointer(),
                        A.ld(),
                        A.stride(),
                        B.values().pointer(),
                        B.ld(),
                        B.stride(),
                        beta(update),
                        C.values().pointer(),
                        C.ld(),
                        C.stride(),
                        count));
    }

    /** Sets C. Every matrix must start at a multiple of 16 bytes. */
    public void multiply(Form form, ListedMatrices A, ListedMatrices B, ListedMatrices C, int count) {
        checkCublas(
                "cublasDgemmBatched",
                JCublas2.cublasDgemmBatched(
                        blas(),
                        form.left,
                        form.right,
                        C.rows(),
                        C.columns(),
                        form.inner(A.rows(), A.columns()),
                        alpha(Update.SET),
                        A.addresses().pointer(),
                        A.ld(),
                        B.addresses().pointer(),
                        B.ld(),
                        beta(Update.SET),
                        C.addresses().pointer(),
                        C.ld(),
                        count));
    }

    /** Leaves L, where A = L L', in each lower triangle and anything in the upper. Each info is 0 if that worked. */
    public void cholesky(DeviceArray.Ints info, ListedMatrices A, int count) {
        checkCusolver(
                "cusolverDnDpotrfBatched",
                JCusolverDn.cusolverDnDpotrfBatched(
                        solver(),
                        CUBLAS_FILL_MODE_LOWER,
                        A.rows(),
                        A.addresses().pointer(),
                        A.ld(),
                        info.pointer(),
                        count));
    }

    /** B = L^-1 B. */
    public void solveLower(ListedMatrices L, ListedMatrices B, int count) {
        solve(CUBLAS_OP_N, L, B, count);
    }

    /** B = (L L')^-1 B. */
    public void solveFactored(ListedMatrices L, ListedMatrices B, int count) {
        solve(CUBLAS_OP_N, L, B, count);
        solve(CUBLAS_OP_T, L, B, count);
    }

    private void solve(int operation, ListedMatrices L, ListedMatrices B, int count) {
        checkCublas(
                "cublasDtrsmBatched",
                JCublas2.cublasDtrsmBatched(
                        blas(),
                        CUBLAS_SIDE_LEFT,
                        CUBLAS_FILL_MODE_LOWER,
                        operation,
                        CUBLAS_DIAG_NON_UNIT,
                        B.rows(),
                        B.columns(),
                        alpha(Update.SET),
                        L.addresses().pointer(),
                        L.ld(),
                        B.addresses().pointer(),
                        B.ld(),
                        count));
    }

    public int qrWorkSize(Matrices A) {
        int[] size = new int[1];
        checkCusolver(
                "cusolverDnDgeqrf_bufferSize",
                JCusolverDn.cusolverDnDgeqrf_bufferSize(
                        solver(), A.rows(), A.columns(), A.values().pointer(), A.ld(), size));
        return size[0];
    }

    /** Leaves R, where A = Q R, in the first matrix's upper triangle. */
    public void qr(Scratch scratch, Matrices A) {
        checkCusolver(
                "cusolverDnDgeqrf",
                JCusolverDn.cusolverDnDgeqrf(
                        solver(),
                        A.rows(),
                        A.columns(),
                        A.values().pointer(),
                        A.ld(),
                        scratch.vector.pointer(),
                        scratch.work.pointer(),
                        Math.toIntExact(scratch.work.length),
                        scratch.info.pointer()));
    }

    public int svdWorkSize(int order) {
        int[] size = new int[1];
        checkCusolver(
                "cusolverDnDgesvd_bufferSize", JCusolverDn.cusolverDnDgesvd_bufferSize(solver(), order, order, size));
        return size[0];
    }

    /** The singular values, descending, of the first matrix, which is square and is destroyed. */
    public void singularValues(Scratch scratch, Matrices A, DeviceArray.Doubles values) {
        // No singular vectors are written, but the binding takes no null.
        Pointer noVectors = A.values().pointer();
        checkCusolver(
                "cusolverDnDgesvd",
                JCusolverDn.cusolverDnDgesvd(
                        solver(),
                        'N',
                        'N',
                        A.rows(),
                        A.columns(),
                        A.values().pointer(),
                        A.ld(),
                        values.pointer(),
                        noVectors,
                        A.rows(),
                        noVectors,
                        A.columns(),
                        scratch.work.pointer(),
                        Math.toIntExact(scratch.work.length),
                        scratch.vector.pointer(),
                        scratch.info.pointer()));
    }

    private Pointer alpha(Update update) {
        return Pointer.to(factors.put(0, update.alpha));
    }

    private Pointer beta(Update update) {
        return Pointer.to(factors.put(1, update.beta)).withByteOffset(Double.BYTES);
    }

    private cublasHandle blas() {
        if (blas == null) {
            cublasHandle created = new cublasHandle();
            checkCublas("cublasCreate", JCublas2.cublasCreate(created));
            blas = created;
            checkCublas("cublasSetStream", JCublas2.cublasSetStream(created, new cudaStream_t(stream)));
        }
        return blas;
    }

    private cusolverDnHandle solver() {
        if (solver == null) {
            cusolverDnHandle created = new cusolverDnHandle();
            checkCusolver("cusolverDnCreate", JCusolverDn.cusolverDnCreate(created));
            solver = created;
            checkCusolver("cusolverDnSetStream", JCusolverDn.cusolverDnSetStream(created, new cudaStream_t(stream)));
        }
        return solver;
    }

    @Override
    public void close() {
        if (solver != null) {
            JCusolverDn.cusolverDnDestroy(solver);
        }
        if (blas != null) {
            JCublas2.cublasDestroy(blas);
        }
    }
}
