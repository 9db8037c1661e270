/* The map kernels that both variants need around their stages. */
#pragma once

#include "kernels/clock_kernel.h"
#include "kernels/workloads/euler/arguments.h"

/* A line of cells along an axis, by its first cell. `run` lines from it on lie side by side. */
typedef struct {
  index64 x, y, z, run;
} grid_line;

INLINE index64 lines_along(int axis, boundary_parameters p) {
  return p.cells[axis == 0 ? 1 : 0] * p.cells[axis == 2 ? 1 : 2];
}

INLINE grid_line line_numbered(index64 number, int axis, boundary_parameters p) {
  index64 across = p.cells[axis == 0 ? 1 : 0], slow = DIM == 3 ? number / across : 0,
          fast = number - slow * across;
  grid_line line = {axis == 0 ? 0 : fast,
                    axis == 0   ? fast
                    : axis == 1 ? 0
                                : slow,
                    axis == 2 ? 0 : slow, across - fast};
  return line;
}

INLINE void fill_line(grid_line line, int axis, int from, int to, boundary_parameters p, boundary_buffers b) {
  fill_some_ghosts(b.state + layout_index(p.array, line.x, line.y, line.z), p.array.size,
                   p.array.stride[axis], p.cells[axis], b.sides, axis, p.first[0] + line.x,
                   p.first[1] + line.y, p.first[2] + line.z, stage_time(b.clock->now, p.time_fraction), p.gas,
                   from, to);
}

/* The lines are numbered all along x, then along y, then z. A GPU has an index for each ghost, or a small
 * grid would keep few of its units busy. The CPUs' form is in boundaries_cpu.h. */
#if HAS_GROUPS
INLINE void boundaries_at(index64 index, index64 j, index64 k, boundary_parameters p, boundary_buffers b) {
  index64 line = index / LINE_GHOSTS;
  int ghost = (int)(index % LINE_GHOSTS);
  EACH (axis, DIM) {
    int all_at_once = p.cells[axis] < GHOST_DEPTH; /* then ghosts are made from ghosts */
    if (line >= 0 && line < lines_along(axis, p) && !(all_at_once && ghost > 0))
      fill_line(line_numbered(line, axis, p), axis, ghost, all_at_once ? LINE_GHOSTS : ghost + 1, p, b);
    line -= lines_along(axis, p);
  }
}
MAP_KERNEL(boundaries, boundary_parameters, boundary_buffers)
#endif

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
