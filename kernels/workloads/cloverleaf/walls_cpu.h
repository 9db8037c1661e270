/* The ghosts beyond the walls, on a CPU. */
#pragma once

#include "kernels/workloads/cloverleaf/map_kernels.h"

/* The points beside a part's own cells go in runs. */
static void walls_task(const native_task *task) {
  TAKE_ARGUMENTS(task, wall_parameters, step_buffers);
  for (index64 line = cells.lower[1]; line < cells.upper[1]; line++) {
    const bool is_row = line < RIM_LINES;
    const index64 first_own = is_row ? CLOVERLEAF_DEPTH : 0,
                  own_end = first_own + p.place.points[!is_row] - 1,
                  end = least_index(cells.upper[0], own_end + RIM_LINES);
    for (index64 along = cells.lower[0], count; along < end; along += count) {
      count = along < first_own ? 1 : most_index(least_index(own_end, end) - along, 1);
      reflect_rim_points(b.arrays, p.array, p.place, p.group, along, count, line);
    }
  }
}
