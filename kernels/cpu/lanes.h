/* Whole vectors, for the loops that compilers do not vectorise well: gathers, and sums kept in registers. */
#pragma once

#include "kernels/cpu/dialect.h"
#include "reference/physics/each.h"

/* No table keeps more than eight of a kind together. */
enum { WIDTH = LANES < 8 ? LANES : 8 };

typedef real lanes __attribute__((vector_size(WIDTH * sizeof(real)), aligned(sizeof(real))));

INLINE lanes lanes_at(const real *first) { return *(const lanes *)first; }
INLINE void put_lanes(real *first, lanes values) { *(lanes *)first = values; }
INLINE lanes same_lanes(real value) { return value - (lanes){0}; }

/* If so, one load serves for a gather. */
INLINE bool counts_up(const int *indices) {
  int gaps = 0;
  EACH (lane, WIDTH) gaps |= indices[lane] - indices[0] - lane;
  return gaps == 0;
}

/* Plain loads beat the processors' gather instructions. */
INLINE lanes gather_at(const real *const records[WIDTH], index64 offset) {
#define TWO_FROM(lane) records[lane][offset], records[(lane) + 1][offset]
#if LANES == 2
  return (lanes){TWO_FROM(0)};
#elif LANES == 4
  return (lanes){TWO_FROM(0), TWO_FROM(2)};
#else
  return (lanes){TWO_FROM(0), TWO_FROM(2), TWO_FROM(4), TWO_FROM(6)};
#endif
}

/* These move two neighbouring values of each lane's record, from or to two vectors. */
#if LANES == 4 && (defined(__clang__) || __GNUC__ >= 12)
typedef real lane_pair __attribute__((vector_size(2 * sizeof(real)), aligned(sizeof(real))));

INLINE void gather_pairs(const real *const records[WIDTH], int offset, lanes values[2]) {
  lanes joined[2];
  EACH (i, 2)
    joined[i] = __builtin_shufflevector(*(const lane_pair *)(records[i] + offset),
                                        *(const lane_pair *)(records[i + 2] + offset), 0, 1, 2, 3);
  values[0] = __builtin_shufflevector(joined[0], joined[1], 0, 4, 2, 6);
  values[1] = __builtin_shufflevector(joined[0], joined[1], 1, 5, 3, 7);
}

INLINE void scatter_pairs(real *first_record, index64 step, const lanes values[2]) {
  const lanes joined[2] = {__builtin_shufflevector(values[0], values[1], 0, 4, 2, 6),
                           __builtin_shufflevector(values[0], values[1], 1, 5, 3, 7)};
  EACH (i, 2) {
    *(lane_pair *)(first_record + i * step) = __builtin_shufflevector(joined[i], joined[i], 0, 1);
    *(lane_pair *)(first_record + (i + 2) * step) = __builtin_shufflevector(joined[i], joined[i], 2, 3);
  }
}
#else
INLINE void gather_pairs(const real *const records[WIDTH], int offset, lanes values[2]) {
  EACH (i, 2) values[i] = gather_at(records, offset + i);
}

INLINE void scatter_pairs(real *first_record, index64 step, const lanes values[2]) {
  EACH (lane, WIDTH)
    EACH (i, 2) first_record[lane * step + i] = values[i][lane];
}
#endif

/* C has no fused operation on vectors, and gcc 12 widens floats by way of the stack. */
#if defined(__FMA__) && !defined(__SANITIZE_ADDRESS__)
#define HAS_VECTOR_ASSEMBLY 1
#else
#define HAS_VECTOR_ASSEMBLY 0
#endif

INLINE lanes fused_lanes(lanes a, lanes b, lanes c) {
#if HAS_VECTOR_ASSEMBLY && REAL_BYTES == 8
  __asm__("vfmadd231pd %2, %1, %0" : "+v"(c) : "v"(a), "v"(b));
#elif HAS_VECTOR_ASSEMBLY
  __asm__("vfmadd231ps %2, %1, %0" : "+v"(c) : "v"(a), "v"(b));
#else
  _Pragma("GCC unroll 1") for (int lane = 0; lane < WIDTH; lane++) c[lane] = FMA(a[lane], b[lane], c[lane]);
#endif
  return c;
}

INLINE lanes widened_lanes(const float *first) {
  typedef float floats __attribute__((vector_size(WIDTH * sizeof(float)), aligned(sizeof(float))));
#if HAS_VECTOR_ASSEMBLY && REAL_BYTES == 8
  lanes widened;
  __asm__("vcvtps2pd %1, %0" : "=v"(widened) : "m"(*(const floats *)first));
  return widened;
#else
  return __builtin_convertvector(*(const floats *)first, lanes);
#endif
}
