// A fit's random starting values, with the same bits as StartingValues.java gives. The products that feed a sum are
// rounded on their own, as in Java, and so must not be fused.
#pragma once

#include "wave.cuh"

// From [-width, width), by the SplitMix64 stream of the seed.
__device__ __forceinline__ double uniform(unsigned long long seed, unsigned long long place, double width) {
    unsigned long long z = seed + (place + 1) * 0x9e3779b97f4a7c15ULL;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
    return __dmul_rn(width * 0x1p-31, int((z ^ (z >> 31)) >> 32));
}

// `a` is the persistence. A block a fit and slab.
__device__ __forceinline__ void draw(const Job &job, unsigned long long seed, double a) {
    double width = sqrt(3.0 / M);
    eachGene(job.wave, [&](int gene) {
        bool isPadding = job.row(gene) == NO_ROW;
        job.R(gene) = 1;
        for (int j = 0; j < M; j++) job.W(gene, j) = isPadding ? 0 : uniform(seed, MM + (size_t)gene * M + j, width);
    });
    if (blockIdx.y > 0) return;
    eachElement([&](int i, int j) {
        job.F()(i, j) = uniform(seed, i * M + j, SPREAD * (1 - a) * width) + (i == j ? a : 0);
        job.Q()(i, j) = i == j ? 1 - __dmul_rn(a, a) : 0;
        job.Sigma()(i, j) = i == j;
    });
    eachRow([&](int i) { job.mu()[i] = 0; });
}
