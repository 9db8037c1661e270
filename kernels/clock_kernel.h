/* The kernel that starts each step of a `device_clock`. */
#pragma once

#include "kernels/device_clock.h"

/* A GPU runs the rest of a batch after the clock halts. On a CPU the driver sees it at once, and stops. */
#define HALTED(clock) (HAS_GROUPS && (clock)->halted)

/* Run at one index. */
INLINE void time_step_at(index64 i, index64 j, index64 k, clock_parameters p, clock_buffers b) {
  GLOBAL device_clock *clock = b.clock;
  real stable = p.agreed_step >= 0 ? p.agreed_step : stable_step(clock->fastest_signal, p.limits);
  clock->halted |= clock->now.finished || stable == 0;
  if (clock->halted) return;
  clock->now = begin_step(clock->now, stable, p.limits);
  clock->time_steps[clock->taken++] = clock->now.dt;
  clock->fastest_signal = 0;
}
MAP_KERNEL(time_step, clock_parameters, clock_buffers)
