/* Rounds a CloverLeaf problem, once, to the constants that the physics works with. */
#pragma once

#include "reference/cloverleaf/cloverleaf.h"
#include "reference/cloverleaf/pace.h"
#include "reference/cloverleaf/physics.h"

#include <math.h>

#define STEP_TOO_SHORT "the time step fell below 1e-7, where CloverLeaf gives up"

/* A step is at most 0.7 of the time that sound takes to cross a cell, and of that in which a cell would
 * vanish.
 */
INLINE cell_metrics metrics_of(const cloverleaf_problem *clover) {
  const double safety = 0.7, *width = clover->spacing, reach = safety * fmin(width[0], width[1]);
  return (cell_metrics){.width = {(real)width[0], (real)width[1]},
                        .per_width = {(real)(1 / width[0]), (real)(1 / width[1])},
                        .sound_factor = (real)(CLOVERLEAF_GAMMA * (CLOVERLEAF_GAMMA - 1) / (reach * reach)),
                        .viscous_factor = (real)(2 / (reach * reach)),
                        .squeeze_factor = (real)(-0.5 / safety),
                        .tiny = (real)1e-16,
                        .sixth = (real)(1.0 / 6)};
}

/* In fp32 the slack keeps steps that were rounded down, such as 75 of 0.04, from calling for one more. */
INLINE pace_rule pace_of(const cloverleaf_problem *clover, double end) {
  real rounded_end = (real)end;
  return (pace_rule){.rise = (real)clover->steps.rise,
                     .longest_step = (real)clover->steps.longest,
                     .shortest_step = (real)1e-7,
                     .end = {rounded_end, (real)(end - rounded_end)},
                     .end_slack = (real)(REAL_BYTES == 8 ? 1e-16 : 2e-7 * end)};
}

/* What a solver keeps between calls. Time zero starts a new run. */
typedef struct {
  step_clock now;
  int first_axis; /* of the next step's remap */
} history;

INLINE history resume(history past, const cloverleaf_problem *clover, const eulermark_steps *steps) {
  if (steps->time[0] == 0) past = (history){.now.dt = (real)clover->steps.initial};
  past.now = (step_clock){.time = {(real)steps->time[0], (real)steps->time[1]}, .dt = past.now.dt};
  return past;
}

INLINE void report_time(step_clock now, eulermark_steps *steps) {
  EACH (n, 2) steps->time[n] = (double)now.time[n];
  steps->finished = now.finished;
}
