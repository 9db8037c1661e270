/* The map kernels that both variants need around their stages. */
#pragma once

#include "kernels/clock_kernel.h"
#include "kernels/workloads/euler/arguments.h"

/* One index for each line of cells: all lines along x, then along y, then z. A GPU
 * has one for each ghost, or a small grid would keep few of its units busy. */
INLINE void boundaries_at(index64 index, index64 j, index64 k, boundary_parameters p, boundary_buffers b) {
  index64 line = HAS_GROUPS ? index / LINE_GHOSTS : index;
  int ghost = HAS_GROUPS ? (int)(index % LINE_GHOSTS) : 0;
  real time = stage_time(b.clock->now, p.time_fraction);
  EACH (axis, DIM) {
    index64 across = p.cells[axis == 0 ? 1 : 0], lines = across * p.cells[axis == 2 ? 1 : 2];
    int all_at_once = !HAS_GROUPS || p.cells[axis] < GHOST_DEPTH; /* then ghosts are made from ghosts */
    if (line >= 0 && line < lines && !(all_at_once && ghost > 0)) {
      index64 slow = DIM == 3 ? line / across : 0, fast = line - slow * across;
      index64 x = axis == 0 ? 0 : fast, y = axis == 0 ? fast : axis == 1 ? 0 : slow, z = axis == 2 ? 0 : slow;
      fill_some_ghosts(b.state + layout_index(p.array, x, y, z), p.array.size, p.array.stride[axis],
                       p.cells[axis], b.sides, axis, p.first[0] + x, p.first[1] + y, p.first[2] + z, time,
                       p.gas, ghost, all_at_once ? LINE_GHOSTS : ghost + 1);
    }
    line -= lines;
  }
}
MAP_KERNEL(boundaries, boundary_parameters, boundary_buffers)

/* One index for each plane of two axes: all planes of x and y, then of x and z, then of y and z. */
INLINE void corners_at(index64 plane, index64 j, index64 k, boundary_parameters p, boundary_buffers b) {
  EACH (pair, DIM * (DIM - 1) / 2) {
    int across = 2 - pair;
    index64 x = across == 0 ? plane : 0, y = across == 1 ? plane : 0, z = across == 2 ? plane : 0;
    if (plane >= 0 && plane < p.cells[across])
      fill_corner_ghosts(b.state + layout_index(p.array, x, y, z), p.array.size, p.array.stride, p.cells,
                         b.sides, across == 0, across == 2 ? 1 : 2, p.first[0] + x, p.first[1] + y,
                         p.first[2] + z, stage_time(b.clock->now, p.time_fraction), p.gas);
    plane -= p.cells[across];
  }
}
MAP_KERNEL(corners, boundary_parameters, boundary_buffers)

INLINE real signal_speed_search_at(index64 i, index64 j, index64 k, stage_parameters p, stage_buffers b) {
  if (HALTED(b.clock)) return 0;
  index64 cell = layout_index(p.array, i, j, k);
  state u = load_state(b.input, p.array.size, cell), start = u;
  start.v[DENSITY] = b.start[cell]; /* all that says whether it was solid */
  return signal_speed(u, start, p.method, p.solids);
}
MAXIMUM_KERNEL(signal_speed_search, stage_parameters, stage_buffers)
