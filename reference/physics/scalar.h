/* A passive scalar. Each face's flow of mass carries the value upwind of it, so the scalar is conserved, and
 * a cell's new value is a mean of old ones while less than half its mass leaves in a stage. */
#pragma once

#include "domain/box.h"
#include "reference/physics/muscl.h"
#include "reference/physics/update.h"

#define SCALAR_FIELD VARIABLES /* it holds the scalar times the density */
#define SCALAR_OF_A_SOLID REAL_INFINITY

typedef struct {
  GLOBAL const real *scalars, *states; /* both with ghosts */
  layout array;
  scheme method;
  real steepness; /* a slope is at most this many times the smaller difference */
  real dt_over_dx;
} scalar_view;

INLINE real scalar_steepness(int limiter) {
  return limiter == EULERMARK_FIRST_ORDER ? 0 : limiter == EULERMARK_MINMOD ? 1 : 2;
}

INLINE real scalar_of(GLOBAL const real *states, index64 spacing, index64 cell) {
  real density = states[cell],
       value = DIVIDE(states[SCALAR_FIELD * spacing + cell], density == 0 ? 1 : density);
  return density == 0 ? SCALAR_OF_A_SOLID : value;
}

INLINE real scalar_or(real value, real otherwise) { return value == SCALAR_OF_A_SOLID ? otherwise : value; }

/* At the face that lies `side`, which is a half or minus a half, along `axis` from a cell's centre. If it
 * `predicts`, half a step on, but no further from the centre's value than neighbours lie both above and below
 * it. */
INLINE real scalar_at_face(scalar_view v, index64 cell, int axis, real side, int predicts) {
  real centre = scalar_or(v.scalars[cell], 0), change = 0, drift = 0, rise = 0, fall = 0;
  EACH (d, DIM) {
    if (d != axis && !predicts) continue;
    index64 next = d == 0 ? 1 : v.array.stride[d];
    real below = centre - scalar_or(v.scalars[cell - next], centre),
         above = scalar_or(v.scalars[cell + next], centre) - centre;
    real slope = minmod(v.steepness * minmod(below, above), HALF * (below + above));
    if (d == axis) change = side * slope;
    if (!predicts) continue;
    drift = FMA(v.method.aspect[d] * v.states[VELOCITY(d) * v.array.size + cell], slope, drift);
    rise = greater(rise, greater(above, -below));
    fall = greater(fall, greater(-above, below));
  }
  if (!predicts) return centre + change;
  real density = v.states[cell], room = lesser(rise, fall);
  change = FMA(-HALF * v.dt_over_dx, DIVIDE(drift, density == 0 ? 1 : density), change);
  return centre + greater(lesser(change, room), -room);
}

/* Through the low face of a cell. */
INLINE real scalar_flux(scalar_view v, index64 cell, int axis, real mass_flow, int predicts) {
  real left = scalar_at_face(v, cell - (axis == 0 ? 1 : v.array.stride[axis]), axis, HALF, predicts),
       right = scalar_at_face(v, cell, axis, -HALF, predicts);
  return mass_flow * (mass_flow > 0 ? left : right);
}

/* These are the density's own operations, so a scalar of 1 stays exactly 1. `flows` are of mass, through the
 * cell's low and high faces. */
INLINE real scalar_step(scalar_view v, index64 cell, const real flows[2 * DIM], int predicts) {
  real outflow = 0, amount = v.states[SCALAR_FIELD * v.array.size + cell];
  EACH (d, DIM) {
    real net = scalar_flux(v, cell + (d == 0 ? 1 : v.array.stride[d]), d, flows[2L * d + 1], predicts) -
               scalar_flux(v, cell, d, flows[2L * d], predicts);
    outflow = d == 0 ? net : FMA(v.method.aspect[d], net, outflow);
  }
  real advanced = FMA(-v.dt_over_dx, outflow, amount);
  return v.scalars[cell] == SCALAR_OF_A_SOLID ? amount : advanced;
}

INLINE real scalar_blend(real start, real advanced, real weight) {
  return FMA(weight, advanced - start, start);
}
