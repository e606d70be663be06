// The pass over the genes between the two wide products. A block a fit and slab, and a thread for some of its genes.
#include "regression.cuh"
#include "start.cuh"

// J is summed in tiles that fit in registers.
constexpr int TILE = M <= 10 ? M : 8;

__shared__ double tileOfWarp[WARPS][TILE][TILE];

// g_i = S^-1 A_i, for the genes that have all their cells.
__device__ __forceinline__ void regress(const Job &job) {
    Square inverseS = job.inverseS();
    eachGene(job.wave, [&](int gene) {
        if (job.count(gene) < job.wave.course.sampleCount) return;
        double a[M], g[M], explained = 0;
#pragma unroll
        for (int j = 0; j < M; j++) a[j] = job.A(gene, j);
#pragma unroll(UNROLL)
        for (int i = 0; i < M; i++) {
            double sum = 0;
#pragma unroll
            for (int j = 0; j < M; j++) sum += inverseS(i, j) * a[j];
            g[i] = sum;
            explained += sum * job.A(gene, i);
        }
        storeGene(job, gene, g, explained);
    });
}

// One tile of J = sum_i g_i w_i'. A thread reads the genes that it wrote.
__device__ __forceinline__ void sumTile(const Job &job, int top, int left) {
    double sum[TILE][TILE] = {};
    eachGene(job.wave, [&](int gene) {
        double R = job.R(gene), g[TILE], w[TILE];
#pragma unroll
        for (int i = 0; i < TILE; i++) {
            g[i] = top + i < M ? job.W(gene, top + i) * R : 0;
            w[i] = left + i < M ? job.W(gene, left + i) : 0;
        }
#pragma unroll
        for (int i = 0; i < TILE; i++) {
#pragma unroll
            for (int j = 0; j < (M > TILE ? TILE : i + 1); j++) sum[i][j] += g[i] * w[j];
        }
    });
#pragma unroll
    for (int i = 0; i < TILE; i++) {
#pragma unroll
        for (int j = 0; j < (M > TILE ? TILE : i + 1); j++) {
            double ofWarp = warpSum(sum[i][j]);
            if (threadIdx.x % WARP == 0) tileOfWarp[threadIdx.x / WARP][i][j] = ofWarp;
        }
    }
    __syncthreads();
    Square J = job.J(blockIdx.y);
    for (int element = threadIdx.x; element < TILE * TILE; element += THREADS) {
        int i = element / TILE, j = element % TILE;
        if (top + i >= M || left + j > top + i) continue;
        double total = 0;
        for (int warp = 0; warp < WARPS; warp++) total += tileOfWarp[warp][i][j];
        J(top + i, left + j) = J(left + j, top + i) = total;
    }
    __syncthreads();
}

extern "C" __global__ void __launch_bounds__(THREADS) start(Wave wave, const unsigned long long *seeds, double a) {
    drawStart(Job(wave), seeds, a);
}

// The M step of the complete genes, unless these are the starting values, and then what all genes tell the smoother.
extern "C" __global__ void __launch_bounds__(THREADS) passGenes(Wave wave, int iteration) {
    Job job(wave);
    if (job.isFinished()) return;
    if (iteration > 0) regress(job);

    for (int top = 0; top < M; top += TILE) {
        for (int left = 0; left <= top; left += TILE) sumTile(job, top, left);
    }

    // sum_i (cells log(2 pi R_i) + sum z^2 / R_i)
    double deviance = 0;
    eachGene(wave, [&](int gene) {
        deviance += job.count(gene) * (LOG_TWO_PI + log(job.R(gene))) + job.squares(gene) / job.R(gene);
    });
    deviance = blockSum(deviance);
    if (threadIdx.x == 0) job.deviance(blockIdx.y) = deviance;
}
