/* High-order values at the points of a face, and how far they are trusted. docs/high-order.md gives the
 * scheme. Changes and misfits are weighted sums over a stencil's members, in their order, from zero. */
#pragma once

#include "reference/physics/multislope.h"

#define MOST_POINTS (2 * DIM - 2)

/* A face's side keeps its high-order values up to a doubt of 1, and has MUSCL's from this. Between them it
 * blends, so that rounding tips no switch. */
#define FULL_DOUBT ((real)4)

/* A misfit raises no doubt up to this share of the variation, plus a little that lets flat flow be. */
#define MISFIT_SHARE ((real)0x1p-6f)
#define LEAST_MISFIT ((real)0x1p-13f)

/* A cell's variation is this sum over the conserved differences to its neighbours. */
INLINE state add_magnitudes(state sum, state change) {
  EACH (n, VARIABLES) sum.v[n] += ABS(change.v[n]);
  return sum;
}

INLINE real relative_size(state change, state scales) {
  real size = 0;
  EACH (n, VARIABLES) size = FMA(ABS(change.v[n]), scales.v[n], size);
  return size;
}

/* What turns a misfit into doubt. In smooth flow the polynomial's misfit in the cell across a face is of
 * higher order than the variation. At a jump, and beside one, it is not. */
INLINE state misfit_scales(state centre, state variation) {
  state scales;
  scales.v[DENSITY] = DIVIDE((real)1, centre.v[DENSITY]);
  scales.v[ENERGY] = DIVIDE((real)1, centre.v[ENERGY]);
  real momentum = scales.v[DENSITY] * SQRT(centre.v[DENSITY] * scales.v[ENERGY]);
  EACH (d, DIM) scales.v[VELOCITY(d)] = momentum;
  real strictness = DIVIDE((real)1, FMA(MISFIT_SHARE, relative_size(variation, scales), LEAST_MISFIT));
  EACH (n, VARIABLES) scales.v[n] *= strictness;
  return scales;
}

INLINE real doubt_in_fit(state misfit, state scales, int has_polynomial) {
  real doubt = relative_size(misfit, scales);
  return has_polynomial ? doubt : FULL_DOUBT;
}

INLINE state point_value(state centre, state change, ideal_gas gas) {
  return primitive(add_scaled(centre, 1, change), gas, 0);
}

/* Doubt is full once a point's density or pressure is two thirds away from the cell's, which is primitive. */
INLINE state point_scales(state centre) {
  centre.v[DENSITY] = DIVIDE((real)6, centre.v[DENSITY]);
  centre.v[PRESSURE] = DIVIDE((real)6, centre.v[PRESSURE]);
  return centre;
}

INLINE real doubt_in_point(real doubt, state centre, state scales, state point) {
  real dense = ABS(point.v[DENSITY] - centre.v[DENSITY]) * scales.v[DENSITY],
       pressed = ABS(point.v[PRESSURE] - centre.v[PRESSURE]) * scales.v[PRESSURE];
  return greater(pressed, greater(dense, doubt));
}

INLINE state trusted_value(state muscl, state point, real doubt) {
  state blended = blend(point, muscl, (doubt - 1) * ((real)1 / 3));
  return choose(doubt <= 1, point, choose(doubt < FULL_DOUBT, blended, muscl));
}

typedef struct {
  state at[MOST_POINTS];
} point_values;

/* What a stencil says of one side of a face. */
typedef struct {
  point_values changes;
  state misfit, variation;
  int has_polynomial;
} stencil_sums;

INLINE stencil_sums empty_sums(int has_polynomial) {
  stencil_sums sums;
  EACH (point, MOST_POINTS) sums.changes.at[point] = zero_state();
  sums.misfit = sums.variation = zero_state();
  sums.has_polynomial = has_polynomial;
  return sums;
}

/* Along a span the stencil is five layers in a line, given as differences from the middle one, and all points
 * of a face get the quartic's value. The misfit is about that of the nearest cubic. */
INLINE stencil_sums span_sums(state far_behind, state behind, state beyond, state far_beyond) {
  stencil_sums sums = empty_sums(1);
  state change = add_scaled(add_scaled(sums.misfit, (real)1 / 30, far_behind), (real)-13 / 60, behind);
  change = add_scaled(add_scaled(change, (real)9 / 20, beyond), (real)-1 / 20, far_beyond);
  EACH (point, MOST_POINTS) sums.changes.at[point] = change;
  sums.misfit = add_scaled(sums.misfit, (real)0.0625f, add_scaled(far_behind, 1, far_beyond));
  sums.misfit = add_scaled(sums.misfit, (real)-0.25f, add_scaled(behind, 1, beyond));
  sums.variation = add_magnitudes(add_magnitudes(sums.variation, behind), beyond);
  return sums;
}

typedef struct {
  point_values values; /* primitive */
  real doubt;
} judged_side;

/* `centre` is conserved. */
INLINE judged_side judge_side(stencil_sums sums, int points, state centre, ideal_gas gas) {
  const state w = primitive(centre, gas, 0), scales = point_scales(w);
  judged_side side = {sums.changes,
                      doubt_in_fit(sums.misfit, misfit_scales(centre, sums.variation), sums.has_polynomial)};
  EACH (point, points) {
    side.values.at[point] = point_value(centre, side.values.at[point], gas);
    side.doubt = doubt_in_point(side.doubt, w, scales, side.values.at[point]);
  }
  return side;
}

/* `muscl` is the side's value at second order. It counts only where the doubt is not 1 or less. */
INLINE point_values trusted_points(judged_side side, int points, state muscl) {
  EACH (point, points) side.values.at[point] = trusted_value(muscl, side.values.at[point], side.doubt);
  return side.values;
}
