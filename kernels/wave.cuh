// The fits that are on the card together, all of dimension M. Wave.java lays out the same fields.
//
// Partitions are padded to `ld` members and cut into slabs, which are the rows of one wide product and the work of
// one block. The loadings are kept as W = R^-1 G, which is what the products need.
#pragma once

#include "course.cuh"
#include "matrix.cuh"

// Lists that follow each other in one array.
struct Lists {
    const int *starts, *items;

    __device__ int length(size_t list) const { return starts[list + 1] - starts[list]; }

    __device__ int item(size_t list, int index) const { return items[starts[list] + index]; }
};

struct Partitions {
    const int *rows;        // [partition][ld]
    const double *squares;  // [partition][ld], the sum of a gene's squared cells
    const double *counts;   // [partition][ld], the number of its cells
    Lists incomplete;       // [partition], the members that miss a cell
    Lists absent;           // [partition][time], a member for each cell that is missing
};

// The states from `first` to `last`, whose covariances have settled and are the same. Empty if both are 0.
struct Plateau {
    int first, last;

    __device__ bool has(int k) const { return first <= k && k <= last; }
};

// F, Q, Sigma and mu.
constexpr int DYNAMICS = 3 * MM + M;

// Each array has a part for every slot. `Job` says what the parts hold.
struct Wave {
    Course course;
    Partitions partitions;
    const int *liveSlots, *partitionOfSlot;
    int *isFinished;
    Plateau *plateaus;
    double *W, *R, *dynamics, *states, *marginal, *lagOne, *disturbances;
    double *A, *regressors, *moments, *b, *slabJ, *slabDeviance;
    double *ladder, *scratch, *trace;
    int ld, slabs, slabSize, timeLd;
};

// The matrices kept for each rung of the ladder: its transition and noise, then Q^-1, B = Q^-1 F and F' Q^-1 F.
struct Transition {
    Square F, Q, precision, B, pull;
};

// The fit that this block works on. Grids have a column for each live fit.
struct Job {
    const Wave &wave;
    size_t slot, partition;
    int T;
    Plateau plateau;

    __device__ explicit Job(const Wave &wave)
        : wave(wave),
          slot(wave.liveSlots[blockIdx.x]),
          partition(wave.partitionOfSlot[slot]),
          T(wave.course.timeCount),
          plateau(wave.plateaus[slot]) {}

    // The host learns of this only after a round of iterations, and until then the kernels leave the fit alone.
    __device__ bool isFinished() const { return wave.isFinished[slot]; }

    __device__ int row(int gene) const { return wave.partitions.rows[partition * wave.ld + gene]; }
    __device__ double squares(int gene) const { return wave.partitions.squares[partition * wave.ld + gene]; }
    __device__ double count(int gene) const { return wave.partitions.counts[partition * wave.ld + gene]; }

    // The model.
    __device__ double &W(int gene, int j) const { return wave.W[(slot * M + j) * wave.ld + gene]; }
    __device__ double &R(int gene) const { return wave.R[slot * wave.ld + gene]; }
    __device__ Square F() const { return {wave.dynamics + slot * DYNAMICS}; }
    __device__ Square Q() const { return F()[1]; }
    __device__ Square Sigma() const { return F()[2]; }
    __device__ double *mu() const { return F()[3].at; }

    // y_k = E[Y_k | Z], P_k = Var(Y_k | Z) and C_k = Cov(Y_(k+1), Y_k | Z). State 0 is initial, and t + 1 is time t's.
    __device__ double *y(int k) const { return wave.states + (slot * (T + 1) + k) * M; }
    __device__ Square P(int k) const { return {wave.marginal + (slot * (T + 1) + k) * MM}; }
    __device__ Square C(int k) const { return {wave.lagOne + (slot * T + k) * MM}; }

    // After smoothing, the last state of the plateau keeps P and C for all of it. That saves most of their traffic.
    __device__ int keeperOf(int k) const { return plateau.has(k) ? plateau.last : k; }

