// The screen of the pair scan, in single precision. It lists the pairs that may reach the floor, and the host scores them.
// Margins.java gives the margins and counts the roundings. A comparison with NaN is false, and so drops no pair.
//
// A warp takes one source, and a thread several targets and TILE drifts in registers. The warps of a block take the same
// targets, which so stay in the first cache. No thread leaves the others until it reports a survivor.

constexpr int WARP = 32;
constexpr int WIDE = 4;  // floats in one load

struct alignas(16) Wide {
    float of[WIDE];
};

// One sample of a source under a tile of drifts, in three loads. Gains.java explains keep and weight.
struct alignas(16) Step {
    float q[TILE], xx;
    float x, keep[TILE];
    float weight[TILE], isPresent;
};

struct Scan {
    const double *gaps;
    const double *drifts;
    int sampleCount, driftCount, tileCount;
};

struct Sources {
    const double *values;  // [source][sample], of unit length, NaN where missing
    const double *terms;   // [source][squares before scaling, margin, share at the floor]
    Step *steps;           // [source][tile][sample]
    float *penalties;      // [source][tile][TILE]
    int count;
};

struct Group {
    const Wide *values;  // [panel][sample][PANEL / WIDE]
    const Wide *seen;
    int count;
};

struct Survivors {
    int *count;
    int *pairs;  // source * targets of the group + target
};

// A thread takes one source and drift. The last tile is filled up with the last drift.
extern "C" __global__ void __launch_bounds__(THREADS) prepareSources(Scan scan, Sources sources) {
    int slots = scan.tileCount * TILE;
    int index = min(int(blockIdx.x * THREADS + threadIdx.x), sources.count * slots - 1);
    bool isOwn = index == blockIdx.x * THREADS + threadIdx.x;
    int source = index / slots, k = index % TILE;
    double drift = scan.drifts[min(index % slots, scan.driftCount - 1)] * sources.terms[3 * source];
    Step *steps = sources.steps + (size_t)(index / TILE) * scan.sampleCount;

    double lambda = 0, keep = 0, determinant = 1, logDeterminant = 0;
    int cells = 0;
    for (int s = 0; s < scan.sampleCount; s++) {
        double value = sources.values[(size_t)source * scan.sampleCount + s];
        double x = isnan(value) ? 0 : value, q = drift * scan.gaps[s];
        bool isLast = s == scan.sampleCount - 1;
        lambda += x * x;
        double spread = isLast ? lambda : 1 + q * lambda, kept = 1 / spread;
        if (isOwn) {
            steps[s].q[k] = q;
            steps[s].keep[k] = keep;
            steps[s].weight[k] = isLast ? kept : q * kept;
        }
        if (isOwn && k == 0) {
            steps[s].x = x;
            steps[s].xx = x * x;
            steps[s].isPresent = !isnan(value);
        }
        cells += !isnan(value);
        keep = kept;
        lambda *= kept;
        determinant *= spread;
        // Within the margins' range, eight factors stay within that of a double.
        if (s % 8 == 7 || isLast) {
            logDeterminant += log(determinant);
            determinant = 1;
        }
    }
    if (isOwn) sources.penalties[index] = exp(logDeterminant / (cells - 1));
}

// The pairs of a thread: its warp's source with COUNT targets of a panel, which lie in runs of WIDE.
template <int COUNT>
struct Pairs {
    static constexpr int SPAN = COUNT * WARP;

    int source, first;
    size_t offset;
    bool hasSource;

    __device__ __forceinline__ Pairs(const Scan &scan, const Sources &sources) {
        int wanted = (blockIdx.x * THREADS + threadIdx.x) / WARP;
        hasSource = wanted < sources.count;
        source = min(wanted, sources.count - 1);
        first = blockIdx.y * SPAN + threadIdx.x % WARP * WIDE;
        offset = ((size_t)(first / PANEL) * scan.sampleCount * PANEL + first % PANEL) / WIDE;
    }

