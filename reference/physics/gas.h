/* States of an ideal gas. Like all of this folder it is written in the C that gcc, clang, NVRTC, hipRTC
 * and OpenCL accept, and its order of operations is part of the scheme: see docs/scheme.md. */
#pragma once

#include "reference/physics/each.h"
#include "reference/physics/host.h"

#define VARIABLES (DIM + 2)
#define DENSITY 0
#define VELOCITY(axis) (1 + (axis))
#define PRESSURE (DIM + 1)
#define ENERGY PRESSURE
#define HALF ((real)0.5)

/* Conserved (density, momentum, energy) or primitive (density, velocity, pressure). */
typedef struct {
  real v[VARIABLES];
} state;

typedef struct {
  real gamma, gamma_minus_one, energy_per_pressure;
} ideal_gas;

/* Not fmin and fmax, whose zeros and NaNs differ between devices. */
INLINE real lesser(real a, real b) { return a < b ? a : b; }
INLINE real greater(real a, real b) { return a > b ? a : b; }

INLINE state choose(int condition, state yes, state no) {
  EACH (n, VARIABLES) no.v[n] = condition ? yes.v[n] : no.v[n];
  return no;
}

INLINE state difference(state a, state b) {
  EACH (n, VARIABLES) a.v[n] -= b.v[n];
  return a;
}

INLINE state add_scaled(state a, real scale, state b) {
  EACH (n, VARIABLES) a.v[n] = FMA(scale, b.v[n], a.v[n]);
  return a;
}

/* What a slip wall across `axis` shows of a state. */
INLINE state mirror(state s, int axis) {
  EACH (d, DIM) s.v[VELOCITY(d)] = d == axis ? -s.v[VELOCITY(d)] : s.v[VELOCITY(d)];
  return s;
}

/* A solid cell is zero in every variable, so halos and boundaries carry obstacles with no mask.
 * `solids` says whether there can be any; as a constant 0 it removes the tests. */
INLINE int is_solid(state s, int solids) { return solids & (s.v[DENSITY] == 0); }

/* `volume` is the reciprocal of the density. */
INLINE state primitive_with_volume(state u, real volume, ideal_gas gas) {
  state w = u;
  EACH (d, DIM) w.v[VELOCITY(d)] = u.v[VELOCITY(d)] * volume;
  /* Not fused, so that x and y commute and diagonal symmetry is exact. */
  real twice_kinetic = u.v[VELOCITY(0)] * w.v[VELOCITY(0)];
  EACH (d, DIM - 1) twice_kinetic += u.v[VELOCITY(d + 1)] * w.v[VELOCITY(d + 1)];
  w.v[PRESSURE] = gas.gamma_minus_one * FMA(-HALF, twice_kinetic, u.v[ENERGY]);
  return w;
}

INLINE real nonzero_density(state s, int solids) { return is_solid(s, solids) ? (real)1 : s.v[DENSITY]; }

INLINE state primitive(state u, ideal_gas gas, int solids) {
  return primitive_with_volume(u, DIVIDE((real)1, nonzero_density(u, solids)), gas);
}

/* The reciprocal is the one in `primitive`, so a compiler computes it once. */
INLINE real sound_speed(state w, ideal_gas gas) {
  return SQRT(gas.gamma * (w.v[PRESSURE] * DIVIDE((real)1, w.v[DENSITY])));
}

/* Arrays hold one variable after another, `spacing` values apart. */
INLINE state load_state(GLOBAL const real *array, index64 spacing, index64 cell) {
  state s;
  EACH (n, VARIABLES) s.v[n] = array[n * spacing + cell];
  return s;
}

INLINE void store_state(GLOBAL real *array, index64 spacing, index64 cell, state s) {
  EACH (n, VARIABLES) array[n * spacing + cell] = s.v[n];
}
