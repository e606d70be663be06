// From a table's cells to each gene's likelihoods and evidence. cuBLAS finds nuisance' x, z and y between these kernels.
#include "score.cuh"

constexpr double LEAST_NORMAL = 2.2250738585072014e-308;

// A thread a gene of the table.
extern "C" __global__ void __launch_bounds__(THREADS)
    countMissing(const double *table, int genes, int samples, int *counts) {
    size_t gene = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (gene >= genes) return;
    int count = 0;
    for (int s = 0; s < samples; s++) count += isnan(table[gene * samples + s]);
    counts[gene] = count;
}

__device__ __forceinline__ double cellOf(const Gene &gene, const double *table, int sample) {
    return table[(size_t)gene.slab.rows[gene.index] * gene.model.samples + sample];
}

// A thread a cell.
extern "C" __global__ void __launch_bounds__(THREADS) gatherGenes(Slab slab, const double *table) {
    Gene gene(slab, slab.model.samples);
    if (!gene.exists()) return;
    double value = cellOf(gene, table, gene.item);
    gene.x(gene.item) = isnan(value) ? 0 : value;
}

// A thread a gene. A rotated one is scaled to the squares that it came with, and has no missing cell.
extern "C" __global__ void __launch_bounds__(THREADS) measureGenes(Slab slab, const double *table, int isRotated) {
    Gene gene(slab, 1);
    if (!gene.exists()) return;
    const Model &model = slab.model;
    double squares = 0;
    for (int s = 0; s < model.samples; s++) squares += gene.x(s) * gene.x(s);
    double least = FAINT * squares + LEAST_NORMAL;
    for (int j = 0; j < model.directions; j++) squares -= gene.nuisance(j) * gene.nuisance(j);
    squares = fmax(0.0, squares) + least;

    if (isRotated) {
        double factor = sqrt(gene.squares()) / sqrt(squares);
        for (int j = 0; j < model.coordinates; j++) gene.z(j) *= factor;
        gene.least() = FAINT * gene.squares();
    } else {
        gene.squares() = squares;
        gene.least() = least;
    }
    // Each sample is written at the next free place, and stays there if it is missing.
    for (int s = 0, a = 0; a < gene.missing(); s++) {
        gene.cell(a) = s;
        a += isnan(cellOf(gene, table, s));
    }
}

// P_MM and (P x)_M of one component.
__device__ __forceinline__ void gatherPrecisions(const Gene &gene, int c) {
    const Model &model = gene.model;
    for (int a = 0; a < gene.missing(); a++) {
        int s = gene.cell(a);
        const double *ofS = model.nuisance + (size_t)s * model.directions;
        for (int b = 0; b <= a; b++) {
            int t = gene.cell(b);
            double white = a == b;
            for (int j = 0; j < model.directions; j++) white -= ofS[j] * model.nuisance[(size_t)t * model.directions + j];
            gene.factor(a, b, c) = model.lessFiltered(white, c, [&](int i) { return model.v(s, i) * model.v(t, i); });
        }
        double white = 0;
        for (int j = 0; j < model.directions; j++) white -= ofS[j] * gene.nuisance(j);
        gene.imputed(a, c) = model.lessFiltered(white, c, [&](int i) { return model.v(s, i) * gene.y(i); });
    }
}

// With u = L^-1 (P x)_M, q loses sum_a u_a^2 / D_a. Returns sum_a log D_a. A redundant cell counts as if D were infinite.
__device__ __forceinline__ double eliminateMissing(const Gene &gene, int c, double &q) {
    int k = gene.missing();
    double logDeterminant = 0;
    for (int a = 0; a < k; a++) {
        double D = gene.isRedundant(a) ? 1 : gene.factor(a, a, c), reciprocal = gene.isRedundant(a) ? 0 : 1 / D;
        double u = gene.imputed(a, c);
        logDeterminant += log(D);
        q -= u * u * reciprocal;
        for (int b = a + 1; b < k; b++) {
            double L = gene.factor(b, a, c) * reciprocal;
            gene.imputed(b, c) -= L * u;
            for (int e = a + 1; e <= b; e++) gene.factor(b, e, c) -= L * gene.factor(e, a, c);
        }
    }
    for (int a = k - 1; a >= 0; a--) {
        double sum = gene.imputed(a, c);
        for (int b = a + 1; b < k; b++) sum += gene.factor(b, a, c) * gene.imputed(b, c);
        gene.imputed(a, c) = gene.isRedundant(a) ? 0 : -sum / gene.factor(a, a, c);
    }
    return logDeterminant;
}

