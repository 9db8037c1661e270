/* The Euler solver's tuned kernels on a backend, as a port. */
#pragma once

#include "kernels/halo_link.h"

/* Its `create` must be given the callbacks of a `driver_harness`. */
const eulermark_port *euler_driver(const eulermark_problem *problem);

/* Why the device cannot run the problem in this precision, memory or group shape. */
bool euler_driver_fits(const eulermark_problem *problem, const device_choice *choice, failure *why);
int64_t euler_driver_bytes(const eulermark_problem *problem, kernel_variant variant);

launch_shape euler_fused_shape(const eulermark_problem *problem, const device_choice *choice);
void euler_kernel_source(const eulermark_problem *problem, const device_choice *choice,
                         kernel_source *source);

/* Kernel names: by limiter, by axis, and of the one that writes a stage's result. */
extern const char *const MUSCL_KERNELS[], *const HLLC_KERNELS[];
const char *euler_update_kernel(kernel_variant variant, int integrator, int stage);

/* The names and group sizes of the kernels that a step launches, at most 16. */
int euler_list_kernels(const eulermark_problem *problem, const device_choice *choice,
                       kernel_resources *kernels);

/* The work of a kernel for each of its indices; docs/profiling.md gives the convention. */
typedef struct {
  double flops, bytes;
} kernel_cost;

kernel_cost euler_kernel_cost(const eulermark_problem *problem, const char *kernel);

/* State arrays that a Runge-Kutta step passes through. */
static inline int euler_state_arrays(int integrator) { return integrator == EULERMARK_RK3 ? 3 : 2; }
