// The cuSOLVER calls in use. Whatever the manual leaves undefined, or lends as workspace, comes back as NaN.
#include <math.h>
#include <stdlib.h>

#include "algebra.h"
#include "handle.h"

namespace {
enum Status { INVALID = 3, EXECUTION_FAILED = 6, NOT_SUPPORTED = 9 };
const int LOWER = 0;
const int MAX_SWEEPS = 100;

// Returns the order of the first minor that is not positive, or 0. A NaN goes unreported: none is promised.
int cholesky(int n, double *A, long ld) {
    for (int j = 0; j < n; j++) {
        double *__restrict__ column = A + j * ld;
        for (int k = 0; k < j; k++) {
            const double *earlier = A + k * ld;
            for (int i = j; i < n; i++) column[i] -= earlier[i] * earlier[j];
        }
        if (column[j] <= 0) return j + 1;
        double root = sqrt(column[j]);
        for (int i = j; i < n; i++) column[i] /= root;
        poison(column, j);
    }
    return 0;
}

// One sweep of Jacobi rotations that make the columns orthogonal. Returns whether any was needed.
bool rotateColumns(int m, int n, double *A, long ld, double negligible) {
    bool isRotated = false;
    for (int p = 0; p < n; p++) {
        for (int q = 0; q < p; q++) {
            double *x = A + p * ld, *y = A + q * ld;
            double xx = dot(x, x, m), yy = dot(y, y, m), xy = dot(x, y, m);
            if (fabs(xy) <= 1e-14 * sqrt(xx * yy) || fmin(xx, yy) <= negligible) continue;
            double zeta = (yy - xx) / (2 * xy);
            double tangent = copysign(1, zeta) / (fabs(zeta) + hypot(1, zeta)), cosine = 1 / hypot(1, tangent);
            for (int i = 0; i < m; i++) {
                double old = x[i];
                x[i] = cosine * (old - tangent * y[i]);
                y[i] = cosine * (y[i] + tangent * old);
            }
            isRotated = true;
        }
    }
    return isRotated;
}

int descending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x < y) - (x > y);
}

int qrWorkspace(int m, int n) { return m + 3 * n; }

int svdWorkspace(int m, int n) { return 2 * m + 5 * n; }
}

extern "C" {

int cusolverDnCreate(Handle **handle) { return createHandle(handle); }

int cusolverDnSetStream(Handle *handle, Stream *stream) { return setStream(handle, stream); }

int cusolverDnDestroy(Handle *handle) { return destroyHandle(handle); }

int cusolverDnDpotrfBatched(Handle *handle, int triangle, int n, double *A[], int lda, int *info, int count) {
    REQUIRE_HANDLE();
    REQUIRE(triangle == LOWER, NOT_SUPPORTED);
    REQUIRE(count > 0 && isOnCard(A, count * sizeof *A) && isOnCard(info, count * sizeof *info), INVALID);
    return enqueue(handle->stream, __func__, [=] {
        for (int i = 0; i < count; i++) {
            REQUIRE(isMatrix(A[i], n, n, lda), INVALID);
            info[i] = cholesky(n, A[i], lda);
        }
        return OK;
    });
}

int cusolverDnDgeqrf_bufferSize(Handle *handle, int m, int n, double *A, int lda, int *size) {
    REQUIRE_HANDLE();
    REQUIRE(isMatrix(A, m, n, lda), INVALID);
    *size = qrWorkspace(m, n);
    return OK;
}

int cusolverDnDgeqrf(Handle *handle, int m, int n, double *A, int lda, double *tau, double *work, int size, int *info) {
    REQUIRE_HANDLE();
    int steps = m < n ? m : n;
    REQUIRE(isMatrix(A, m, n, lda) && isVector(tau, steps) && isOnCard(info, sizeof *info), INVALID);
    REQUIRE(size >= qrWorkspace(m, n) && isVector(work, size), INVALID);
    return enqueue(handle->stream, __func__, [=] {
        householder(m, n, A, lda, tau);
        poison(work, size);
        *info = 0;
        return OK;
    });
}

int cusolverDnDgesvd_bufferSize(Handle *handle, int m, int n, int *size) {
    REQUIRE_HANDLE();
    *size = svdWorkspace(m, n);
    return OK;
}

int cusolverDnDgesvd(Handle *handle, signed char jobU, signed char jobV, int m, int n, double *A, int lda, double *S,
                     double *, int ldu, double *, int ldvt, double *work, int size, double *superdiagonal, int *info) {
    REQUIRE_HANDLE();
    REQUIRE(jobU == 'N' && jobV == 'N', NOT_SUPPORTED);
    REQUIRE(m >= n && ldu >= m && ldvt >= n, INVALID);
    REQUIRE(isMatrix(A, m, n, lda) && isVector(S, n) && isOnCard(info, sizeof *info), INVALID);
    REQUIRE(size >= svdWorkspace(m, n) && isVector(work, size), INVALID);
    REQUIRE(!superdiagonal || isOnCard(superdiagonal, (n - 1) * sizeof(double)), INVALID);
    return enqueue(handle->stream, __func__, [=] {
        double total = 0;
        for (long j = 0; j < n; j++) total += dot(A + j * lda, A + j * lda, m);
        int sweeps = 0;
        while (sweeps < MAX_SWEEPS && rotateColumns(m, n, A, lda, 1e-32 * total)) sweeps++;
        for (long j = 0; j < n; j++) {
            S[j] = sqrt(dot(A + j * lda, A + j * lda, m));
            poison(A + j * lda, m);
        }
        qsort(S, n, sizeof *S, descending);
        poison(work, size);
        *info = sweeps == MAX_SWEEPS;
        return OK;
    });
}
}
