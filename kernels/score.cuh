// A slab of genes under one model, by the equations of CourseModel.java. DeviceModel.java and SlabGenes.java lay out the
// same fields. Each thread has one item of one gene, so these kernels need no barrier.
#pragma once

// The components that share their vectors: a noise, or one of its kernels at every level.
struct Family {
    int firstVector, rank, firstComponent, levels, firstFilter;
    int noise;  // the family that its own terms are added to; itself, if it is a noise
    int isSignal;
};

struct Model {
    const double *nuisance;     // [sample][direction]
    const double *overSamples;  // [sample][vector]
    const double *filters;      // for each family, [vector][level]
    const double *constants, *priorSquares;  // [component]
    const Family *families;
    const int *familyOfComponent, *familyOfVector;
    double priorFreedom;
    int freedom, samples, directions, coordinates, vectors, familyCount, components;

    __device__ Family familyOf(int c) const { return families[familyOfComponent[c]]; }
    __device__ bool isNoise(int f) const { return families[f].noise == f; }
    __device__ double v(int sample, int vector) const { return overSamples[(size_t)sample * vectors + vector]; }

    __device__ double filter(Family family, int i, int c) const {
        return filters[family.firstFilter + i * family.levels + c - family.firstComponent];
    }

    // sum_i f_i term(i), over the vectors of a component's own family.
    template <class Term>
    __device__ __forceinline__ double filteredOwn(int c, Term term) const {
        Family family = familyOf(c);
        double sum = 0;
#pragma unroll 4
        for (int i = 0; i < family.rank; i++) sum += filter(family, i, c) * term(family.firstVector + i);
        return sum;
    }

    __device__ int noiseOf(int c) const { return families[familyOf(c).noise].firstComponent; }

    // What is left of a white noise's figure when first the component's noise, and then its kernel, take their share.
    template <class Term>
    __device__ __forceinline__ double lessFiltered(double white, int c, Term term) const {
        double left = white - filteredOwn(noiseOf(c), term);
        return c == noiseOf(c) ? left : left - filteredOwn(c, term);
    }
};

struct Slab {
    Model model;
    const int *rows, *firstCells, *firstEntries;  // [gene], and one more of the last two
    int *cells;
    double *x, *nuisance, *z, *y, *squares, *least, *q, *L, *factors;
    int genes;
};

// The gene and the item of this thread, when each gene has so many.
struct Gene {
    const Slab &slab;
    const Model &model;
    size_t index;
    int item;

    __device__ Gene(const Slab &slab, int items) : slab(slab), model(slab.model) {
        size_t thread = (size_t)blockIdx.x * THREADS + threadIdx.x;
        index = thread / items;
        item = thread % items;
    }

    __device__ bool exists() const { return index < slab.genes; }

    // With 0 in each missing cell.
    __device__ double &x(int sample) const { return slab.x[index * model.samples + sample]; }
    __device__ double nuisance(int j) const { return slab.nuisance[index * model.directions + j]; }
    __device__ double &z(int j) const { return slab.z[index * model.coordinates + j]; }
    // v' z
    __device__ double &y(int vector) const { return slab.y[index * model.vectors + vector]; }
    // |x|^2 - |nuisance' x|^2, and the least that any q may be.
    __device__ double &squares() const { return slab.squares[index]; }
    __device__ double &least() const { return slab.least[index]; }
    __device__ double &q(int c) const { return slab.q[index * model.components + c]; }
    // The log-likelihood, which weighing turns into the posterior probability.
    __device__ double &L(int c) const { return slab.L[index * model.components + c]; }

    // The missing cells M. With P the precision of a component and P_MM = L D L', `factor` is the triangle of L D, and
    // `imputed` ends as -P_MM^-1 (P x)_M.
    __device__ int missing() const { return slab.firstCells[index + 1] - slab.firstCells[index]; }
    __device__ int &cell(int a) const { return slab.cells[slab.firstCells[index] + a]; }
    __device__ double &factor(int a, int b, int c) const {
        return slab.factors[((size_t)slab.firstEntries[index] + a * (a + 3) / 2 + b) * model.components + c];
    }
    __device__ double &imputed(int a, int c) const { return factor(a, a + 1, c); }
    __device__ bool isRedundant(int a) const { return factor(a, a, 0) < REDUNDANT; }

    // d
    __device__ int freedom() const {
        int d = model.freedom;
        for (int a = 0; a < missing(); a++) d -= !isRedundant(a);
        return d;
    }
};
