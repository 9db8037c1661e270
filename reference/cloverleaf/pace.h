/* CloverLeaf's choice of each time step. The last is not shortened: a run ends once it has passed its end. */
#pragma once

#include "reference/physics/clock.h"

typedef struct {
  real rise, longest_step, shortest_step;
  real end[2], end_slack; /* the end is negative for none */
} pace_rule;

/* Zero once a cell has left the physical range. */
INLINE real allowed_step(real squared_rate, step_clock now, pace_rule rule) {
  real longest = lesser(now.dt * rule.rise, rule.longest_step);
  return squared_rate < REAL_INFINITY ? (squared_rate > 0 ? lesser(1 / SQRT(squared_rate), longest) : longest)
                                      : 0;
}

INLINE step_clock after_step(step_clock now, real dt, pace_rule rule) {
  const step_limits endless = {0, 0, 0, {-1, 0}};
  now = begin_step(now, dt, endless);
  now.finished =
      rule.end[0] >= 0 && (now.time[0] + rule.end_slack - rule.end[0]) + (now.time[1] - rule.end[1]) > 0;
  return now;
}