    // E[Y_k Y_k'] and E[Y_(k+1) Y_k']
    __device__ double second(int k, int i, int j) const { return P(keeperOf(k))(i, j) + y(k)[i] * y(k)[j]; }
    __device__ double lagged(int k, int i, int j) const { return C(keeperOf(k))(i, j) + y(k + 1)[i] * y(k)[j]; }

    // For the genes' regressions: S, the sum of E[Y Y'] over samples, and A_i = sum_t z_it y_t, with z_it the sum of a
    // gene's cells at a time. cuBLAS finds A from the regressors, which are the states in its layout.
    __device__ Square S() const { return {wave.moments + slot * 3 * MM}; }
    __device__ Square inverseS() const { return S()[1]; }
    __device__ double &regressor(int t, int j) const { return wave.regressors[(slot * M + j) * wave.timeLd + t]; }
    __device__ double A(int gene, int j) const { return wave.A[(slot * M + j) * wave.ld + gene]; }

    // For the likelihood: the smoothed disturbance d_k, and Sigma^-1.
    __device__ double *d(int k) const { return wave.disturbances + (slot * (T + 1) + k) * M; }
    __device__ Square inverseSigma() const { return S()[2]; }

    // What a slab's genes tell: b_t = sum_i z_it w_i, J = sum_i g_i w_i', and their part of -2 log L.
    __device__ double &b(int slab, int t, int j) const {
        return wave.b[((slot * M + j) * wave.slabs + slab) * wave.timeLd + t];
    }
    __device__ Square J(int slab) const { return {wave.slabJ + (slot * wave.slabs + slab) * MM}; }
    __device__ double &deviance(int slab) const { return wave.slabDeviance[slot * wave.slabs + slab]; }

    __device__ Transition transition(int rung) const {
        Square first = {wave.ladder + (slot * wave.course.rungCount + rung) * RUNG_MATRICES * MM};
        static_assert(RUNG_MATRICES * sizeof(Square) == sizeof(Transition), "the host allots a rung's matrices");
        return {first, first[1], first[2], first[3], first[4]};
    }

    __device__ WorkArea work() const { return {wave.scratch + slot * WORK_MATRICES * WORK_SIZE}; }
};

// No barrier.
template <class Body>
__device__ __forceinline__ void eachStateAndRow(const Job &job, Body body) {
#pragma unroll 1
    for (int element = threadIdx.x; element < (job.T + 1) * M; element += THREADS) body(element / M, element % M);
}

// The genes of the slab that is this row of the grid. No barrier.
template <class Body>
__device__ __forceinline__ void eachGene(const Wave &wave, Body body) {
    int end = (blockIdx.y + 1) * wave.slabSize;
    for (int gene = blockIdx.y * wave.slabSize + threadIdx.x; gene < end; gene += THREADS) body(gene);
}

template <class Term>
__device__ __forceinline__ double sumOverSlabs(const Wave &wave, Term term) {
    double sum = term(0);
#pragma unroll 4
    for (int slab = 1; slab < wave.slabs; slab++) sum += term(slab);
    return sum;
}

constexpr double LOG_TWO_PI = 1.8378770664093454836;

// Records an iteration's log-likelihood, and halts the fit if the host's rule, FitSettings.stopAfter, is going to end
// it here. The trace holds the last ROUND values. For one thread, after the block's last barrier.
__device__ __forceinline__ void conclude(const Job &job, int iteration, double tolerance, double logLikelihood) {
    double *trace = job.wave.trace + job.slot * ROUND;
    bool isFinished = !isfinite(logLikelihood);
    if (iteration > 0 && tolerance > 0) {
        double previous = trace[(iteration - 1) % ROUND];
        isFinished |= logLikelihood - previous < tolerance * fabs(previous);
    }
    trace[iteration % ROUND] = logLikelihood;
    job.wave.isFinished[job.slot] = isFinished;
}
