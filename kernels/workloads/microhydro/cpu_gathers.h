/* The forms of gathers.h for CPUs. A compiler that gathers inside a long SIMD loop runs out of registers, so
 * a block of points first copies what it needs to the stack, and then computes on whole vectors. */
#pragma once

#include "kernels/cpu/lanes.h"
#include "kernels/workloads/microhydro/arguments.h"

/* A cache line of reals. */
#define BLOCK_POINTS (64 / REAL_BYTES)

/* As wide as a real, since the narrowest type in a loop decides how many vectors it works on at once. */
typedef real_bits wall_bits;

typedef struct {
  _Alignas(64) real values[NODE_VELOCITY + 3][CORNERS][BLOCK_POINTS];
  wall_bits walls[BLOCK_POINTS];
} gathered_block;

#define GATHER_PARAMETERS                                                                                    \
  const gathered_block *near, index64 block, index64 lane, index64 i, hydro_parameters p, hydro_buffers b
#define GATHERED near, block, lane, i, p, b
#define CORNER(n) CORNER_IN_BLOCK(block, lane, n)
#define AT_NODE(field, n) near->values[field][n][lane]
#define AT_CELL_CORNER AT_NODE
#define WALLS near->walls[lane]

/* Arrays `first` up to `end` of a buffer, and the lists that index them. */
typedef struct {
  const real *arrays;
  index64 spacing;
  int first, end;
  const int *lists;
  bool is_of_nodes;
} gather_source;

/* Each vector is stored whole, since a load cannot be forwarded from several smaller stores. Most of a well
 * numbered mesh's lists of nodes count up. */
INLINE void gather_block(gathered_block *near, gather_source from, index64 block, hydro_parameters p,
                         hydro_buffers b) {
  _Pragma("GCC unroll 1") for (int n = 0; n < CORNERS; n++) EACH (group, BLOCK_POINTS / WIDTH) {
    const index64 lane = (index64)group * WIDTH;
    const int *list = from.lists + CORNER(n);
    const real *records[WIDTH];
    if (from.is_of_nodes && counts_up(list)) {
      UNROLL for (int array = from.first; array < from.end; array++)
          put_lanes(&near->values[array][n][lane], lanes_at(from.arrays + array * from.spacing + *list));
      continue;
    }
    EACH (member, WIDTH) records[member] = from.arrays + list[member];
    UNROLL for (int array = from.first; array < from.end; array++)
        put_lanes(&near->values[array][n][lane], gather_at(records, array * from.spacing));
  }
  EACH_LANE (lane, 0, BLOCK_POINTS) WALLS = b.walls[block + lane];
}

/* There are more streams than the hardware follows. Of a cell's nodes, only the last of its lower and of its
 * upper face are likely to be new. */
INLINE void fetch_ahead(gather_source from, index64 current, hydro_parameters p, hydro_buffers b) {
  const index64 ahead = 3L * BLOCK_POINTS, block = current + ahead, lane = 0;
  if (block + ahead >= p.spacing) return;
  EACH (n, CORNERS) {
    __builtin_prefetch(from.lists + CORNER_IN_BLOCK(block + ahead, 0, n));
    UNROLL for (int array = from.first; array < from.end; array++) if (!from.is_of_nodes || n % 4 == 3)
        __builtin_prefetch(from.arrays + array * from.spacing + from.lists[CORNER(n)]);
    EACH (axis, 3)
      if (from.is_of_nodes) __builtin_prefetch(CORNER_ARRAY(axis) + CORNER(n));
  }
  const int first_own = from.is_of_nodes ? CELL_MASS : 0,
            end = from.is_of_nodes ? MICROHYDRO_FIELDS : CELL_MASS;
  UNROLL for (int field = first_own; field < end; field++) __builtin_prefetch(STATE(field) + block);
  if (from.is_of_nodes) __builtin_prefetch(DERIVED(CELL_VISCOSITY) + block);
  __builtin_prefetch(b.walls + block);
}

#define MAP_RESULT(highest, value) (void)(value)
#define MAXIMUM_RESULT(highest, value) ((highest) = higher_bits(highest, value))

#define GATHERING_KERNEL(form, name, ...)                                                                    \
  static void name##_task(const native_task *task) {                                                         \
    TAKE_ARGUMENTS(task, hydro_parameters, hydro_buffers);                                                   \
    const gather_source from = {__VA_ARGS__};                                                                \
    gathered_block near;                                                                                     \
    real_bits highest = 0;                                                                                   \
    for (index64 block = cells.lower[0]; block < cells.upper[0]; block += BLOCK_POINTS) {                    \
      gather_block(&near, from, block, p, b);                                                                \
      fetch_ahead(from, block, p, b);                                                                        \
      INDEPENDENT for (index64 lane = 0; lane < BLOCK_POINTS; lane++)                                        \
          form##_RESULT(highest, name##_of(&near, block, lane, block + lane, p, b));                         \
    }                                                                                                        \
    raise_to(b.maximum, highest);                                                                            \
  }

#define CELL_KERNEL(form, name, first_field, fields)                                                         \
  GATHERING_KERNEL(form, name, b.state, p.spacing, first_field, (first_field) + (fields), b.cell_nodes, true)
#define NODE_KERNEL(name)                                                                                    \
  GATHERING_KERNEL(MAP, name, b.corners, CORNERS *p.spacing, 0, 3, b.node_corners, false)
