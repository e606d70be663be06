// The M step of the genes that miss a cell. Each has its own S_i, which is S less E[Y Y'] for each missing cell, and a
// thread solves g_i = S_i^-1 A_i by Cholesky. A fit has a block for each slab.
#include "regression.cuh"

constexpr int TRIANGLE = M * (M + 1) / 2;
constexpr int UNROLL_TRIANGLE = IN_REGISTERS ? M : 1;

// A thread's lower triangle: in registers, or else in scratch memory, interleaved with the other threads'.
struct Triangle {
    double own[IN_REGISTERS ? TRIANGLE : 1];
    double *interleaved;

    __device__ __forceinline__ double &operator()(int i, int j) {
        int element = i * (i + 1) / 2 + j;
        return IN_REGISTERS ? own[element] : interleaved[(size_t)element * THREADS];
    }
};

// The compiler keeps an array in registers only if the loops over it have constant bounds.
template <class Body>
__device__ __forceinline__ void eachOfTriangle(Body body) {
#pragma unroll(UNROLL_TRIANGLE)
    for (int i = 0; i < M; i++) {
#pragma unroll(UNROLL_TRIANGLE)
        for (int j = 0; j < (IN_REGISTERS ? M : i + 1); j++) {
            if (j <= i) body(i, j);
        }
    }
}

// Skipping to the next missing cell keeps the lanes of a warp together, whichever cells they miss.
__device__ __forceinline__ int nextMissing(const Course &course, int row, int sample) {
    while (sample < course.sampleCount && !isnan(course.cells(row)[sample])) sample++;
    return sample;
}

__device__ __forceinline__ void regress(const Job &job, int gene, Triangle &L) {
    const Course &course = job.wave.course;
    eachOfTriangle([&](int i, int j) { L(i, j) = job.S()(i, j); });
    int row = job.row(gene);
    for (int s = nextMissing(course, row, 0); s < course.sampleCount; s = nextMissing(course, row, s + 1)) {
        int k = course.timeOfSample[s] + 1;
        eachOfTriangle([&](int i, int j) { L(i, j) -= job.second(k, i, j); });
    }

    // S_i = L L', with the reciprocals on the diagonal.
    eachOfTriangle([&](int i, int j) {
        double rest = L(i, j);
#pragma unroll(IN_REGISTERS ? M : 4)
        for (int k = 0; k < (IN_REGISTERS ? M : j); k++) {
            if (k < j) rest -= L(i, k) * L(j, k);
        }
        L(i, j) = i == j ? rsqrt(rest) : rest * L(j, j);
    });

    // u = L^-1 A_i and g_i = L'^-1 u, so that g_i' A_i = u' u.
    double g[M], explained = 0;
    eachOfTriangle([&](int i, int j) {
        if (j == 0) g[i] = job.A(gene, i);
        if (j < i) {
            g[i] -= L(i, j) * g[j];
        } else {
            g[i] *= L(i, i);
            explained += g[i] * g[i];
        }
    });
    eachOfTriangle([&](int fromEnd, int laterFromEnd) {
        int i = M - 1 - fromEnd, later = M - 1 - laterFromEnd;
        g[i] = later > i ? g[i] - L(later, i) * g[later] : g[i] * L(i, i);
    });
    storeGene(job, gene, g, explained);
}

// Unless IN_REGISTERS, `triangles` has one for each thread of the grid. Left to choose its occupancy, the compiler
// spills at some dimensions.
extern "C" __global__ void __launch_bounds__(THREADS, 6) regressIncomplete(Wave wave, double *triangles) {
    Job job(wave);
    if (job.isFinished()) return;
    Triangle L;
    L.interleaved = triangles + ((size_t)blockIdx.x * gridDim.y + blockIdx.y) * TRIANGLE * THREADS + threadIdx.x;
    const Lists &incomplete = wave.partitions.incomplete;
    int count = incomplete.length(job.partition);
    for (int i = blockIdx.y * THREADS + threadIdx.x; i < count; i += gridDim.y * THREADS) {
        regress(job, incomplete.item(job.partition, i), L);
    }
}
