/* CloverLeaf's tuned kernels on a backend, as a port. */
#pragma once

#include "kernels/solver.h"
#include "reference/cloverleaf/cloverleaf.h"

extern const tuned_solver CLOVERLEAF_SOLVER;

/* The fused kernels of a sweep: for cells and for nodes, by whether it is the first, and by axis. */
extern const char *const ADVECTION_KERNELS[2][2][2];

/* Whether one kernel makes the whole Lagrangian step. A CPU has no arithmetic to spare for that. */
static inline bool cloverleaf_fuses_motion(const device_choice *choice) {
  return choice->variant == VARIANT_FUSED && choice->info.has_groups;
}

static inline int cloverleaf_array_count(kernel_variant variant) {
  return variant == VARIANT_STAGED ? STAGED_ARRAYS : FUSED_ARRAYS;
}
