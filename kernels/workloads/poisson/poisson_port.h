/* The Poisson solver's kernels on a backend, as a port. */
#pragma once

#include "kernels/solver.h"
#include "reference/poisson/poisson.h"

extern const tuned_solver POISSON_SOLVER;

extern const eulermark_port poisson_driver_1d_8, poisson_driver_1d_4;

/* Of the workload's own kernels; zeros for any other. */
kernel_cost poisson_cost_1d_8(const poisson_problem *part, const char *kernel),
    poisson_cost_1d_4(const poisson_problem *part, const char *kernel);
