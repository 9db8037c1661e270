/* The finite-volume update of one cell, and the signal speed that limits the next time step. */
#pragma once

#include "reference/physics/gas.h"

/* Lengths are in units of the cell's width along x: aspect[d] is dx over the width along d. On square
 * cells each is 1, the sums below commute in x and y, and diagonal symmetry is exact. */
typedef struct {
  ideal_gas gas;
  real aspect[3];
} scheme;

/* `outflow` starts as the flux difference along x; y and then z are added. */
INLINE state add_outflow(state outflow, state flux_difference, int axis, scheme method) {
  return add_scaled(outflow, method.aspect[axis], flux_difference);
}

INLINE state euler_step(state u, state outflow, real dt_over_dx, int solids) {
  return choose(is_solid(u, solids), u, add_scaled(u, -dt_over_dx, outflow));
}

/* Later Runge-Kutta stages go only part of the way from the step's start. In this form a steady state
 * stays exactly as it is. */
INLINE state blend(state start, state advanced, real weight) {
  return add_scaled(start, weight, difference(advanced, start));
}

/* The sum over axes of (|u| + c) dx / width. A cell outside the physical range gives infinity, never
 * NaN, so a maximum over cells does not depend on their order. A cell is solid if it began the step so. */
INLINE real signal_speed(state u, state start, scheme method, int solids) {
  state w = primitive(u, method.gas, solids);
  int solid = is_solid(start, solids);
  EACH (n, VARIABLES) w.v[n] = solid ? 1 : w.v[n];
  real sound = sound_speed(w, method.gas), speed = ABS(w.v[VELOCITY(0)]) + sound;
  EACH (d, DIM - 1) speed = FMA(method.aspect[d + 1], ABS(w.v[VELOCITY(d + 1)]) + sound, speed);
  int positive = lesser(w.v[DENSITY], w.v[PRESSURE]) > 0,
      bounded = greater(w.v[DENSITY], speed) < REAL_INFINITY;
  return solid ? 0 : positive & bounded ? speed : REAL_INFINITY;
}
