// The cuBLAS calls in use, as plain loops over column-major matrices.
#include "algebra.h"
#include "handle.h"

namespace {
enum Status { NO_MEMORY = 3, INVALID = 7, EXECUTION_FAILED = 13, NOT_SUPPORTED = 15 };
enum Operation { PLAIN = 0, TRANSPOSED = 1 };
const int LEFT = 0, LOWER = 0, NON_UNIT = 0;

bool isPointerArray(const void *array, int count) { return count > 0 && isOnCard(array, count * sizeof(void *)); }

bool overlap(const double *A, long columnsA, long lda, const double *B, long columnsB, long ldb) {
    return A < B + (columnsB - 1) * ldb + 1 && B < A + (columnsA - 1) * lda + 1;
}

// C = alpha op(A) op(B) + beta C, where C is not read if beta is 0.
int gemm(int opA, int opB, int m, int n, int k, double alpha, const double *A, long lda, const double *B, long ldb,
         double beta, double *C, long ldc) {
    REQUIRE((opA == PLAIN || opA == TRANSPOSED) && (opB == PLAIN || opB == TRANSPOSED), INVALID);
    REQUIRE(opA == PLAIN ? isMatrix(A, m, k, lda) : isMatrix(A, k, m, lda), INVALID);
    REQUIRE(opB == PLAIN ? isMatrix(B, k, n, ldb) : isMatrix(B, n, k, ldb), INVALID);
    REQUIRE(isMatrix(C, m, n, ldc), INVALID);
    REQUIRE(!overlap(C, n, ldc, A, opA == PLAIN ? k : m, lda), INVALID);
    REQUIRE(!overlap(C, n, ldc, B, opB == PLAIN ? n : k, ldb), INVALID);
    long downB = opB == PLAIN ? 1 : ldb, acrossB = opB == PLAIN ? ldb : 1;
    for (int j = 0; j < n; j++) {
        double *__restrict__ c = C + j * ldc;
        const double *b = B + j * acrossB;
        for (int i = 0; i < m; i++) c[i] = beta == 0 ? 0 : beta * c[i];
        if (opA == PLAIN) {
            for (int l = 0; l < k; l++) {
                double factor = alpha * b[l * downB];
                for (int i = 0; i < m; i++) c[i] += A[i + l * lda] * factor;
            }
        } else {
            for (int i = 0; i < m; i++) {
                double sum = 0;
                for (int l = 0; l < k; l++) sum += A[l + i * lda] * b[l * downB];
                c[i] += alpha * sum;
            }
        }
    }
    return OK;
}

// x = op(L)^-1 x
void solve(int op, int m, const double *L, long ld, double *__restrict__ x) {
    if (op == PLAIN) {
        for (int j = 0; j < m; j++) {
            double known = x[j] /= L[j + j * ld];
            for (int i = j + 1; i < m; i++) x[i] -= L[i + j * ld] * known;
        }
    } else {
        for (int j = m - 1; j >= 0; j--) {
            for (int i = j + 1; i < m; i++) x[j] -= L[i + j * ld] * x[i];
            x[j] /= L[j + j * ld];
        }
    }
}
}

extern "C" {

int cublasCreate_v2(Handle **handle) { return createHandle(handle); }

int cublasSetStream_v2(Handle *handle, Stream *stream) { return setStream(handle, stream); }

int cublasDestroy_v2(Handle *handle) { return destroyHandle(handle); }

int cublasDgemmBatched(Handle *handle, int opA, int opB, int m, int n, int k, const double *alpha,
                       const double *const A[], int lda, const double *const B[], int ldb, const double *beta,
                       double *const C[], int ldc, int count) {
    REQUIRE_HANDLE();
    REQUIRE(isPointerArray(A, count) && isPointerArray(B, count) && isPointerArray(C, count), INVALID);
    REQUIRE(!isOnCard(alpha, 1) && !isOnCard(beta, 1), INVALID);
    if (standinStarvedProducts > 0 && standinStarvedProducts--) return NO_MEMORY;
    return enqueue(handle->stream, __func__, [=, alpha = *alpha, beta = *beta] {
        for (int i = 0; i < count; i++) {
            // cuBLAS can't see these pointers when it picks a kernel, and its manual asks for this alignment.
            REQUIRE(((size_t)A[i] | (size_t)B[i] | (size_t)C[i]) % 16 == 0, INVALID);
            if (int status = gemm(opA, opB, m, n, k, alpha, A[i], lda, B[i], ldb, beta, C[i], ldc)) return status;
        }
        return OK;
    });
}

int cublasDgemmStridedBatched(Handle *handle, int opA, int opB, int m, int n, int k, const double *alpha,
                              const double *A, int lda, long long strideA, const double *B, int ldb,
                              long long strideB, const double *beta, double *C, int ldc, long long strideC,
                              int count) {
    REQUIRE_HANDLE();
    REQUIRE(!isOnCard(alpha, 1) && !isOnCard(beta, 1), INVALID);
    REQUIRE(count == 1 || (count > 1 && strideC >= (long long)ldc * (n - 1) + m), INVALID);
    return enqueue(handle->stream, __func__, [=, alpha = *alpha, beta = *beta] {
        for (int i = 0; i < count; i++) {
            int status = gemm(opA, opB, m, n, k, alpha, A + i * strideA, lda, B + i * strideB, ldb, beta,
                              C + i * strideC, ldc);
            if (status) return status;
        }
        return OK;
    });
}

int cublasDtrsmBatched(Handle *handle, int side, int triangle, int op, int diagonal, int m, int n,
                       const double *alpha, const double *const A[], int lda, double *const B[], int ldb,
                       int count) {
    REQUIRE_HANDLE();
    REQUIRE(side == LEFT && triangle == LOWER && diagonal == NON_UNIT && *alpha == 1, NOT_SUPPORTED);
    REQUIRE(op == PLAIN || op == TRANSPOSED, INVALID);
    REQUIRE(isPointerArray(A, count) && isPointerArray(B, count), INVALID);
    return enqueue(handle->stream, __func__, [=] {
        for (int i = 0; i < count; i++) {
            REQUIRE(isMatrix(A[i], m, m, lda) && isMatrix(B[i], m, n, ldb), INVALID);
            REQUIRE(!overlap(A[i], m, lda, B[i], n, ldb), INVALID);
            for (long j = 0; j < n; j++) solve(op, m, A[i], lda, B[i] + j * ldb);
        }
        return OK;
    });
}
}
