/* Map kernels and group reductions, in the words that the CUDA, HIP and OpenCL dialects all define. */
#pragma once

#include "kernels/gpu/arithmetic.h"
#include "kernels/tiling.h"

#define HAS_GROUPS 1
#define BUFFER(type) GLOBAL type *
#define UNROLL _Pragma("unroll")
#define REAL_INFINITY REAL_OF_BITS(INFINITY_BITS)

#if REAL_BYTES == 8
#define INFINITY_BITS 0x7ff0000000000000
#else
#define INFINITY_BITS 0x7f800000
#endif

#ifdef HAS_PTX
#define PREFETCH(address) asm volatile("prefetch.global.L2 [%0];" ::"l"(address))
#else
#define PREFETCH(address) (void)0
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

/* This item's index along `axis`, in the tile at that `place`. A map kernel's tile is a power of two in each
 * axis, with one item for each cell. */
INLINE index64 item_index(tiling launch, int axis, unsigned place) {
  int items_in_a_step = (axis > 0 ? launch.tile[0] : 1) * (axis > 1 ? launch.tile[1] : 1);
  return launch.range.lower[axis] + (index64)((unsigned long)place * (unsigned)launch.tile[axis]) +
         (ITEM >> COUNT_ONES(items_in_a_step - 1) & (launch.tile[axis] - 1));
}

/* A division costs as much as a short kernel's own work, so lists and planes skip theirs. */
INLINE unsigned tiles_divided(unsigned number, unsigned by, int is_needed) {
  if (!is_needed) return 0;
  KEEP_BRANCH();
  return number / by;
}

#define FIND_ITEM_CELL()                                                                                     \
  const unsigned tile_row = tiles_divided(GROUP, launch.tiles[0], (launch.tiles[1] | launch.tiles[2]) > 1),  \
                 tile_layer = tiles_divided(tile_row, launch.tiles[1], launch.tiles[2] > 1);                 \
  const index64 i = item_index(launch, 0, GROUP - tile_row * launch.tiles[0]),                               \
                j = item_index(launch, 1, tile_row - tile_layer * launch.tiles[1]),                          \
                k = item_index(launch, 2, tile_layer);                                                       \
  const int in_range = (i < launch.range.upper[0]) & (j < launch.range.upper[1]) & (k < launch.range.upper[2])

#define MAP_KERNEL(name, Parameters, Buffers) RESIDENT_MAP_KERNEL(name, 1, Parameters, Buffers)

/* Takes so few registers that `groups` fit on a multiprocessor. */
#define RESIDENT_MAP_KERNEL(name, groups, Parameters, Buffers)                                               \
  KERNEL(name, MAP_GROUP_SIZE, groups, Parameters, Buffers) {                                                \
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
