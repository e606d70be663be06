// The end of a gene's M step, once g_i = S_i^-1 A_i is known.
#pragma once

#include "wave.cuh"

// R_i = (sum z^2 - g_i' A_i) / cells, but above its floor, which is returned. Turns g_i into w_i = g_i / R_i.
__device__ __forceinline__ double storeGene(const Job &job, int gene, double (&g)[M], double explained) {
    double squares = job.squares(gene);
    double R = fmax(squares - explained, NOISE_FLOOR * squares) / job.count(gene), precision = 1 / R;
    job.R(gene) = R;
#pragma unroll(UNROLL)
    for (int j = 0; j < M; j++) job.W(gene, j) = g[j] *= precision;
    return R;
}
