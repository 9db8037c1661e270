/* A grid's ghosts on a CPU, a run of lines at a time. Most sides only copy or mirror cells. */
#pragma once

#include "kernels/workloads/euler/step_kernels.h"

static bool only_copies(const boundary *side) {
  return !side->has_patch && side->kind != EULERMARK_INFLOW && side->kind != EULERMARK_FAR_FIELD;
}

/* The lines lie `step` apart. */
INLINE void copy_ghosts(real *first_line, index64 lines, index64 step, int axis, boundary_parameters p,
                        const boundary sides[2]) {
  for (int number = 0; number < LINE_GHOSTS; number++) {
    const int kind = sides[number % 2].kind;
    const ghost_place place = place_of_ghost(kind, number, p.array.stride[axis], p.cells[axis]);
    const real *from = first_line + place.source;
    real *to = first_line + place.ghost;
    if (kind == EULERMARK_WALL)
      EACH_LANE (i, 0, lines)
        store_state(to, p.array.size, i * step, mirror(load_state(from, p.array.size, i * step), axis));
    else if (kind != EULERMARK_EXCHANGE)
      EACH_LANE (i, 0, lines)
        store_state(to, p.array.size, i * step, load_state(from, p.array.size, i * step));
  }
}

static void boundaries_task(const native_task *task) {
  enum { ROWS_IN_THE_CACHE = 16 };
  TAKE_ARGUMENTS(task, boundary_parameters, boundary_buffers);
  index64 before = 0;
  EACH (axis, DIM) {
    const boundary *sides = b.sides + 2L * axis;
    const bool copies = only_copies(sides) && only_copies(sides + 1);
    const index64 end = least_index(cells.upper[0] - before, lines_along(axis, p));
    for (index64 number = most_index(cells.lower[0] - before, 0), count; number < end; number += count) {
      const grid_line line = line_numbered(number, axis, p);
      count =
          copies ? least_index(least_index(line.run, end - number), axis ? INT32_MAX : ROWS_IN_THE_CACHE) : 1;
      if (copies)
        copy_ghosts(b.state + layout_index(p.array, line.x, line.y, line.z), count,
                    axis ? 1 : p.array.stride[1], axis, p, sides);
      else
        fill_line(line, axis, 0, LINE_GHOSTS, p, b);
    }
    before += lines_along(axis, p);
  }
}
