/* For a port whose steps have no length of their own: each counts as 1. */
#pragma once

#include "include/eulermark_port.h"

#include <stdbool.h>

/* Before any steps. A reference that follows a port learns its steps through this reduction. */
static inline bool agree_on_unit_steps(const eulermark_problem *problem, const eulermark_harness *harness) {
  double length = 1;
  return problem->parts == 1 || harness->reduce_minimum(harness->context, &length) == 0;
}

static inline void note_unit_step(eulermark_steps *steps) {
  steps->time_steps[steps->count++] = 1;
  steps->time[0]++;
}

static inline const char *supports_any_problem(const eulermark_problem *problem) { return 0; }
