/* miniWeather's tuned kernels on a backend, as a port. */
#pragma once

#include "kernels/solver.h"

extern const tuned_solver WEATHER_SOLVER;

/* The names of the kernels along each axis. */
typedef struct {
  const char *sweep, *ghosts, *flux, *update;
} weather_kernels;

extern const weather_kernels WEATHER_KERNELS[2];

/* Of the fused sweep along `axis` over these cells. */
launch_shape weather_sweep_shape(const eulermark_problem *problem, const device_choice *choice, int axis,
                                 box cells);

/* Each holds every field. */
static inline int weather_state_arrays(kernel_variant variant) { return variant == VARIANT_STAGED ? 3 : 2; }
