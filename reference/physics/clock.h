/* The choice of each time step. It holds no double in fp32, where the time is a pair of floats. */
#pragma once

#include "reference/physics/gas.h"

typedef struct {
  real cfl_times_dx, inverse_dx, longest_step;
  real end[2]; /* negative for none */
} step_limits;

typedef struct {
  real time[2];
  real step_start, dt, dt_over_dx;
  int finished;
} step_clock;

/* Zero once a cell has left the physical range. */
INLINE real stable_step(real fastest_signal, step_limits limits) {
  return lesser(limits.cfl_times_dx / fastest_signal, limits.longest_step);
}

INLINE step_clock begin_step(step_clock now, real stable, step_limits limits) {
  real remaining = (limits.end[0] - now.time[0]) + (limits.end[1] - now.time[1]);
  now.finished = limits.end[0] >= 0 && stable >= remaining;
  now.dt = now.finished ? greater(remaining, 0) : stable;
  now.dt_over_dx = now.dt * limits.inverse_dx;
  now.step_start = now.time[0] + now.time[1];

  real sum = now.time[0] + now.dt;
  if (sizeof(real) == 4) now.time[1] += (now.time[0] - sum) + now.dt;
  now.time[0] = sum;
  if (now.finished)
    EACH (n, 2) now.time[n] = limits.end[n];
  return now;
}

/* A stage evaluates its fluxes this fraction of the way through the step. */
INLINE real stage_time(step_clock now, real fraction) { return FMA(fraction, now.dt, now.step_start); }