    __device__ __forceinline__ void load(const Wide *__restrict__ panels, int s, float (&cells)[COUNT]) const {
#pragma unroll
        for (int run = 0; run < COUNT / WIDE; run++) {
            Wide wide = (panels + offset)[s * (PANEL / WIDE) + run * WARP];
#pragma unroll
            for (int i = 0; i < WIDE; i++) cells[run * WIDE + i] = wide.of[i];
        }
    }

    __device__ __forceinline__ void report(const bool (&isDropped)[COUNT], const Group &group, Survivors survivors) const {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            int target = first + i / WIDE * WARP * WIDE + i % WIDE;
            if (hasSource & (target < group.count) & !isDropped[i]) {
                survivors.pairs[atomicAdd(survivors.count, 1)] = source * group.count + target;
            }
        }
    }
};

// The most that a residual is off by, where a constant link leaves these squares.
__device__ __forceinline__ float errorOf(float squares, float margin) { return fmaf(margin, squares, float(LEAST_ERROR)); }

// For targets that have every cell that the source has, so that its gains serve them all.
extern "C" __global__ void __launch_bounds__(THREADS)
    screenAlike(Scan scan, Sources sources, Group group, Survivors survivors) {
    constexpr int COUNT = PANEL / WARP;
    Pairs<COUNT> pairs(scan, sources);
    const Step *steps = sources.steps + (size_t)pairs.source * scan.tileCount * scan.sampleCount;
    const float *penalties = sources.penalties + pairs.source * scan.tileCount * TILE;
    float margin = sources.terms[3 * pairs.source + 1], share = sources.terms[3 * pairs.source + 2];

    float y[COUNT], link[COUNT] = {}, squares[COUNT] = {};
    for (int s = 0; s < scan.sampleCount; s++) {
        pairs.load(group.values, s, y);
#pragma unroll
        for (int i = 0; i < COUNT; i++) link[i] = fmaf(steps[s].x, y[i], link[i]);
    }
    for (int s = 0; s < scan.sampleCount; s++) {
        pairs.load(group.values, s, y);
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            float rest = fmaf(-link[i], steps[s].x, y[i]);
            squares[i] = fmaf(steps[s].isPresent * rest, rest, squares[i]);
        }
    }
    bool isDropped[COUNT];
#pragma unroll
    for (int i = 0; i < COUNT; i++) isDropped[i] = true;

    for (int tile = 0; tile < scan.tileCount; tile++, steps += scan.sampleCount, penalties += TILE) {
        float eta[COUNT][TILE] = {}, explained[COUNT][TILE] = {};
#pragma unroll 2
        for (int s = 0; s < scan.sampleCount; s++) {
            pairs.load(group.values, s, y);
            Step step = steps[s];
#pragma unroll
            for (int i = 0; i < COUNT; i++) {
                float product = step.x * fmaf(-link[i], step.x, y[i]);
#pragma unroll
                for (int k = 0; k < TILE; k++) {
                    eta[i][k] = fmaf(step.keep[k], eta[i][k], product);
                    explained[i][k] = fmaf(step.weight[k] * eta[i][k], eta[i][k], explained[i][k]);
                }
            }
        }
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            float error = errorOf(squares[i], margin);
#pragma unroll
            for (int k = 0; k < TILE; k++) {
                isDropped[i] &= penalties[k] * (squares[i] - error - explained[i][k]) > share * (squares[i] + error);
            }
        }
    }
    pairs.report(isDropped, group, survivors);
}

// The information filter without divisions, as MixedScreen.java derives it.
struct Filter {
    float D = 1, N = 0, E = 0, A = 0, B = 0;
    int exponent = 0;  // of the power of two that the five have been divided by

    __device__ __forceinline__ void advance(float xx, float xy, float q) {
        float before = E;
        E = fmaf(xy, D, E);
        B = fmaf(xx, A, fmaf(xy, before + E, B));
        N = fmaf(xx, D, N);
        D = fmaf(q, N, D);
        A = fmaf(q, B, A);
    }

