/* Map kernels and group reductions, in the words that the CUDA, HIP and OpenCL dialects all define. */
#pragma once

#include "kernels/tiling.h"

#define HAS_GROUPS 1
#define BUFFER(type) GLOBAL type *
#define UNROLL _Pragma("unroll")
#define FMA(a, b, c) fma((real)(a), (real)(b), (real)(c))
#define ABS fabs
#define REAL_INFINITY REAL_OF_BITS(INFINITY_BITS)

#if REAL_BYTES == 8
#define INFINITY_BITS 0x7ff0000000000000
#else
#define INFINITY_BITS 0x7f800000
#endif

/* Called by the whole group. Values may not be negative or NaN, so that they order as their bits do. */
INLINE void raise_to_group_maximum(GLOBAL real *maximum, real value, LOCAL_POINTER real *slots, int items) {
  const int scanners = items < 16 ? items : 16, item = ITEM;
  slots[item] = value;
  BARRIER();
  if (item < scanners) {
    for (int other = item + scanners; other < items; other += scanners)
      value = slots[other] > value ? slots[other] : value;
    slots[item] = value;
  }
  BARRIER();
  if (item == 0) {
    for (int other = 1; other < scanners; other++) value = slots[other] > value ? slots[other] : value;
    RAISE_TO(maximum, value);
  }
}

/* A map kernel's tile is a power of two in each axis, with one item for each cell. */
#define FIND_ITEM_CELL()                                                                                     \
  const box cells = tile_at(launch, GROUP);                                                                  \
  const unsigned row_in_tile = (unsigned)ITEM / launch.tile[0];                                              \
  const index64 i = cells.lower[0] + (ITEM & (launch.tile[0] - 1));                                          \
  const index64 j = cells.lower[1] + (row_in_tile & (launch.tile[1] - 1));                                   \
  const index64 k = cells.lower[2] + row_in_tile / launch.tile[1];                                           \
  const int in_range = i < cells.upper[0] && j < cells.upper[1] && k < cells.upper[2]

#define MAP_KERNEL(name, Parameters, Buffers)                                                                \
  KERNEL(name, MAP_GROUP_SIZE, 1, Parameters, Buffers) {                                                     \
    TAKE_BUFFERS(Buffers);                                                                                   \
    FIND_ITEM_CELL();                                                                                        \
    if (in_range) name##_at(i, j, k, p, b);                                                                  \
  }

#define MAXIMUM_KERNEL(name, Parameters, Buffers)                                                            \
  KERNEL(name, MAP_GROUP_SIZE, 1, Parameters, Buffers) {                                                     \
    LOCAL real slots[MAP_GROUP_SIZE];                                                                        \
    TAKE_BUFFERS(Buffers);                                                                                   \
    FIND_ITEM_CELL();                                                                                        \
    raise_to_group_maximum(b.maximum, in_range ? name##_at(i, j, k, p, b) : 0, slots, MAP_GROUP_SIZE);       \
  }
