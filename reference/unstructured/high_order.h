/* What the option "+nxo" adds to a solver's stages, and the reference's values at a face's points. */
#pragma once

#include "reference/physics/high_order.h"
#include "reference/unstructured/constants.h"

/* Spiteri and Ruuth's five stages of fourth order (SIAM J. Numer. Anal. 40, 2002) are each a part of an Euler
 * step, and then a blend with the start. Before the last, the start is blended with the second's result. */
enum { RK4_SECOND = 1, RK4_LAST = 4 };
#define RK4_RESTART ((real)1.0419255043037299)

INLINE real mesh_stage_weight(const eulermark_unstructured *part, int stage) {
  static const double rk4[] = {1, 0.555629506348765, 0.379898148511597, 0.821920045606868, 0.503580947165482};
  return part->integrator == EULERMARK_RK4 ? (real)rk4[stage] : stage_of(part->integrator, stage).weight;
}

/* The stage's part of a step goes into the quadrature, where it costs nothing. */
INLINE real point_share(const eulermark_unstructured *part, int stage, int point) {
  double step = stage == 0 ? 0.391752226571890 : stage < RK4_LAST ? 0.663050807850947 : 0.448800703261391;
  return (real)(part->stencils.shares[point] * (part->integrator == EULERMARK_RK4 ? step : 1));
}

static inline stencil_sums sum_stencil(const eulermark_unstructured *part, const state *states, index64 cell,
                                       int face) {
  const eulermark_stencils *wide = &part->stencils;
  const index64 slot = unstructured_stencil_slot(part, cell, face);
  const int32_t *members = wide->places + cell * wide->members;
  const double *weights = wide->weights + slot * wide->points * wide->members;
  stencil_sums sums = empty_sums(members[0] != cell);
  for (int member = 0; member < wide->members; member++) {
    state change = difference(states[members[member]], states[cell]);
    if (member < unstructured_stencil_faces(part)) sums.variation = add_magnitudes(sums.variation, change);
    sums.misfit = add_scaled(sums.misfit, wide->misfits[slot * wide->members + member], change);
    for (int point = 0; point < wide->points; point++)
      sums.changes.at[point] =
          add_scaled(sums.changes.at[point], (real)weights[point * wide->members + member], change);
  }
  return sums;
}

/* `face` is the one below a prism, or the one above. */
static inline stencil_sums sum_along_span(const eulermark_unstructured *part, const state *states,
                                          index64 cell, int face) {
  const int opposite = 2 * part->base_faces + 1 - face;
  const index64 behind = part->across[cell * part->faces + opposite],
                beyond = part->across[cell * part->faces + face];
  return span_sums(difference(states[part->across[behind * part->faces + opposite]], states[cell]),
                   difference(states[behind], states[cell]), difference(states[beyond], states[cell]),
                   difference(states[part->across[beyond * part->faces + face]], states[cell]));
}

/* `states` are conserved, and `muscl` is what the face would have at second order. A ghost has only that. */
static inline point_values values_at_points(const eulermark_unstructured *part, const state *states,
                                            index64 cell, int face, state muscl, ideal_gas gas) {
  point_values values;
  EACH (point, MOST_POINTS) values.at[point] = muscl;
  if (cell >= part->stencils.cells) return values;
  const int points = (int)least_index(part->stencils.points, MOST_POINTS);
  const stencil_sums sums = face < unstructured_stencil_faces(part)
                                ? sum_stencil(part, states, cell, face)
                                : sum_along_span(part, states, cell, face);
  return trusted_points(judge_side(sums, points, states[cell], gas), points, muscl);
}

static inline state flux_of_points(const eulermark_unstructured *part, int stage, point_values first,
                                   point_values second, int is_wall, face_frame frame, ideal_gas gas) {
  state flux = zero_state();
  for (int point = 0; point < part->stencils.points; point++)
    flux = add_scaled(flux, point_share(part, stage, point),
                      flux_across(first.at[point], second.at[point], is_wall, frame, gas));
  return flux;
}
