/* High-order values at the points of a face, and how far they are trusted. docs/high-order.md gives the
 * scheme. Changes and misfits are weighted sums over a stencil's members, in their order, from zero. */
#pragma once

#include "reference/physics/multislope.h"

#define MOST_POINTS (2 * DIM - 2)

/* A face's side keeps its high-order values up to a doubt of 1, and has MUSCL's from 2. Between them it
 * blends, so that rounding tips no switch and a steady run can settle. */
#define FULL_DOUBT ((real)2)

/* A misfit raises no doubt up to this share of the variation, plus a little that lets flat flow be. */
#define MISFIT_SHARE ((real)0x1p-5f)
#define LEAST_MISFIT ((real)0x1p-12f)

/* A cell's variation is this sum over the differences to its neighbours. */
INLINE state add_magnitudes(state sum, state change) {
  EACH (n, VARIABLES) sum.v[n] += ABS(change.v[n]);
  return sum;
}

INLINE real relative_size(state change, state scales) {
  real size = 0;
  EACH (n, VARIABLES) size = FMA(ABS(change.v[n]), scales.v[n], size);
  return size;
}

/* In smooth flow the polynomial's misfit in the cell across is of higher order than the variation. At a jump,
 * and beside one, it is not. All three are conserved. */
INLINE real doubt_in_fit(state centre, state misfit, state variation, int has_polynomial) {
  state scales;
  scales.v[DENSITY] = DIVIDE((real)1, centre.v[DENSITY]);
  scales.v[ENERGY] = DIVIDE((real)1, centre.v[ENERGY]);
  real momentum = scales.v[DENSITY] * SQRT(centre.v[DENSITY] * scales.v[ENERGY]);
  EACH (d, DIM) scales.v[VELOCITY(d)] = momentum;
  real doubt = DIVIDE(relative_size(misfit, scales),
                      FMA(MISFIT_SHARE, relative_size(variation, scales), LEAST_MISFIT));
  return has_polynomial ? doubt : FULL_DOUBT;
}

INLINE state point_value(state centre, state change, ideal_gas gas) {
  return primitive(add_scaled(centre, 1, change), gas, 0);
}

/* Doubt is full once a point's density or pressure is two thirds away from the cell's. Both are primitive. */
INLINE real doubt_in_point(real doubt, state centre, state point) {
  real dense = ABS(point.v[DENSITY] - centre.v[DENSITY]) * DIVIDE((real)3, centre.v[DENSITY]),
       pressed = ABS(point.v[PRESSURE] - centre.v[PRESSURE]) * DIVIDE((real)3, centre.v[PRESSURE]);
  return greater(pressed, greater(dense, doubt));
}

INLINE state trusted_value(state muscl, state point, real doubt) {
  return choose(doubt <= 1, point, choose(doubt < FULL_DOUBT, blend(point, muscl, doubt - 1), muscl));
}
