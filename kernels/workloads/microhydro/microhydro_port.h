/* MicroHydro's kernels on a backend, as a port. */
#pragma once

#include "kernels/solver.h"
#include "kernels/workloads/microhydro/arrays.h"

extern const tuned_solver MICROHYDRO_SOLVER;

/* The kernels of a variant, in order; a null ends each list. Velocities are exchanged between `nodes` and
 * `cells`. `start` follows a write, and `settle` ends a batch of steps. */
typedef struct {
  const char *start[4], *nodes[4], *cells[8], *settle[3];
  int derived_arrays;
} hydro_schedule;

extern const hydro_schedule HYDRO_SCHEDULES[];

/* The device with a lower limit on its groups, so that three of the largest kernel's fit in a unit's
 * registers. */
device_choice microhydro_choice(const device_choice *choice);

/* The length of an array of points on a device. */
int64_t microhydro_spacing(int64_t points);

/* What a point takes of a device's memory. */
int64_t microhydro_point_bytes(int real_bytes, kernel_variant variant);
