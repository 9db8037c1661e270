/* The reference's slopes and fluxes, bit for bit, in fewer GPU instructions and with no branch. They hold
 * between cells that are `is_bounded`, which is all but near vacuum and, in fp32, extreme units.
 *
 * Why no division can then underflow: a face keeps at least an eighth of its cell's density and pressure, and
 * the contact's numerator, a difference of sums with the pressure, is zero or above the pressure times the
 * square of the rounding error. */
#pragma once

#include "reference/physics/hllc.h"
#include "reference/physics/muscl.h"

/* LIFT makes a subnormal difference of velocities safe to divide, and NUDGE is lost beside any but zero. */
#if REAL_BYTES == 8
#define LEAST_PRESSURE 0x1p-300
#define MOST_DENSITY 0x1p100
#define MOST_SPEED 0x1p100
#define LIFT (FAST_MATH ? 1 : 0x1p300)
#define NUDGE 0x1p-900
#else
#define LEAST_PRESSURE 0x1p-20f
#define MOST_DENSITY 0x1p12f
#define MOST_SPEED 0x1p14f
#define LIFT (FAST_MATH ? 1 : 0x1p60f)
#define NUDGE 0x1p-120f
#endif

/* Fast math promises no bits, so it takes every state. */
INLINE int is_bounded(state w, ideal_gas gas, int solids) {
  int bounded = (w.v[PRESSURE] >= LEAST_PRESSURE) & (w.v[DENSITY] <= MOST_DENSITY) &
                (gas.gamma * w.v[PRESSURE] <= MOST_SPEED * MOST_SPEED * w.v[DENSITY]);
  EACH (d, DIM) bounded &= ABS(w.v[VELOCITY(d)]) <= MOST_SPEED;
  return FAST_MATH | bounded | is_solid(w, solids);
}

INLINE real bounded_volume(state s, int solids) { return bounded_reciprocal(nonzero_density(s, solids)); }

INLINE real nearer_zero(real a, real b) { return ABS(a) < ABS(b) ? a : b; }

/* Adding zero makes a zero positive, as the reference's is. */
INLINE real scaled_minmod(real a, real b, real scale) {
  return FMA(nearer_zero(a, b), if_same_sign(a, b, scale), 0);
}

INLINE real bounded_limit(real a, real b, int is_velocity, int limiter, int gentle) {
  if (limiter == EULERMARK_MC) return nearer_zero(HALF * (a + b), scaled_minmod(a, b, gentle ? 2 : 1));
  if (limiter != EULERMARK_VAN_LEER) return limiter == EULERMARK_MINMOD ? scaled_minmod(a, b, 1) : 0;
  real twice = scaled_minmod(a, b, 2), lift = is_velocity ? LIFT : 1;
  real share = bounded_quotient(ABS(twice) * lift, FMA(ABS(a) + ABS(b), 2 * lift, NUDGE));
  return FMA(-twice, gentle ? share : HALF, twice);
}

INLINE state bounded_slope(state below, state centre, state above, int limiter) {
  int gentle = is_gentle(below, centre, above, limiter);
  state slope;
  EACH (n, VARIABLES)
    slope.v[n] = bounded_limit(centre.v[n] - below.v[n], above.v[n] - centre.v[n],
                               n != DENSITY && n != PRESSURE, limiter, gentle);
  return slope;
}

/* Rounding keeps order, so in fp64 it pays to compare by exact cross products and divide once. */
INLINE real larger_temperature(state left, state right) {
  if (REAL_BYTES == 4)
    return greater(bounded_quotient(left.v[PRESSURE], left.v[DENSITY]),
                   bounded_quotient(right.v[PRESSURE], right.v[DENSITY]));
  real cross = right.v[PRESSURE] * left.v[DENSITY];
  state hotter = choose(FMA(left.v[PRESSURE], right.v[DENSITY], -cross) >
                            (FAST_MATH ? 0 : FMA(right.v[PRESSURE], left.v[DENSITY], -cross)),
                        left, right);
  return bounded_quotient(hotter.v[PRESSURE], hotter.v[DENSITY]);
}

INLINE state bounded_flux(state left, state right, int axis, ideal_gas gas) {
  real sound = bounded_root(gas.gamma * larger_temperature(left, right));
  quotient_terms terms = contact_terms(left, right, sound, axis);
  real contact = bounded_quotient(terms.numerator, terms.denominator);

  int from_left = contact >= 0;
  real left_speed = left.v[VELOCITY(axis)], right_speed = right.v[VELOCITY(axis)];
  real wave =
      (from_left == (left_speed - right_speed > 0) ? right_speed : left_speed) + (from_left ? -sound : sound);
  wave = from_left == (wave < 0) ? wave : 0;
  /* In fp32 the contact can come too close to underflow. */
  real lift = REAL_BYTES == 4 ? LIFT : 1;
  real carried = bounded_quotient(contact * lift, FMA(wave, lift, -(contact * lift)));
  return upwind_flux(upwind_of(left, right, sound, contact, axis), contact, wave, carried, axis, gas);
}
