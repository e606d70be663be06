// As much of CUDA C as the kernels use, for the host compiler. Like NVRTC, it offers no standard header.
#pragma once

#include "thread.h"

typedef unsigned long size_t;

static ThreadView standinView;
static const Index3 &threadIdx = standinView.thread, &blockIdx = standinView.block;
static const Index3 &blockDim = standinView.blockSize, &gridDim = standinView.gridSize;

#define __global__
#define __device__
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(...)

// One block runs at a time, so its shared memory is static. A section of its own lets the driver poison it.
#define __shared__ __attribute__((section("block_shared"))) static
extern char __start_block_shared[] __attribute__((weak, visibility("hidden")));
extern char __stop_block_shared[] __attribute__((weak, visibility("hidden")));

#define __syncthreads() ((void)standinView.barrier(__COUNTER__, 0))
#define __syncthreads_or(vote) standinView.barrier(__COUNTER__, (vote) != 0)
#define __shfl_xor_sync(mask, value, lanes) standinShuffle<mask>(__COUNTER__, value, (threadIdx.x % 32) ^ (lanes))

template <unsigned MASK>
double standinShuffle(int site, double value, int fromLane) {
    static_assert(MASK == 0xffffffff, "only whole warps shuffle here");
    return standinView.shuffle(site, value, fromLane);
}

inline double fabs(double x) { return __builtin_fabs(x); }
inline double fmax(double x, double y) { return __builtin_fmax(x, y); }
inline double fmin(double x, double y) { return __builtin_fmin(x, y); }
inline double log(double x) { return __builtin_log(x); }
inline double exp(double x) { return __builtin_exp(x); }
inline double sqrt(double x) { return __builtin_sqrt(x); }
inline double rsqrt(double x) { return 1 / __builtin_sqrt(x); }
// The empty statement hides the product from the compiler, which would fuse it with a sum.
inline double __dmul_rn(double x, double y) {
    double product = x * y;
    asm("" : "+x"(product));
    return product;
}
inline float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
inline float __fdividef(float x, float y) { return x / y; }
inline float __logf(float x) { return __builtin_logf(x); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
inline bool isnan(double x) { return __builtin_isnan(x); }
inline bool isfinite(double x) { return __builtin_isfinite(x); }
inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }
// Threads take turns only at barriers and shuffles, so every statement between them is atomic.
inline int atomicAdd(int *counter, int step) { return (*counter += step) - step; }
inline double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }

template <unsigned long... POSITION>
struct StandinPositions {
    template <class... Parameter>
    static void call(void (*kernel)(Parameter...), void **arguments) {
        kernel(*(Parameter *)arguments[POSITION]...);
    }
};

template <class... Parameter>
void standinCall(void (*kernel)(Parameter...), void **arguments) {
    StandinPositions<__integer_pack(sizeof...(Parameter))...>::call(kernel, arguments);
}

template <class... Parameter>
const size_t *standinSizes(void (*)(Parameter...)) {
    static const size_t sizes[] = {sizeof(Parameter)..., 0};
    return sizes;
}

// The stand-in for NVRTC appends this for each kernel that it finds.
#define STANDIN_EXPORT(kernel, maxThreads, ...)                                                  \
    extern "C" __attribute__((visibility("default"))) const KernelEntry entry_##kernel = {       \
        [](void **arguments) { standinCall(kernel, arguments); }, &standinView, __start_block_shared, \
        __stop_block_shared, maxThreads, standinSizes(kernel)};
