// What lies between the library calls that find the Hankel values, and the singular values of many small matrices.
// Z is [partition][time][ld].
#include "block.cuh"
#include "course.cuh"

// Z_it = the mean of gene i's replicates at time t, or 0 if it has none. A thread an element, and a row of the grid
// a partition.
extern "C" __global__ void __launch_bounds__(THREADS) gatherMeans(Course course, const int *rows, int ld, double *Z) {
    size_t element = (size_t)blockIdx.x * THREADS + threadIdx.x, partition = blockIdx.y;
    size_t size = (size_t)ld * course.timeCount;
    if (element >= size) return;
    Tally tally(course, rows[partition * ld + element % ld], element / ld);
    Z[partition * size + element] = tally.count > 0 ? tally.sum / tally.count : 0;
}

// After a QR decomposition, clears the reflectors from below the diagonal of R, which is T by T.
extern "C" __global__ void __launch_bounds__(THREADS) keepTriangle(double *Z, int ld, int T) {
    size_t element = (size_t)blockIdx.x * THREADS + threadIdx.x, partition = blockIdx.y;
    size_t row = element % T, column = element / T;
    if (column < row) Z[(partition * T + column) * ld + row] = 0;
}

constexpr int MAX_SWEEPS = 60;

// Columns count as orthogonal at this cosine, and as zero at this share of the matrix's sum of squares.
constexpr double ORTHOGONAL = 1e-13;
constexpr double NEGLIGIBLE = 1e-30;

// For a whole warp, each of whose lanes gets the result.
__device__ __forceinline__ double dot(const double *x, const double *y, int length) {
    double sum = 0;
    for (int i = threadIdx.x % WARP; i < length; i += WARP) sum += x[i] * y[i];
    return warpSum(sum);
}

// The R of Z = Q R by modified Gram-Schmidt, which finds it as accurately as reflectors do (Bjorck 1967). A block a
// partition, and a warp a column. R comes as zeros, and Z is destroyed.
extern "C" __global__ void __launch_bounds__(THREADS) triangulate(double *partitions, int ld, int T, double *triangles) {
    double *Z = partitions + (size_t)blockIdx.x * T * ld, *R = triangles + (size_t)blockIdx.x * T * T;
    for (int k = 0; k < T; k++) {
        const double *pivot = Z + (size_t)k * ld;
        double squares = dot(pivot, pivot, ld), length = sqrt(squares);
        for (int j = k + 1 + threadIdx.x / WARP; j < T; j += WARPS) {
            double *column = Z + (size_t)j * ld, along = dot(pivot, column, ld), share = squares > 0 ? along / squares : 0;
            for (int i = threadIdx.x % WARP; i < ld; i += WARP) column[i] -= share * pivot[i];
            if (threadIdx.x % WARP == 0) R[j * T + k] = share * length;
        }
        if (threadIdx.x == 0) R[k * T + k] = length;
        __syncthreads();
    }
}

// A warp rotates two columns in their plane until they are orthogonal. Returns whether they were not; NaN never is.
__device__ __forceinline__ bool rotate(double *x, double *y, int length, double negligible) {
    double xx = 0, yy = 0, xy = 0;
    for (int i = threadIdx.x % WARP; i < length; i += WARP) {
        xx += x[i] * x[i];
        yy += y[i] * y[i];
        xy += x[i] * y[i];
    }
    xx = warpSum(xx), yy = warpSum(yy), xy = warpSum(xy);
    if (xx <= negligible || yy <= negligible || fabs(xy) <= ORTHOGONAL * sqrt(xx) * sqrt(yy)) return false;
    double zeta = (yy - xx) / (2 * xy);
    double tangent = (zeta < 0 ? -1 : 1) / (fabs(zeta) + sqrt(1 + zeta * zeta)), cosine = rsqrt(1 + tangent * tangent);
    for (int i = threadIdx.x % WARP; i < length; i += WARP) {
        double oldX = x[i], oldY = y[i];
        x[i] = cosine * (oldX - tangent * oldY);
        y[i] = cosine * (oldY + tangent * oldX);
    }
    return true;
}

// One-sided Jacobi, a block a square matrix: once its columns are orthogonal, their lengths are its singular values.
// The columns meet as in a round-robin tournament, so the pairs of a round have none in common.
extern "C" __global__ void __launch_bounds__(THREADS)
    orthogonalise(double *matrices, int order, double *values, int *failures) {
    double *A = matrices + (size_t)blockIdx.x * order * order;
    int warp = threadIdx.x / WARP;
    double squares = 0;
    for (int element = threadIdx.x; element < order * order; element += THREADS) squares += A[element] * A[element];
    double negligible = NEGLIGIBLE * blockSum(squares);

    // With an even order, the last column stays seated and meets the one that would have a bye.
    int seats = order - 1 + order % 2;
    bool isMoving = true;
    for (int sweep = 0; sweep < MAX_SWEEPS && isMoving; sweep++) {
        bool hasRotated = false;
        for (int round = 0; round < seats; round++) {
            for (int pair = order % 2 + warp; pair <= seats / 2; pair += WARPS) {
                int p = (round + pair) % seats, q = pair == 0 ? seats : (round + seats - pair) % seats;
                hasRotated |= rotate(A + p * order, A + q * order, order, negligible);
            }
            __syncthreads();
        }
        isMoving = __syncthreads_or(hasRotated);
    }

    for (int column = warp; column < order; column += WARPS) {
        double length = sqrt(dot(A + column * order, A + column * order, order));
        if (threadIdx.x % WARP == 0) values[(size_t)blockIdx.x * order + column] = length;
    }
    if (threadIdx.x == 0) failures[blockIdx.x] = isMoving;
}
