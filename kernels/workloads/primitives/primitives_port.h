/* The primitives on a backend, as a port. */
#pragma once

#include "kernels/solver.h"
#include "reference/primitives/exercise.h"

extern const tuned_solver PRIMITIVES_SOLVER;

extern const eulermark_port primitives_driver_1d_8, primitives_driver_1d_4;

/* Of a device's memory, for each value. */
static inline int64_t primitives_value_bytes(int real_bytes) {
  enum { LISTS_OF_INTEGERS = 6 };
  return (int64_t)LIST_FIELDS * real_bytes + LISTS_OF_INTEGERS * (int64_t)sizeof(int);
}
