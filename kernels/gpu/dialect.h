/* CUDA C's and HIP's words for what kernels need. HIP on an NVIDIA card is compiled as CUDA. */
#if REAL_BYTES == 8
typedef double real;
#define REAL_OF_BITS(bits) __longlong_as_double(bits)
#define RAISE_TO(slot, value)                                                                                \
  atomicMax((unsigned long long *)(slot), (unsigned long long)__double_as_longlong(value))
#else
typedef float real;
#define REAL_OF_BITS(bits) __int_as_float(bits)
#define RAISE_TO(slot, value) atomicMax((int *)(slot), __float_as_int(value))
#endif

typedef long long index64;

#define INLINE static __device__ inline __attribute__((always_inline))
#define GLOBAL
#define LOCAL __shared__
#define LOCAL_POINTER
#define BARRIER() __syncthreads()
#define ITEM ((int)threadIdx.x)
#define GROUP ((unsigned)blockIdx.x)
#define KEEP_BRANCH() asm volatile("")
#define TAKE_BUFFERS(Buffers) (void)0

#ifdef __CUDA_ARCH__
#define PREFETCH(address) asm volatile("prefetch.global.L2 [%0];" ::"l"(address))
#define BOUNDS(items, groups_on_a_unit) __launch_bounds__(items, groups_on_a_unit)
#else
#define PREFETCH(address) (void)0
#define BOUNDS(items, groups_on_a_unit) __launch_bounds__(items) /* AMD's second bound counts waves */
#endif

#define KERNEL(name, items, groups_on_a_unit, Parameters, Buffers)                                           \
  extern "C" __global__ void BOUNDS(items, groups_on_a_unit) name(tiling launch, Parameters p, Buffers b)

#if FAST_MATH && REAL_BYTES == 8 && defined(__CUDA_ARCH__)
/* --use_fast_math leaves fp64 alone. These refine the hardware's 20-bit seeds by one cubic step. */
INLINE double quick_reciprocal(double x) {
  double seed;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(seed) : "d"(x));
  double error = fma(-x, seed, 1.0);
  return fma(seed, fma(error, error, error), seed);
}

INLINE double quick_root(double x) {
  double seed;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(seed) : "d"(x));
  double root = x * seed, error = fma(-root, seed, 1.0);
  return fma(root * error, fma(0.375, error, 0.5), root);
}
#define DIVIDE(a, b) ((a)*quick_reciprocal(b))
#define SQRT quick_root
#else
#define DIVIDE(a, b) ((a) / (b))
#define SQRT sqrt
#endif

#include "kernels/gpu/kernel_forms.h"
