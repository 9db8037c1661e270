/* Rounds a problem's description, once, to the constants that the physics works with. */
#pragma once

#include "reference/euler_constants.h"
#include "reference/microhydro/microhydro.h"
#include "reference/microhydro/physics.h"

INLINE hydro_constants hydro_constants_of(const microhydro_part *part) {
  return (hydro_constants){(real)part->gamma, (real)(part->gamma - 1), (real)(1 / part->cfl),
                           (real)part->first_step, (real)part->shortest_step};
}

INLINE step_limits hydro_limits_of(const microhydro_part *part, double end) {
  return (step_limits){.longest_step = (real)part->longest_step, .end = {(real)end, (real)(end - (real)end)}};
}

/* A step depends on those before it, which no field holds. A solver remembers them until the time is zero. */
INLINE hydro_clock resumed(hydro_clock clock, const eulermark_steps *steps) {
  return steps->time[0] == 0 ? (hydro_clock){.steps = 0} : clock;
}
