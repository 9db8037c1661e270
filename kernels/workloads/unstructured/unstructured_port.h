/* The unstructured solver's tuned kernels on a backend, as a port. */
#pragma once

#include "kernels/solver.h"

extern const tuned_solver UNSTRUCTURED_SOLVER;

/* Whether a stage is one kernel, which caches each block. `staged` takes only the blocks' order. */
static inline bool caches_blocks(const device_choice *choice) {
  return choice->layout == LAYOUT_BLOCKS && choice->variant == VARIANT_FUSED;
}

/* The cells that a block aims at, and the most of each kind that it can hold. */
typedef struct {
  int cells, rows, places, faces;
  int items;        /* of a GPU's group */
  int number_bytes; /* of a block's numbers */
} block_shape;

block_shape unstructured_block_shape(const eulermark_problem *problem, const device_choice *choice);

/* The kernel that writes a stage's result. */
const char *unstructured_update_kernel(const device_choice *choice, bool last);
