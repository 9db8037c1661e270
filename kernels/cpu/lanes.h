/* Whole vectors, for the loops that compilers do not vectorise well: gathers, and sums kept in registers. */
#pragma once

#include "kernels/cpu/dialect.h"
#include "reference/physics/each.h"

/* No table keeps more than eight of a kind together. */
enum { WIDTH = LANES < 8 ? LANES : 8 };

#define VECTOR_OF(type) __attribute__((vector_size(WIDTH * sizeof(type)), aligned(sizeof(type)), may_alias))
typedef real lanes VECTOR_OF(real);
typedef float float_lanes VECTOR_OF(float);

INLINE lanes lanes_at(const real *first) { return *(const lanes *)first; }
INLINE void put_lanes(real *first, lanes values) { *(lanes *)first = values; }

INLINE lanes widened_lanes(const float *first) {
  return __builtin_convertvector(*(const float_lanes *)first, lanes);
}

INLINE lanes same_lanes(real value) { return value - (lanes){0}; }

/* Plain loads beat the processors' gather instructions. */
INLINE lanes gathered_lanes(const real *values, const int *indices) {
  lanes found = {0};
  EACH (lane, WIDTH) found[lane] = values[indices[lane]];
  return found;
}

INLINE lanes fused_lanes(lanes a, lanes b, lanes c) {
#if defined(__clang__) && defined(__FMA__)
#pragma STDC FP_CONTRACT ON
  return a * b + c;
#else
  /* Unrolled first, it would stay scalar. */
  _Pragma("GCC unroll 1") for (int lane = 0; lane < WIDTH; lane++) c[lane] = FMA(a[lane], b[lane], c[lane]);
  return c;
#endif
}
