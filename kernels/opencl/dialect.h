/* OpenCL C's words for what kernels need. */
#if !FAST_MATH
#pragma OPENCL FP_CONTRACT OFF
#endif

#if REAL_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
typedef double real;
#define REAL_OF_BITS(bits) as_double((long)(bits))
#define HIGH_WORD(value) ((int)(as_long(value) >> 32))
#define RAISE_TO(slot, value) atom_max((volatile __global long *)(slot), as_long(value))
#else
typedef float real;
#define REAL_OF_BITS(bits) as_float((int)(bits))
#define HIGH_WORD(value) as_int(value)
#define RAISE_TO(slot, value) atomic_max((volatile __global int *)(slot), as_int(value))
#endif

typedef long index64;

#define INLINE static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define LOCAL_POINTER __local
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define ITEM ((int)get_local_id(0))
#define GROUP ((unsigned)get_group_id(0))
#define COUNT_ONES popcount

/* The backend defines this on NVIDIA's cards. */
#ifdef HAS_PTX
#define KEEP_BRANCH() asm volatile("")
#define HAS_BOUNDED_MATH 1
#else
#define KEEP_BRANCH() (void)0
#define HAS_BOUNDED_MATH 0
#endif

/* A struct of pointers cannot be an argument, so the buffers come one by one, with their offsets. */
typedef struct {
  long bytes[8];
} buffer_offsets;

#define KERNEL(name, items, groups_on_a_unit, Parameters, Buffers)                                           \
  __kernel __attribute__((reqd_work_group_size(items, 1, 1))) void name(                                     \
      tiling launch, Parameters p, buffer_offsets at, __global char *b0, __global char *b1,                  \
      __global char *b2, __global char *b3, __global char *b4, __global char *b5, __global char *b6,         \
      __global char *b7)

#define TAKE_BUFFERS(Buffers)                                                                                \
  union {                                                                                                    \
    __global char *all[8];                                                                                   \
    Buffers named;                                                                                           \
  } given = {{b0 + at.bytes[0], b1 + at.bytes[1], b2 + at.bytes[2], b3 + at.bytes[3], b4 + at.bytes[4],      \
              b5 + at.bytes[5], b6 + at.bytes[6], b7 + at.bytes[7]}};                                        \
  const Buffers b = given.named

#include "kernels/gpu/kernel_forms.h"
