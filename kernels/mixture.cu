// Mixtures of the likelihoods that a batch has left on the card, as Likelihoods.java defines them.
#include "block.cuh"

struct Likelihoods {
    const double *values;  // [component][gene]
    int genes, components;

    __device__ double operator()(int c, int gene) const { return values[(size_t)c * genes + gene]; }

    __device__ double mixed(const double *weights, int gene) const {
        double sum = 0;
#pragma unroll 8
        for (int c = 0; c < components; c++) sum += weights[c] * (*this)(c, gene);
        return sum;
    }
};

// Also a barrier, before and after.
__device__ __forceinline__ void normalise(double *weights, int count) {
    __syncthreads();
    double total = 0;
    for (int c = threadIdx.x; c < count; c += THREADS) total += weights[c];
    total = blockSum(total);
    for (int c = threadIdx.x; c < count; c += THREADS) weights[c] /= total;
    __syncthreads();
}

// A block a pool, whose genes are members[starts[pool]] and on. A thread mixes a gene, and a warp sums a component.
extern "C" __global__ void __launch_bounds__(THREADS)
    learnWeights(Likelihoods L, const int *starts, const int *members, const double *imagined, int steps,
                 double *reciprocals, double *learned) {
    int from = starts[blockIdx.x], to = starts[blockIdx.x + 1];
    double *w = learned + (size_t)blockIdx.x * L.components;
    for (int c = threadIdx.x; c < L.components; c += THREADS) w[c] = imagined[c];
    normalise(w, L.components);
    for (int step = 0; step < steps; step++) {
        for (int i = from + threadIdx.x; i < to; i += THREADS) reciprocals[i] = 1 / L.mixed(w, members[i]);
        __syncthreads();
        for (int c = threadIdx.x / WARP; c < L.components; c += WARPS) {
            double sum = 0;
#pragma unroll 8
            for (int i = from + threadIdx.x % WARP; i < to; i += WARP) sum += L(c, members[i]) * reciprocals[i];
            sum = warpSum(sum);
            if (threadIdx.x % WARP == 0) w[c] = imagined[c] + w[c] * sum;
        }
        normalise(w, L.components);
    }
}

// A thread a sum. Those of a mixture start at starts[mixture], and its set at the gene firsts[mixture].
extern "C" __global__ void __launch_bounds__(THREADS)
    mixLikelihoods(Likelihoods L, int mixtures, const int *starts, const int *firsts, const double *weights, double *sums) {
    int place = blockIdx.x * THREADS + threadIdx.x, mixture = 0;
    if (place >= starts[mixtures]) return;
    for (int step = 1 << 30; step > 0; step /= 2) {
        mixture += step < mixtures - mixture && starts[mixture + step] <= place ? step : 0;
    }
    sums[place] = L.mixed(weights + (size_t)mixture * L.components, firsts[mixture] + place - starts[mixture]);
}
