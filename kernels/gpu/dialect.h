/* CUDA C's and HIP's words for what kernels need. HIP on an NVIDIA card is compiled as CUDA. */
#if REAL_BYTES == 8
typedef double real;
#define REAL_OF_BITS(bits) __longlong_as_double(bits)
#define HIGH_WORD(value) __double2hiint(value)
#define RAISE_TO(slot, value)                                                                                \
  atomicMax((unsigned long long *)(slot), (unsigned long long)__double_as_longlong(value))
#else
typedef float real;
#define REAL_OF_BITS(bits) __int_as_float(bits)
#define HIGH_WORD(value) __float_as_int(value)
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
#define COUNT_ONES __popc
#define KEEP_BRANCH() asm volatile("")

/* Whether the `bounded_` forms pay. AMD's division has no branch to lose. */
#ifdef __AMDGCN__
#define HAS_BOUNDED_MATH 0
#else
#define HAS_BOUNDED_MATH 1
#endif

#if __CUDA_ARCH__ >= 900
/* A kernel may be started while the one before it drains, and must wait before it touches memory. */
#define TAKE_BUFFERS(Buffers)                                                                                \
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory")
#else
#define TAKE_BUFFERS(Buffers) (void)0
#endif

#ifdef __CUDA_ARCH__
#define HAS_PTX 1
#define BOUNDS(items, groups_on_a_unit) __launch_bounds__(items, groups_on_a_unit)
#else
#define BOUNDS(items, groups_on_a_unit) __launch_bounds__(items) /* AMD's second bound counts waves */
#endif

#define KERNEL(name, items, groups_on_a_unit, Parameters, Buffers)                                           \
  extern "C" __global__ void BOUNDS(items, groups_on_a_unit) name(tiling launch, Parameters p, Buffers b)

#include "kernels/gpu/kernel_forms.h"
