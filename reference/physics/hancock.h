/* MUSCL-Hancock's predictor. It moves a cell's primitive variables half a step on by their own slopes, so
 * that one round of fluxes is of second order in time. */
#pragma once

#include "reference/physics/update.h"

/* The primitive variables across one cell. */
typedef struct {
  state centre, slope[DIM];
} cell_profile;

/* What the slope along one axis takes from W in unit time, times the cell's width: A(W) slope. */
INLINE state primitive_outflow(state w, state slope, real volume, int axis, ideal_gas gas) {
  real speed = w.v[VELOCITY(axis)], expansion = slope.v[VELOCITY(axis)];
  state outflow;
  EACH (n, VARIABLES) outflow.v[n] = speed * slope.v[n];
  outflow.v[DENSITY] = FMA(w.v[DENSITY], expansion, outflow.v[DENSITY]);
  outflow.v[VELOCITY(axis)] = FMA(volume, slope.v[PRESSURE], outflow.v[VELOCITY(axis)]);
  outflow.v[PRESSURE] = FMA(gas.gamma * w.v[PRESSURE], expansion, outflow.v[PRESSURE]);
  return outflow;
}

/* `volume` is the reciprocal of the density. */
INLINE state half_step(cell_profile cell, real volume, real dt_over_dx, scheme method) {
  state outflow = primitive_outflow(cell.centre, cell.slope[0], volume, 0, method.gas);
  EACH (d, DIM - 1)
    outflow = add_outflow(
        outflow, primitive_outflow(cell.centre, cell.slope[d + 1], volume, d + 1, method.gas), d + 1, method);
  return add_scaled(cell.centre, -HALF * dt_over_dx, outflow);
}

/* Whether every face keeps an eighth of the predicted density and pressure. A solid cell's do not. */
INLINE int faces_stay_positive(cell_profile cell, state predicted) {
  const real steepest = (real)1.75;
  int positive = 1;
  EACH (d, DIM)
    positive &= (ABS(cell.slope[d].v[DENSITY]) < steepest * predicted.v[DENSITY]) &
                (ABS(cell.slope[d].v[PRESSURE]) < steepest * predicted.v[PRESSURE]);
  return positive;
}

/* A cell whose prediction is not kept is of first order for this step. */
INLINE cell_profile with_prediction(cell_profile cell, state predicted, int keep) {
  const state flat = {{0}};
  cell.centre = choose(keep, predicted, cell.centre);
  EACH (d, DIM) cell.slope[d] = choose(keep, cell.slope[d], flat);
  return cell;
}

INLINE cell_profile predict(cell_profile cell, real dt_over_dx, scheme method, int solids) {
  state predicted =
      half_step(cell, DIVIDE((real)1, nonzero_density(cell.centre, solids)), dt_over_dx, method);
  return with_prediction(cell, predicted, faces_stay_positive(cell, predicted));
}
