/* Rounds a grid problem's options, once, to the constants that their physics works with. */
#pragma once

#include "reference/euler.h"
#include "reference/euler_constants.h"
#include "reference/physics/rim.h"
#include "reference/physics/tracer.h"
#include "reference/viscous_constants.h"

INLINE transport grid_transport_of(const eulermark_euler *euler) {
  return euler_is_viscous(euler) ? transport_of(&euler->viscous, euler->gamma, euler->spacing[0])
                                 : (transport){0};
}

INLINE side_options side_options_of(const eulermark_euler *euler, int side) {
  return (side_options){wall_of(&euler->walls[side]), (real)euler->scalar.outside[side],
                        (real)euler->scalar.patch[side], euler->walls[side].no_slip};
}

INLINE tracer_frame tracer_frame_of(const eulermark_problem *problem) {
  const eulermark_euler *euler = problem->details;
  tracer_frame frame = {euler_layout(problem), .first = {0}};
  EACH (d, DIM) {
    frame.first[d] = euler->first[d];
    frame.cells[d] = euler->cells[d];
    frame.grid[d] = euler->tracers.grid[d];
    frame.aspect[d] = scheme_of(euler).aspect[d];
    frame.periodic[d] = euler->tracers.periodic[d];
  }
  return frame;
}

typedef struct {
  int count;
  rim_pass passes[2 * DIM];
  box lines[2 * DIM];
} rim_plan;

/* A corner is the work of the later of its sides, so the sides go in the order of their precedence. */
static inline rim_plan rim_plan_of(const eulermark_problem *problem) {
  const eulermark_euler *euler = problem->details;
  const int64_t *first = euler->first;
  const layout array = euler_layout(problem);
  rim_plan plan = {0};
  for (int precedence = 1; precedence <= corner_precedence(EULERMARK_WALL); precedence++)
    for (int axis = 0; axis < DIM; axis++) {
      box lines = box_with_rim(box_of_extents(euler->cells), GHOST_DEPTH);
      lines.lower[axis] = corner_precedence(euler->boundary[2L * axis].kind) == precedence ? 0 : 1;
      lines.upper[axis] = corner_precedence(euler->boundary[2L * axis + 1].kind) == precedence ? 2 : 1;
      if (box_size(lines) == 0) continue;
      plan.lines[plan.count] = lines;
      plan.passes[plan.count++] =
          (rim_pass){array, {first[0], first[1], first[2]}, array.stride[axis], euler->cells[axis], axis};
    }
  return plan;
}
