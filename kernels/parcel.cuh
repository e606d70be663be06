// Fits as they travel between the host and the card. WaveTransfer.java reads and writes the same layout.
#pragma once

#include "wave.cuh"

// A parcel for each live fit: G row by row and R, both padded to n genes; F, Q, Sigma and mu; the states; and, if they
// are wanted, each P_k and then each C_k. Starting values end after mu. A block takes a fit and slab.
struct Parcels {
    double *values;
    size_t size;
    int n, hasCovariances;

    __device__ double *G() const { return values + blockIdx.x * size; }
    __device__ double *R() const { return G() + (size_t)n * M; }
    __device__ double *dynamics() const { return R() + n; }
    __device__ double *states() const { return dynamics() + DYNAMICS; }

    __device__ __forceinline__ void unpack(const Job &job) const {
        eachGene(job.wave, [&](int gene) {
            bool isPadding = job.row(gene) == NO_ROW;
            double precision = 1 / (job.R(gene) = isPadding ? 1 : R()[gene]);
            for (int j = 0; j < M; j++) job.W(gene, j) = isPadding ? 0 : G()[(size_t)gene * M + j] * precision;
        });
        if (blockIdx.y == 0) spread<DYNAMICS>([&](int element) { job.F().at[element] = dynamics()[element]; });
    }

    __device__ __forceinline__ void pack(const Job &job) const {
        int first = blockIdx.y * job.wave.slabSize, genes = min(job.wave.slabSize, n - first);
        for (int element = threadIdx.x; element < genes * M; element += THREADS) {
            int gene = first + element / M;
            G()[(size_t)first * M + element] = job.W(gene, element % M) * job.R(gene);
        }
        for (int gene = first + threadIdx.x; gene < first + genes; gene += THREADS) R()[gene] = job.R(gene);
        if (blockIdx.y > 0) return;

        spread<DYNAMICS>([&](int element) { dynamics()[element] = job.F().at[element]; });
        eachStateAndRow(job, [&](int k, int i) { states()[k * M + i] = job.y(k)[i]; });
        Square P = {states() + (job.T + 1) * M}, C = P[job.T + 1];
        for (int k = 0; hasCovariances && k <= job.T; k++) {
            eachElement([&](int i, int j) {
                P[k](i, j) = job.P(job.keeperOf(k))(i, j);
                if (k < job.T) C[k](i, j) = job.C(job.keeperOf(k))(i, j);
            });
        }
    }
};
