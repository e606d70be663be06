// The Kalman smoother in information form, a block a fit. Given the genes, the states Y_0 .. Y_T are Gaussian with a
// block-tridiagonal precision. With (F_k, Q_k) the transition into state k and B_k = Q_k^-1 F_k, its blocks are
//
//     D_k = Q_k^-1 + J_k + F_(k+1)' B_(k+1)   on the diagonal, where Q_0 = Sigma,   and -B_k below it.
//
// The genes enter through J and b alone, which is the Woodbury identity. State k belongs to time k - 1.
#include "ladder.cuh"

// What an even and an odd state hand to their neighbour: h on the way forward, and y on the way back.
__shared__ double handed[2][M];

// On the way forward, the first state of the plateau keeps V and K for all of it.
__device__ __forceinline__ int keeper(Plateau forward, int k) { return forward.has(k) ? forward.first : k; }

// Whether a step has changed a covariance by no more than rounding does. Also a barrier.
__device__ __forceinline__ bool hasSettled(Work now, Square before) {
    bool isMoving = false;
    eachElement([&](int i, int j) {
        double change = now(i, j) - before(i, j);
        isMoving |= !(change * change <= SETTLED * SETTLED * now(i, i) * now(j, j));
    });
    return !__syncthreads_or(isMoving);
}

__device__ __forceinline__ bool missesCells(const Job &job, int t) {
    return job.wave.partitions.absent.length(job.partition * job.T + t) > 0;
}

// J_t: what the genes tell of one time. All would tell J in each sample, but for the cells that are missing.
struct Information {
    Work J;
    double replicates;
    Square absent;
    bool hasAbsent;

    __device__ __forceinline__ Information(const Job &job, double *absentJ, int t)
        : J(job.work()[3]),
          replicates(job.wave.course.replicates(t)),
          absent{absentJ + (job.slot * job.T + t) * MM},
          hasAbsent(missesCells(job, t)) {}

    __device__ double operator()(int i, int j) const { return replicates * J(i, j) - (hasAbsent ? absent(i, j) : 0); }
};

// Sums b into the first slab with all threads, since the recursion would wait for each load. No barrier.
__device__ __forceinline__ void sumB(const Job &job) {
#pragma unroll 1
    for (int element = threadIdx.x; job.wave.slabs > 1 && element < job.T * M; element += THREADS) {
        int t = element % job.T, i = element / job.T;
        job.b(0, t, i) = sumOverSlabs(job.wave, [&](int slab) { return job.b(slab, t, i); });
    }
}

__device__ __forceinline__ double b(const Job &job, int t, int i) { return job.b(0, t, i); }

// Whether D_k and B_k are those of the state before.
__device__ __forceinline__ bool isLikeLast(const Job &job, int k) {
    const Course &course = job.wave.course;
    const int *rung = course.rungOfTime;
    return k >= 2 && k < job.T && rung[k] == rung[k - 1] && rung[k] == rung[k - 2] &&
           course.replicates(k - 1) == course.replicates(k - 2) && !missesCells(job, k - 1) && !missesCells(job, k - 2);
}

// B and F' B for each gap.
__device__ __forceinline__ void couple(const Job &job) {
    eachGap(job, [&](int rung) {
        Transition gap = job.transition(rung);
        multiply(gap.precision, gap.F, gap.B);
        fillSymmetric(gap.pull, [&](int i, int j) { return product(transposed(gap.F), gap.B, i, j); });
    });
}

