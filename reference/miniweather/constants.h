/* Rounds a problem's description, once, to the constants that the physics works with. */
#pragma once

#include "reference/miniweather/problem.h"
#include "reference/miniweather/stage.h"

#include <stdlib.h>

INLINE level level_at(double height) {
  atmosphere there = atmosphere_at(height);
  return (level){(real)there.density, (real)there.rho_theta, (real)there.pressure,
                 (real)(1 / (12 * there.rho_theta))};
}

INLINE sweep_parameters sweep_parameters_of(const eulermark_problem *problem) {
  const weather_problem *part = problem->details;
  const eulermark_halo *halo = &problem->halo;
  const int64_t far_off = 2L * SWEEP_REACH;
  return (sweep_parameters){{halo->origin, {1, halo->stride[1], halo->stride[2]}, halo->size},
                            {part->cells[0], part->cells[1]},
                            -far_off * part->exchanges[1][0],
                            part->cells[1] + far_off * part->exchanges[1][1],
                            .wraps = !part->exchanges[0][0]};
}

/* The stages go a third, a half and the whole of the step. */
INLINE void set_sweep_rates(sweep_parameters *p, const weather_problem *part, int axis, double dt) {
  for (int stage = 0; stage < SWEEP_STAGES; stage++) {
    double length = dt / (SWEEP_STAGES - stage);
    p->rates[stage] = (stage_rates){(real)(length / part->spacing[axis]), (real)(length * GRAVITY)};
  }
}

INLINE int64_t background_bytes(const weather_problem *part) {
  return (part->cells[1] + 2L * SWEEP_REACH) * (int64_t)sizeof(row_background);
}

/* The caller frees it. Null if there is no memory. */
INLINE row_background *background_rows(const eulermark_problem *problem) {
  const weather_problem *part = problem->details;
  const sweep_parameters p = sweep_parameters_of(problem);
  row_background *rows = malloc((size_t)background_bytes(part));
  for (int64_t k = -SWEEP_REACH; rows && k < part->cells[1] + SWEEP_REACH; k++) {
    double row = (double)(part->first_row + k), within = (double)(part->first_row + row_within(k, p));
    double centre = part->bottom + (row + 0.5) * part->spacing[1];
    double ratio = atmosphere_at(centre).density /
                   atmosphere_at(part->bottom + (within + 0.5) * part->spacing[1]).density;
    rows[SWEEP_REACH + k] =
        (row_background){level_at(centre), level_at(part->bottom + row * part->spacing[1]), (real)ratio};
  }
  return rows;
}
