/* The unstructured solver's tuned kernels on a backend, as a port. */
#pragma once

#include "kernels/solver.h"
#include "reference/unstructured/unstructured.h"

extern const tuned_solver UNSTRUCTURED_SOLVER;

/* Whether a stage is one kernel, which caches each block. `staged` and high order take only the blocks'
 * order. */
static inline bool caches_blocks(const eulermark_unstructured *part, const device_choice *choice) {
  return choice->layout == LAYOUT_BLOCKS && choice->variant == VARIANT_FUSED &&
         !unstructured_is_high_order(part);
}

/* See table_form.h. */
static inline bool numbers_sides(const eulermark_unstructured *part, const device_choice *choice) {
  return caches_blocks(part, choice) && !choice->info.has_groups && part->limiter != EULERMARK_FIRST_ORDER;
}

/* Whether the layout has kernels of its own. At high order the hierarchical one has the general kernels. */
static inline bool follows_a_pattern(const eulermark_unstructured *part, const device_choice *choice) {
  return choice->layout == LAYOUT_EXTRUDED ||
         (choice->layout == LAYOUT_HIERARCHICAL && !unstructured_is_high_order(part));
}

/* In a general layout. At high order a CPU does better to solve each face once. */
static inline bool stores_fluxes(const eulermark_unstructured *part, const device_choice *choice) {
  return choice->variant == VARIANT_STAGED ||
         (unstructured_is_high_order(part) && !choice->info.has_groups && !follows_a_pattern(part, choice));
}

/* About what share of the cells keep a stencil of their own: with a pattern, those near a coarse edge. */
static inline double own_stencil_share(const eulermark_unstructured *part, const device_choice *choice) {
  double inner =
      choice->layout == LAYOUT_HIERARCHICAL ? 1 - 1.5 * part->stencils.degree / part->refinement : 0;
  return inner > 0 ? 1 - inner * inner : 1;
}

/* The cells that a block aims at, and the most of each kind that it can hold. */
typedef struct {
  int cells, rows, places, faces;
  int items;        /* of a GPU's group */
  int number_bytes; /* of a block's numbers */
} block_shape;

block_shape unstructured_block_shape(const eulermark_problem *problem, const device_choice *choice);

/* The kernel that writes a stage's result. */
const char *unstructured_update_kernel(const eulermark_unstructured *part, const device_choice *choice,
                                       bool last);

static inline const char *unstructured_flux_kernel(const eulermark_unstructured *part) {
  return unstructured_is_high_order(part) ? "point_fluxes" : "fluxes";
}

/* Copies of the state that a step needs. */
static inline int unstructured_states(const eulermark_unstructured *part) {
  return part->integrator == EULERMARK_RK4 ? 4 : part->integrator == EULERMARK_RK3 ? 3 : 2;
}