// Eliminates the states first to last:
//
//     V_k^-1 = D_k - B_k K_(k-1),   K_k = V_k B_(k+1)',   h_k = b_k + K_(k-1)' h_(k-1),   h_0 = Sigma^-1 mu
//
// Leaves V_k in P_k, K_k in C_k and V_k h_k in y_k, and finds the first plateau of V and K. Returns this thread's share
// of log |Sigma| - sum_k log |V_k|.
__device__ __forceinline__ double eliminate(const Job &job, double *absentJ, Plateau &plateau) {
    const Course &course = job.wave.course;
    WorkArea work = job.work();
    Work V = work[0], K = work[2], J = work[3];

    eachElement([&](int i, int j) { J(i, j) = sumOverSlabs(job.wave, [&](int slab) { return job.J(slab)(i, j); }); });
    fillSymmetric(V, job.Sigma());
    double deviance = invert(work), logDeterminant = 0;
    eachRow([&](int i) { handed[0][i] = product(V, job.mu(), i); });
    fill(job.inverseSigma(), V);

    bool isSettled = false;
    for (int k = 0; k <= job.T; k++) {
        Transition into = job.transition(course.rungOfTime[max(k - 1, 0)]);
        Transition onward = job.transition(course.rungOfTime[min(k, job.T - 1)]);
        double *h = handed[k % 2], *lastH = handed[1 - k % 2];
        if (k > 0) eachRow([&](int i) { h[i] = b(job, k - 1, i) + product(transposed(K), lastH, i); });
        if (isSettled && isLikeLast(job, k)) {
            if (plateau.last == 0) plateau = {k - 1, k};
            if (plateau.last == k - 1) plateau.last = k;
            __syncthreads();
        } else {
            fillSymmetric(V, [&](int i, int j) {
                double ahead = k < job.T ? onward.pull(i, j) : 0;
                if (k == 0) return V(i, j) + ahead;
                double told = Information(job, absentJ, k - 1)(i, j);
                return into.precision(i, j) - product(into.B, K, i, j) + told + ahead;
            });
            logDeterminant = invert(work);
            eachElement([&](int i, int j) { K(i, j) = product(V, transposed(onward.B), i, j); });
            isSettled = k > 0 && hasSettled(V, job.P(keeper(plateau, k - 1)));
        }
        deviance += logDeterminant;
        eachRow([&](int i) { job.y(k)[i] = product(V, h, i); });
        eachElement([&](int i, int j) {
            if (keeper(plateau, k) != k) return;
            job.P(k)(i, j) = V(i, j);
            if (k < job.T) job.C(k)(i, j) = K(i, j);
        });
        __syncthreads();
    }
    return deviance;
}

// Last to first: y_k = V_k h_k + K_k y_(k+1),   C_k = P_(k+1) K_k',   P_k = V_k + K_k C_k
//
// Once P has settled too, the rest of the plateau needs only its means.
__device__ __forceinline__ void substitute(const Job &job, Plateau forward) {
    WorkArea work = job.work();
    Work P = work[0], C = work[1], K = work[2];
    eachRow([&](int i) { handed[job.T % 2][i] = job.y(job.T)[i]; });
    int settled = 0;
    for (int k = job.T - 1; k >= 0; k--) {
        if (k >= settled || k < forward.first) {
            fill(K, job.C(keeper(forward, k)));
            multiply(P, transposed(K), C);
            fillSymmetric(P, [&](int i, int j) { return job.P(keeper(forward, k))(i, j) + product(K, C, i, j); });
            if (keeper(forward, k) != k && hasSettled(P, job.P(k + 1))) settled = k;
            eachElement([&](int i, int j) {
                job.P(k)(i, j) = P(i, j);
                job.C(k)(i, j) = C(i, j);
            });
        }
        eachRow([&](int i) { handed[k % 2][i] = job.y(k)[i] += product(K, handed[1 - k % 2], i); });
        __syncthreads();
    }
    if (threadIdx.x == 0) job.wave.plateaus[job.slot] = {settled > 0 ? forward.first : 0, settled};
}

// The likelihood is p(Z | y) p(y) / p(y | Z) at the smoothed means. That form is stationary in y, so it keeps its
// digits where Q and Sigma near zero. Returns this thread's share of the terms of -2 log L that depend on y:
//
//     sum_k (d_k' Q_k^-1 d_k + y_k' J_k y_k - 2 b_k' y_k),   d_k = y_k - F_k y_(k-1),   d_0 = y_0 - mu
__device__ __forceinline__ double misfit(const Job &job, double *absentJ) {
    auto into = [&](int k) { return job.transition(job.wave.course.rungOfTime[k - 1]); };
    eachStateAndRow(job, [&](int k, int i) {
        job.d(k)[i] = job.y(k)[i] - (k == 0 ? job.mu()[i] : product(into(k).F, job.y(k - 1), i));
    });
    __syncthreads();
    double sum = 0;
    eachStateAndRow(job, [&](int k, int i) {
        sum += job.d(k)[i] * product(k == 0 ? job.inverseSigma() : into(k).precision, job.d(k), i);
        if (k > 0) sum += job.y(k)[i] * (product(Information(job, absentJ, k - 1), job.y(k), i) - 2 * b(job, k - 1, i));
    });
    return sum;
}

// absentJ is [slot][time], as absent.cu leaves it.
extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    smooth(Wave wave, double *absentJ, int iteration, double tolerance) {
    Job job(wave);
    if (job.isFinished()) return;
    sumB(job);
    double deviance = buildLadder(job);
    couple(job);
    Plateau plateau = {0, 0};
    deviance += eliminate(job, absentJ, plateau);
    // P_T = V_T is still at hand.
    substitute(job, plateau);
    deviance = blockSum(deviance + misfit(job, absentJ));
    if (threadIdx.x == 0) {
        deviance += sumOverSlabs(wave, [&](int slab) { return job.deviance(slab); });
        conclude(job, iteration, tolerance, -deviance / 2);
    }
}
