/* A small case solved by the reference in this process, for checks that look at the flow itself. */
#pragma once

#include "harness/run/result.h"

typedef struct {
  setup job;
  instance solver;
  survey totals;
  result summary; /* what the workload's `summarise` fills in */
  bool has_exact_solution;
  cell_block state; /* every cell */
} solution;

/* Null if the case is not valid or leaves the physical range. Release it with `solution_release`. */
solution *solution_of_case(const flow_case *flow, const overrides *changes, failure *why);

/* The same for the text of a case file, with printf's conversions. */
solution *solution_of_text(const overrides *changes, failure *why, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A shock tube on [0, 1]. A state is density, velocity and pressure. */
solution *solution_of_tube(const overrides *changes, int cells, double interface, const double left[3],
                           const double right[3]);

void solution_release(solution *solved);

/* NaN for a null solution, so that no check on it can pass. */
double solution_l1_error(const solution *solved, int kind);
double solution_total(const solution *solved, const char *name);

gas_state solution_at(const solution *solved, int64_t i, int64_t j, int64_t k);
