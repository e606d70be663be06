// The posterior curves of genes that have been weighed, so that L holds each component's probability. cuBLAS turns the
// latents of each family into its curve.
#include "score.cuh"

struct Readouts {
    const double *loadings;                 // [vector][point]
    const double *variances, *covariances;  // [component][point], 0 for a noise
    const double *level;                    // [sample]
    int points;
};

// The mean of a figure over a family's components, and the family's probability. Both are 0 if that is negligible.
struct Average {
    double mass = 0, mean = 0;

    template <class Figure>
    __device__ __forceinline__ Average(const Gene &gene, Family family, Figure figure) {
        for (int c = family.firstComponent; c < family.firstComponent + family.levels; c++) {
            mass += gene.L(c);
            mean += gene.L(c) * figure(c);
        }
        mean = mass < NEGLIGIBLE ? 0 : mean / mass;
        mass = mass < NEGLIGIBLE ? 0 : mass;
    }
};

// A thread a gene and vector. Replaces y by the mean of f y, with the missing cells imputed.
extern "C" __global__ void __launch_bounds__(THREADS) filterLatents(Slab slab) {
    const Model &model = slab.model;
    Gene gene(slab, model.vectors);
    if (!gene.exists()) return;
    int vector = gene.item;
    Family family = model.families[model.familyOfVector[vector]];
    gene.y(vector) = Average(gene, family, [&](int c) {
                         double y = gene.y(vector);
                         for (int a = 0; a < gene.missing(); a++) y += model.v(gene.cell(a), vector) * gene.imputed(a, c);
                         return model.filter(family, vector - family.firstVector, c) * y;
                     }).mean;
}

// h, the curve's dependence on each missing cell, under the white noise and under the likeliest kernel.
struct Doubts {
    double *all;
    int points;

    __device__ double &h(const Gene &gene, int kind, int a, int t) const {
        return all[(2 * (size_t)(gene.slab.firstCells[gene.index] + a) + kind) * points + t];
    }
};

// The white noise if every kernel is negligible.
__device__ __forceinline__ int likeliestKernel(const Gene &gene) {
    int likeliest = 0;
    double most = NEGLIGIBLE;
    for (int c = 1; c < gene.model.components; c++) {
        bool isLikelier = c != gene.model.noiseOf(c) && gene.L(c) > most;
        likeliest = isLikelier ? c : likeliest;
        most = isLikelier ? gene.L(c) : most;
    }
    return likeliest;
}

// A thread a gene and point. Leaves D^-1/2 L^-1 h, whose products are h' P_MM^-1 h.
extern "C" __global__ void __launch_bounds__(THREADS) whitenDoubts(Slab slab, Readouts readouts, double *all) {
    Gene gene(slab, readouts.points);
    if (!gene.exists()) return;
    const Model &model = slab.model;
    Doubts doubts = {all, readouts.points};
    int t = gene.item;
    for (int kind = 0; kind < 2; kind++) {
        int c = kind == 0 ? 0 : likeliestKernel(gene);
        auto scale = [&](int a) { return gene.isRedundant(a) ? 0 : 1 / sqrt(gene.factor(a, a, c)); };
        for (int a = 0; a < gene.missing(); a++) {
            int s = gene.cell(a);
            double h = readouts.level[s] + model.filteredOwn(c, [&](int i) {
                return model.v(s, i) * readouts.loadings[(size_t)i * readouts.points + t];
            });
            for (int b = 0; b < a; b++) h -= gene.factor(a, b, c) * scale(b) * doubts.h(gene, kind, b, t);
            doubts.h(gene, kind, a, t) = h * scale(a);
        }
    }
}

// The posterior means of a point, of the first point, of the point's square and of its product with the first.
struct Moments {
    double mean = 0, start = 0, square = 0, product = 0;
};

// What each component leaves in doubt, about its own curve.
__device__ __forceinline__ void addWithin(const Gene &gene, const Readouts &readouts, Doubts doubts, Moments &moments) {
    const Model &model = gene.model;
    int t = gene.item;
    double freedom = fmax(1.0, gene.freedom() + model.priorFreedom - 2), ofNoises = 0, ofKernels = 0;
    for (int c = 0; c < model.components; c++) {
        double variance = gene.L(c) * (model.priorSquares[c] + gene.q(c)) / freedom;
        double ofKernel = c != model.noiseOf(c) && gene.L(c) > NEGLIGIBLE ? variance : 0;
        ofNoises += c == model.noiseOf(c) ? variance : 0;
        ofKernels += ofKernel;
        moments.square += ofKernel * readouts.variances[(size_t)c * readouts.points + t];
        moments.product += ofKernel * readouts.covariances[(size_t)c * readouts.points + t];
    }
    for (int a = 0; a < gene.missing(); a++) {
        double ofWhite = ofNoises * doubts.h(gene, 0, a, t), ofLikeliest = ofKernels * doubts.h(gene, 1, a, t);
        moments.square += ofWhite * doubts.h(gene, 0, a, t) + ofLikeliest * doubts.h(gene, 1, a, t);
        moments.product += ofWhite * doubts.h(gene, 0, a, 0) + ofLikeliest * doubts.h(gene, 1, a, 0);
    }
    double ofLevel = 0;
    for (int s = 0; s < model.samples; s++) ofLevel += readouts.level[s] * readouts.level[s];
    moments.square += (ofNoises + ofKernels) * ofLevel;
    moments.product += (ofNoises + ofKernels) * ofLevel;
}

// The families' curves, which are [family][gene][point], each with the level that its missing cells add.
__device__ __forceinline__ void addBetween(const Gene &gene, const Readouts &readouts, const double *curves,
                                           Moments &moments) {
    const Model &model = gene.model;
    for (int f = 0; f < model.familyCount; f++) {
        Average imputed(gene, model.families[f], [&](int c) {
            double level = 0;
            for (int a = 0; a < gene.missing(); a++) level += readouts.level[gene.cell(a)] * gene.imputed(a, c);
            return level;
        });
        const double *curve = curves + ((size_t)f * gene.slab.genes + gene.index) * readouts.points;
        bool isFlat = model.isNoise(f) || model.families[f].rank == 0;
        double value = imputed.mean + (isFlat ? 0 : curve[gene.item]), start = imputed.mean + (isFlat ? 0 : curve[0]);
        moments.mean += imputed.mass * value;
        moments.start += imputed.mass * start;
        moments.square += imputed.mass * value * value;
        moments.product += imputed.mass * value * start;
    }
}

// A thread a gene and point. `out` holds the means, the variances and the covariances, each [gene][point].
extern "C" __global__ void __launch_bounds__(THREADS)
    mixCurves(Slab slab, Readouts readouts, double *doubts, const double *curves, double *out) {
    Gene gene(slab, readouts.points);
    if (!gene.exists()) return;
    Moments moments;
    addWithin(gene, readouts, {doubts, readouts.points}, moments);
    addBetween(gene, readouts, curves, moments);
    double level = 0;
    for (int s = 0; s < slab.model.samples; s++) level += readouts.level[s] * gene.x(s);

    size_t size = (size_t)slab.genes * readouts.points, at = gene.index * readouts.points + gene.item;
    out[at] = moments.mean + level;
    out[size + at] = fmax(0.0, moments.square - moments.mean * moments.mean);
    out[2 * size + at] = moments.product - moments.mean * moments.start;
}
