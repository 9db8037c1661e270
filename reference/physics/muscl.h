/* MUSCL reconstruction: a limited slope of the primitive variables along one axis. */
#pragma once

#include "reference/physics/gas.h"

/* A slope reads one neighbour, and a face needs the slope of the cell beyond it. */
#define GHOST_DEPTH 2

/* No limiter multiplies two differences: in physical units the product leaves the fp32 range. */
INLINE real minmod(real a, real b) { return greater(lesser(a, b), lesser(greater(a, b), 0)); }

/* 2ab / (a + b), as 2m (1 - m / (a + b)) with m the minmod. Unless `gentle`, the share is a half,
 * which leaves m; a GPU also divides 1 by 2 faster than 0 by anything. */
INLINE real van_leer(real a, real b, int gentle) {
  real smaller = minmod(a, b), twice = smaller + smaller;
  int sharpen = gentle & (smaller != 0);
  return FMA(-twice, DIVIDE(sharpen ? smaller : (real)1, sharpen ? a + b : (real)2), twice);
}

INLINE real monotonized_central(real a, real b, int gentle) {
  real smaller = minmod(a, b);
  return minmod(gentle ? smaller + smaller : smaller, HALF * (a + b));
}

INLINE int within_factor(real a, real b, real factor) { return (a <= factor * b) & (b <= factor * a); }

/* Whether the velocity changes across a cell by less than about twice its speed of sound. */
INLINE int is_subsonic_change(state below, state centre, state above) {
  real squared = 0;
  EACH (d, DIM)
    squared += (above.v[VELOCITY(d)] - below.v[VELOCITY(d)]) * (above.v[VELOCITY(d)] - below.v[VELOCITY(d)]);
  return centre.v[DENSITY] * squared <= 4 * centre.v[PRESSURE];
}

/* At steep jumps van Leer and MC drive the pressure negative at any CFL number, and MC does in a hypersonic
 * expansion too. There they give way to minmod. */
INLINE int is_gentle(state below, state centre, state above, int limiter) {
  if (limiter != EULERMARK_VAN_LEER && limiter != EULERMARK_MC) return 0;
  return within_factor(below.v[DENSITY], above.v[DENSITY], 4) &
         within_factor(below.v[PRESSURE], above.v[PRESSURE], 4) &
         (limiter != EULERMARK_MC || is_subsonic_change(below, centre, above));
}

INLINE real limit(real a, real b, int limiter, int gentle) {
  if (limiter == EULERMARK_VAN_LEER) return van_leer(a, b, gentle);
  if (limiter == EULERMARK_MC) return monotonized_central(a, b, gentle);
  return limiter == EULERMARK_MINMOD ? minmod(a, b) : 0;
}

/* A solid neighbour shows the cell its own mirror image. A solid cell's density is a minimum, so its
 * slope is zero and its faces stay marked as solid. */
INLINE state limited_slope(state below, state centre, state above, int axis, int limiter, int solids) {
  below = choose(is_solid(below, solids), mirror(centre, axis), below);
  above = choose(is_solid(above, solids), mirror(centre, axis), above);
  int gentle = is_gentle(below, centre, above, limiter);
  state slope;
  EACH (n, VARIABLES) slope.v[n] = limit(centre.v[n] - below.v[n], above.v[n] - centre.v[n], limiter, gentle);
  return slope;
}

INLINE state low_face(state centre, state slope) { return add_scaled(centre, -HALF, slope); }
INLINE state high_face(state centre, state slope) { return add_scaled(centre, HALF, slope); }
