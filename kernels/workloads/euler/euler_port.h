/* The Euler solver's tuned kernels on a backend, as a port. */
#pragma once

#include "kernels/solver.h"
#include "reference/euler.h"

extern const tuned_solver EULER_SOLVER;

launch_shape euler_fused_shape(const eulermark_problem *problem, const device_choice *choice);
void euler_kernel_source(const eulermark_problem *problem, const device_choice *choice,
                         kernel_source *source);

/* Kernel names: by limiter, by axis, and of the one that writes a stage's result. */
extern const char *const MUSCL_KERNELS[], *const HLLC_KERNELS[];
const char *euler_update_kernel(kernel_variant variant, int integrator, int stage);

static inline const char *euler_scalar_kernel(int integrator, int stage) {
  return integrator == EULERMARK_HANCOCK ? "scalar_hancock" : stage == 0 ? "scalar_first" : "scalar_later";
}

void euler_define_options(const eulermark_problem *problem, const device_choice *choice,
                          kernel_source *source);
void euler_list_option_kernels(const eulermark_problem *problem, const device_choice *choice,
                               kernel_resources *kernels, int *count);

/* The pass for viscosity is a tile kernel if this gives it a group, and else a map kernel. */
launch_shape euler_viscous_shape(const eulermark_problem *problem, const device_choice *choice);
const char *euler_viscous_kernel(const eulermark_problem *problem, const device_choice *choice);

/* State arrays that a Runge-Kutta step passes through. */
static inline int euler_state_arrays(int integrator) { return integrator == EULERMARK_RK3 ? 3 : 2; }

/* The single fields that a scalar adds: one to each of those, its values, and for `fused` the flows of mass.
 */
static inline int euler_scalar_arrays(int integrator, int dimensions, kernel_variant variant) {
  return euler_state_arrays(integrator) + 1 + (variant == VARIANT_FUSED ? 2 * dimensions : 0);
}

/* The state arrays, and the primitives, slopes and fluxes that `staged` stores. */
static inline int euler_device_arrays(int integrator, int dimensions, kernel_variant variant) {
  return euler_state_arrays(integrator) +
         (variant == VARIANT_STAGED ? 1 + euler_slope_arrays(integrator, dimensions) + dimensions : 0);
}

/* Of the kernel `boundaries`. */
static inline int euler_indices_for_a_line(const device_choice *choice) {
  return choice->info.has_groups ? 2 * EULER_GHOST_DEPTH : 1;
}
