/* Rounds a problem's description, once, to the constants that the physics works with. */
#pragma once

#include "domain/box.h"
#include "reference/physics/boundary.h"
#include "reference/physics/clock.h"
#include "reference/physics/update.h"

/* Stage s takes a forward Euler step from the result of stage s - 1, at `time_fraction` of the step, and
 * goes `weight` of the way to it from the step's start (Shu and Osher's SSP schemes). */
typedef struct {
  real time_fraction, weight;
} runge_kutta_stage;

INLINE runge_kutta_stage stage_of(int integrator, int stage) {
  if (stage == 0) return (runge_kutta_stage){0, 1};
  if (integrator == EULERMARK_RK2) return (runge_kutta_stage){1, HALF};
  return stage == 1 ? (runge_kutta_stage){1, (real)0.25} : (runge_kutta_stage){HALF, (real)(2.0 / 3)};
}

INLINE box box_with_rim(box cells, int depth) {
  EACH (axis, DIM) cells = box_widened(cells, axis, depth, depth);
  return cells;
}

INLINE scheme scheme_of(const eulermark_euler *euler) {
  scheme method = {.gas = {(real)euler->gamma, (real)(euler->gamma - 1), (real)(1 / (euler->gamma - 1))}};
  EACH (d, DIM) method.aspect[d] = (real)(euler->spacing[0] / euler->spacing[d]);
  return method;
}

INLINE step_limits limits_of(const eulermark_euler *euler, double end) {
  real rounded_end = (real)end;
  return (step_limits){.cfl_times_dx = (real)(euler->cfl * euler->spacing[0]),
                       .inverse_dx = (real)(1 / euler->spacing[0]),
                       .longest_step = (real)euler->longest_step,
                       .end = {rounded_end, (real)(end - rounded_end)}};
}

INLINE boundary boundary_of(const eulermark_boundary *side) {
  boundary rounded = {.kind = side->kind, .has_patch = side->has_patch};
  EACH (n, VARIABLES) {
    rounded.outside.v[n] = (real)side->state[n];
    rounded.patch_state.v[n] = (real)side->patch_state[n];
  }
  EACH (d, DIM) {
    rounded.patch_lower[d] = (real)side->patch_lower[d];
    rounded.patch_upper[d] = (real)side->patch_upper[d];
    rounded.patch_velocity[d] = (real)side->patch_velocity[d];
  }
  return rounded;
}

INLINE step_clock clock_of(const eulermark_steps *steps) {
  return (step_clock){.time = {(real)steps->time[0], (real)steps->time[1]}};
}

INLINE void report_clock(step_clock now, eulermark_steps *steps) {
  EACH (n, 2) steps->time[n] = (double)now.time[n];
  steps->finished = now.finished;
}
