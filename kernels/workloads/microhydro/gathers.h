/* How a kernel reaches its own point's values, and through the connectivity its neighbours'.
 *
 * A kernel that gathers is a function NAME_of(GATHER_PARAMETERS), followed by CELL_KERNEL with the fields
 * that it reads AT_NODE, or by NODE_KERNEL if it reads AT_CELL_CORNER. Only a MAXIMUM uses what it returns.
 */
#pragma once

#include "kernels/workloads/microhydro/arguments.h"

#define HYDRO_KERNEL(type, name)                                                                             \
  INLINE type name##_at(index64 i, index64 j, index64 k, hydro_parameters p, hydro_buffers b)

/* The CPUs' forms are in cpu_gathers.h. */
#ifndef GATHERED
#define BLOCK_POINTS WIDEST_BLOCK

typedef int wall_bits;

#define GATHER_PARAMETERS index64 i, hydro_parameters p, hydro_buffers b
#define GATHERED i, p, b
#define CORNER(n) corner_index(i, n, p)
#define AT_NODE(field, n) STATE(field)[b.cell_nodes[CORNER(n)]]
#define AT_CELL_CORNER(axis, n) CORNER_ARRAY(axis)[b.node_corners[CORNER(n)]]
#define WALLS b.walls[i]

#if HAS_GROUPS
#define MAP_RESULT(value) (void)(value)
#define MAXIMUM_RESULT(value)                                                                                \
  LOCAL real slots[MAP_GROUP_SIZE];                                                                          \
  raise_to_group_maximum(b.maximum, value, slots, MAP_GROUP_SIZE)

/* Few groups fit on a unit, too few to wait for a list and then for what it points at. So each fetches the
 * lists of the points that are about to start. */
#define LISTS_AHEAD 65536
#define GATHERING_KERNEL(form, name, lists, groups_on_a_unit)                                                \
  KERNEL(name, MAP_GROUP_SIZE, groups_on_a_unit, hydro_parameters, hydro_buffers) {                          \
    TAKE_BUFFERS(hydro_buffers);                                                                             \
    const index64 i = (index64)GROUP * MAP_GROUP_SIZE + ITEM;                                                \
    if (LISTS_AHEAD && i + LISTS_AHEAD < p.spacing && ITEM % 32 < CORNERS)                                   \
      PREFETCH((lists) + corner_index(i + LISTS_AHEAD, ITEM % 32, p));                                       \
    form##_RESULT(i < launch.range.upper[0] ? name##_of(GATHERED) : 0);                                      \
  }
#else
#define GATHERING_KERNEL(form, name, lists, groups_on_a_unit)                                                \
  HYDRO_KERNEL(real, name) { return name##_of(GATHERED); }
#endif

#define CELL_KERNEL(form, name, first_field, fields) GATHERING_KERNEL(form, name, b.cell_nodes, 3)
#define NODE_KERNEL(name) GATHERING_KERNEL(MAP, name, b.node_corners, 6)
#endif

INLINE index64 corner_index(index64 point, int corner, hydro_parameters p) {
  const index64 lane = point & (BLOCK_POINTS - 1);
  return CORNER_IN_BLOCK(point - lane, lane, corner);
}

INLINE int point_of_corner(int index, hydro_parameters p) {
  const int half_length = 4 * (int)p.spacing, in_half = index < half_length ? index : index - half_length;
  return (in_half >> 2 & -BLOCK_POINTS) + (in_half & (BLOCK_POINTS - 1));
}
