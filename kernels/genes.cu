// The passes over a fit's genes: at its start, between the two wide products of each iteration, and at its end. A block
// a fit and slab, and a thread for some of its genes.
#include "parcel.cuh"
#include "regression.cuh"
#include "start.cuh"

// J is summed in tiles that fit in registers.
constexpr bool IS_ONE_TILE = M <= 10;
constexpr int TILE = IS_ONE_TILE ? M : 8;

// Each gene reads all of S^-1, which is sooner done from shared memory.
constexpr bool SHARES_INVERSE = MM * sizeof(double) <= 16 * 1024;

__shared__ double sharedInverse[SHARES_INVERSE ? MM : 1];
__shared__ double tileOfWarp[WARPS][TILE][TILE];

// g_i = S^-1 A_i, for a gene that has all its cells. Leaves w_i, and returns R_i.
__device__ __forceinline__ double regress(const Job &job, int gene, double (&w)[M]) {
    Square inverseS = SHARES_INVERSE ? Square{sharedInverse} : job.inverseS();
    // Or the compiler would keep all of S^-1 in registers from gene to gene, and spill the tile of J.
    asm volatile("" ::: "memory");
    double a[M], explained = 0;
#pragma unroll
    for (int j = 0; j < M; j++) a[j] = job.A(gene, j);
#pragma unroll(UNROLL)
    for (int i = 0; i < M; i++) {
        double sum = 0;
#pragma unroll
        for (int j = 0; j < M; j++) sum += inverseS(i, j) * a[j];
        w[i] = sum;
        explained += sum * job.A(gene, i);
    }
    return storeGene(job, gene, w, explained);
}

// A thread's share of one tile of J = sum_i R_i w_i w_i'.
struct Tile {
    double sum[TILE][TILE] = {};

    __device__ __forceinline__ void add(double R, const double *rows, const double *columns) {
#pragma unroll
        for (int i = 0; i < TILE; i++) {
            double g = rows[i] * R;
#pragma unroll
            for (int j = 0; j < (IS_ONE_TILE ? i + 1 : TILE); j++) sum[i][j] += g * columns[j];
        }
    }

    // Sums over the block. Also a barrier.
    __device__ __forceinline__ void store(Square J, int top, int left) const {
#pragma unroll
        for (int i = 0; i < TILE; i++) {
#pragma unroll
            for (int j = 0; j < (IS_ONE_TILE ? i + 1 : TILE); j++) {
                double ofWarp = warpSum(sum[i][j]);
                if (threadIdx.x % WARP == 0) tileOfWarp[threadIdx.x / WARP][i][j] = ofWarp;
            }
        }
        __syncthreads();
        for (int element = threadIdx.x; element < TILE * TILE; element += THREADS) {
            int i = element / TILE, j = element % TILE;
            if (top + i >= M || left + j > top + i) continue;
            double total = 0;
            for (int warp = 0; warp < WARPS; warp++) total += tileOfWarp[warp][i][j];
            J(top + i, left + j) = J(left + j, top + i) = total;
        }
        __syncthreads();
    }
};

// A thread reads the genes that it wrote.
__device__ __forceinline__ void sumTile(const Job &job, int top, int left) {
    Tile tile;
    eachGene(job.wave, [&](int gene) {
        double rows[TILE], columns[TILE];
#pragma unroll
        for (int i = 0; i < TILE; i++) {
            rows[i] = top + i < M ? job.W(gene, top + i) : 0;
            columns[i] = left + i < M ? job.W(gene, left + i) : 0;
        }
        tile.add(job.R(gene), rows, columns);
    });
    tile.store(job.J(blockIdx.y), top, left);
}

// The M step of the complete genes, unless these are the starting values, and what all genes tell the smoother: J and
// sum_i (cells log(2 pi R_i) + sum z^2 / R_i). If J is one tile, a gene is read once and written once.
extern "C" __global__ void __launch_bounds__(THREADS) passGenes(Wave wave, int iteration) {
    Job job(wave);
    if (job.isFinished()) return;
    if (SHARES_INVERSE && iteration > 0) fill(Square{sharedInverse}, job.inverseS());

    Tile whole;
    double deviance = 0;
    eachGene(wave, [&](int gene) {
        double count = job.count(gene), squares = job.squares(gene), R, w[M];
        if (iteration > 0 && count == wave.course.sampleCount) {
            R = regress(job, gene, w);
        } else {
            R = job.R(gene);
#pragma unroll
            for (int j = 0; j < TILE; j++) w[j] = job.W(gene, j);
        }
        if (IS_ONE_TILE) whole.add(R, w, w);
        deviance += count * (LOG_TWO_PI + log(R)) + squares / R;
    });
    deviance = blockSum(deviance);
    if (threadIdx.x == 0) job.deviance(blockIdx.y) = deviance;

    if (IS_ONE_TILE) {
        whole.store(job.J(blockIdx.y), 0, 0);
    } else {
        for (int top = 0; top < M; top += TILE) {
            for (int left = 0; left <= top; left += TILE) sumTile(job, top, left);
        }
    }
}

// `seeds` has one for each live fit.
extern "C" __global__ void __launch_bounds__(THREADS)
    drawStart(Wave wave, const unsigned long long *seeds, double persistence) {
    draw(Job(wave), seeds[blockIdx.x], persistence);
}

extern "C" __global__ void __launch_bounds__(THREADS) unpackStart(Wave wave, Parcels parcels) {
    parcels.unpack(Job(wave));
}

extern "C" __global__ void __launch_bounds__(THREADS) packFit(Wave wave, Parcels parcels) { parcels.pack(Job(wave)); }
