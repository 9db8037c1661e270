/* The Euler solver's tuned kernels on a backend, as a port. */
#pragma once

#include "kernels/halo_link.h"

/* Its `create` must be given the callbacks of a `driver_harness`. */
const eulermark_port *euler_driver(const eulermark_problem *problem);

/* Why the device cannot run the problem in this precision, memory or group shape. */
bool euler_driver_fits(const eulermark_problem *problem, const device_choice *choice, failure *why);
int64_t euler_driver_bytes(const eulermark_problem *problem, kernel_variant variant);

launch_shape euler_fused_shape(const eulermark_problem *problem, const device_choice *choice);
void euler_kernel_source(const eulermark_problem *problem, const device_choice *choice, kernel_source *source);

/* State arrays that a Runge-Kutta step passes through. */
static inline int euler_state_arrays(int integrator) { return integrator == EULERMARK_RK3 ? 3 : 2; }
