// The M step of F and Q on an uneven grid, a block a fit: an ascent of the gap objective by the rules of AscentRules.java.
// The gradient is scaled by the inverse curvature of an even grid:
//
//     dF = Q (df/dF) (sum_j j S00_j)^-1,   dQ = (2 / T) Q (df/dQ) Q
//
// Every scalar comes from a sum over the block, so all threads take the same branches.
#include "gap_objective.cuh"

// A point, a direction or a gradient in the space of F and Q.
struct Pair {
    Square F, Q;

    __device__ __forceinline__ void setTo(Pair x) const {
        eachElement([&](int i, int j) { F(i, j) = x.F(i, j); });
        fill(Q, x.Q);
    }

    __device__ __forceinline__ void setSum(Pair y, double alpha, Pair x) const {
        eachElement([&](int i, int j) { F(i, j) = y.F(i, j) + alpha * x.F(i, j); });
        fill(Q, [&](int i, int j) { return y.Q(i, j) + alpha * x.Q(i, j); });
    }

    __device__ __forceinline__ double dot(Pair x) const {
        double sum = 0;
        eachElement([&](int i, int j) { sum += F(i, j) * x.F(i, j) + Q(i, j) * x.Q(i, j); });
        return blockSum(sum);
    }
};

constexpr int OWN_MATRICES = 5;
static_assert(MATRICES_PER_FIT == OWN_MATRICES + OBJECTIVE_MATRICES, "the host allots the ascent's matrices");

struct AscentRules {
    const Job &job;
    Square storage;

    // The model holds the best point so far, and rung 0 the one that is tried.
    __device__ Pair best() const { return {job.F(), job.Q()}; }
    __device__ Pair trial() const { return {job.transition(0).F, job.transition(0).Q}; }
    __device__ Pair gradient() const { return {storage[0], storage[1]}; }
    __device__ Pair direction() const { return {storage[2], storage[3]}; }
    __device__ Square inverseExposure() const { return storage[4]; }
    __device__ GapObjective objective() const { return {job, storage[OWN_MATRICES]}; }

    __device__ __forceinline__ void invertExposure() const {
        const Rung *rungs = job.wave.course.rungs;
        WorkArea work = job.work();
        fill(work[0], [&](int i, int j) {
            double sum = job.second(0, i, j);
            eachGap(job, [&](int rung) { sum += rungs[rung].steps * objective().term(rung).S00(i, j); });
            return sum;
        });
        invert(work);
        fill(inverseExposure(), work[0]);
    }

    // Regulators whose half-life is the mean gap.
    __device__ __forceinline__ void tryTypical(double persistence) const {
        eachElement([&](int i, int j) { trial().F(i, j) = i == j ? persistence : 0; });
        fill(trial().Q, [&](int i, int j) {
            double sum = job.second(1, i, j);
            eachGap(job, [&](int rung) { sum += objective().term(rung).S11(i, j); });
            return (1 - persistence * persistence) / job.T * sum;
        });
    }

    // The better of the present F and Q and the typical ones. Once F has decayed within the shortest gaps, the
    // objective is flat around it and no gradient leads back.
    __device__ __forceinline__ double chooseStart(double persistence) const {
        tryTypical(persistence);
        double ofTypical = objective().value();
        standOnModel(job);
        double ofPresent = objective().value();
        if (!(ofTypical > ofPresent)) return ofPresent;
        tryTypical(persistence);
        best().setTo(trial());
        return objective().value();
    }

    // Returns the slope along the direction.
    __device__ __forceinline__ double chooseDirection() const {
        WorkArea work = job.work();
        Square Q = best().Q;
        objective().gradient(gradient().F, gradient().Q);
        eachElement([&](int i, int j) { work[0](i, j) = product(Q, gradient().F, i, j); });
        multiply(Q, gradient().Q, work[1]);
        eachElement([&](int i, int j) { direction().F(i, j) = product(work[0], inverseExposure(), i, j); });
        fill(work[2], [&](int i, int j) { return 2.0 / job.T * product(work[1], Q, i, j); });
        fill(direction().Q, symmetrised(work[2]));
        return gradient().dot(direction());
    }

    __device__ __forceinline__ void run(double persistence) const {
        objective().prepare();
        invertExposure();
        double first = chooseStart(persistence), value = first, length = 1;
#pragma unroll 1
        for (int step = 0; step < MAX_STEPS; step++) {
            double slope = chooseDirection(), gain;
            if (!(slope * length > MIN_GAIN + MIN_GAIN_SHARE * (value - first) && isfinite(slope))) return;
            while (true) {
                trial().setSum(best(), length, direction());
                gain = objective().value() - value;
                if (gain >= SUFFICIENT_GAIN * slope * length) break;
                length /= 2;
                if (slope * length <= MIN_GAIN) return;
            }
            best().setTo(trial());
            value += gain;
            if (gain >= AMPLE_GAIN * slope * length) length *= 2;
        }
    }
};

// `storage` has MATRICES_PER_FIT and then MATRICES_PER_RUNG for each rung, for each live fit. Any tighter bound
// on the registers makes this kernel spill.
extern "C" __global__ void __launch_bounds__(THREADS, 1)
    ascend(Wave wave, double *storage, double persistence) {
    Job job(wave);
    if (job.isFinished()) return;
    size_t matrices = MATRICES_PER_FIT + MATRICES_PER_RUNG * wave.course.rungCount;
    AscentRules{job, {storage + blockIdx.x * matrices * MM}}.run(persistence);
}