// A thread a gene and component, for so many components from the first.
extern "C" __global__ void __launch_bounds__(THREADS) logLikelihoods(Slab slab, int first, int count) {
    Gene gene(slab, count);
    if (!gene.exists()) return;
    const Model &model = slab.model;
    int c = first + gene.item;
    double q = model.lessFiltered(gene.squares(), c, [&](int i) { return gene.y(i) * gene.y(i); });
    gatherPrecisions(gene, c);
    double logDeterminant = eliminateMissing(gene, c, q);
    gene.q(c) = q = fmax(q, gene.least());
    double power = gene.freedom() + model.priorFreedom;
    gene.L(c) = -(model.constants[c] + logDeterminant + power * log(model.priorSquares[c] + q)) / 2;
}

// Hands over each component's likelihood, relative to the largest.
template <class Body>
__device__ __forceinline__ void eachLikelihood(const Gene &gene, Body body) {
    double peak = gene.L(0);
    for (int c = 1; c < gene.model.components; c++) peak = fmax(peak, gene.L(c));
    for (int c = 0; c < gene.model.components; c++) body(c, exp(fmax(gene.L(c) - peak, LEAST_LOG)));
}

// A thread a gene. `kept` is [component][gene of the batch].
extern "C" __global__ void __launch_bounds__(THREADS) keepLikelihoods(Slab slab, double *kept, int genesOfBatch) {
    Gene gene(slab, 1);
    if (!gene.exists()) return;
    eachLikelihood(gene, [&](int c, double L) { kept[(size_t)c * genesOfBatch + gene.index] = L; });
}

// The fields of GeneScorer.Evidence.
struct Evidence {
    double logOdds, signal, noise, freedom;
};

// A thread a gene.
extern "C" __global__ void __launch_bounds__(THREADS) weighGenes(Slab slab, const double *weights, Evidence *out) {
    Gene gene(slab, 1);
    if (!gene.exists()) return;
    const Model &model = slab.model;
    double ofSignal = 0, ofNull = 0;
    eachLikelihood(gene, [&](int c, double L) {
        double mass = gene.L(c) = weights[c] * L;
        bool isSignal = model.familyOf(c).isSignal;
        ofSignal += isSignal ? mass : 0;
        ofNull += isSignal ? 0 : mass;
    });
    double scale = 1 / (ofSignal + ofNull), explained = 0, left = 0, d = gene.freedom();
    for (int c = 0; c < model.components; c++) {
        double posterior = gene.L(c) *= scale;
        explained += model.familyOf(c).isSignal ? posterior * (gene.q(model.noiseOf(c)) - gene.q(c)) : 0;
        left += posterior * (model.priorSquares[c] + gene.q(c));
    }
    out[gene.index] = {log(ofSignal) - log(ofNull), fmax(0.0, explained) / fmax(1.0, d),
                       left / fmax(1.0, d + model.priorFreedom), d};
}

// A thread a gene and coordinate: weight z / squares, for a Gram matrix.
extern "C" __global__ void __launch_bounds__(THREADS) weighCoordinates(Slab slab, const double *weights, double *out) {
    Gene gene(slab, slab.model.coordinates);
    if (!gene.exists()) return;
    out[gene.index * slab.model.coordinates + gene.item] = weights[gene.index] / gene.squares() * gene.z(gene.item);
}