    __device__ __forceinline__ void scaleBack() {
        int power = (__float_as_int(D) >> 23 & 255) - 127;
        float factor = __int_as_float((127 - power) * (1 << 23));
        exponent += power;
        D *= factor;
        N *= factor;
        E *= factor;
        A *= factor;
        B *= factor;
    }
};

// -2 log L, up to a constant.
__device__ __forceinline__ float deviance(float cells, float residual, float determinant) {
    return fmaf(cells - 1, __logf(residual), __logf(determinant));
}

// For targets that each lack cells of their own.
extern "C" __global__ void __launch_bounds__(THREADS)
    screenMixed(Scan scan, Sources sources, Group group, int samplesInRange, double floor, Survivors survivors) {
    Pairs<WIDE> pairs(scan, sources);
    const Step *steps = sources.steps + (size_t)pairs.source * scan.tileCount * scan.sampleCount;
    float margin = sources.terms[3 * pairs.source + 1];

    float y[WIDE], seen[WIDE], cells[WIDE] = {}, xx[WIDE] = {}, link[WIDE] = {}, squares[WIDE] = {};
    for (int s = 0; s < scan.sampleCount; s++) {
        pairs.load(group.values, s, y);
        pairs.load(group.seen, s, seen);
#pragma unroll
        for (int i = 0; i < WIDE; i++) {
            cells[i] = fmaf(steps[s].isPresent, seen[i], cells[i]);
            xx[i] = fmaf(steps[s].xx, seen[i], xx[i]);
            link[i] = fmaf(steps[s].x, y[i], link[i]);
        }
    }
#pragma unroll
    for (int i = 0; i < WIDE; i++) link[i] = __fdividef(link[i], xx[i]);
    for (int s = 0; s < scan.sampleCount; s++) {
        pairs.load(group.values, s, y);
        pairs.load(group.seen, s, seen);
#pragma unroll
        for (int i = 0; i < WIDE; i++) {
            float rest = fmaf(-link[i], steps[s].x * seen[i], y[i]);
            squares[i] = fmaf(steps[s].isPresent * rest, rest, squares[i]);
        }
    }
    float bar[WIDE];
    bool isDropped[WIDE];
#pragma unroll
    for (int i = 0; i < WIDE; i++) {
        bar[i] = deviance(cells[i], squares[i] + errorOf(squares[i], margin), xx[i]) - float(floor);
        isDropped[i] = xx[i] > float(LEAST_SQUARES);
    }

    for (int tile = 0; tile < scan.tileCount; tile++, steps += scan.sampleCount) {
        Filter filters[WIDE][TILE];
        for (int from = 0; from < scan.sampleCount; from += samplesInRange) {
#pragma unroll 1
            for (int s = from; s < min(from + samplesInRange, scan.sampleCount); s++) {
                pairs.load(group.values, s, y);
                pairs.load(group.seen, s, seen);
                Step step = steps[s];
#pragma unroll
                for (int i = 0; i < WIDE; i++) {
                    float product = step.x * fmaf(-link[i], step.x * seen[i], y[i]);
#pragma unroll
                    for (int k = 0; k < TILE; k++) filters[i][k].advance(step.xx * seen[i], product, step.q[k]);
                }
            }
#pragma unroll
            for (int i = 0; i < WIDE; i++) {
#pragma unroll
                for (int k = 0; k < TILE; k++) filters[i][k].scaleBack();
            }
        }
#pragma unroll
        for (int i = 0; i < WIDE; i++) {
#pragma unroll
            for (int k = 0; k < TILE; k++) {
                const Filter &filter = filters[i][k];
                // The logarithm of a residual that is not positive is NaN or minus infinity.
                float residual = squares[i] - errorOf(squares[i], margin) - __fdividef(filter.B, filter.N);
                isDropped[i] &= deviance(cells[i], residual, filter.N) + 0.69314718f * filter.exponent > bar[i];
            }
        }
    }
    pairs.report(isDropped, group, survivors);
}
