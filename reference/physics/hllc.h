/* The HLLC approximate Riemann solver, with no branch: four divisions and one root. */
#pragma once

#include "reference/physics/gas.h"

INLINE real temperature(state w) { return DIVIDE(w.v[PRESSURE], w.v[DENSITY]); }

/* Both outer waves use the larger sound speed. */
INLINE real larger_sound_speed(real left_temperature, real right_temperature, ideal_gas gas) {
  return SQRT(gas.gamma * greater(left_temperature, right_temperature));
}

/* The mass that crosses an outer wave is its side's density times this. */
INLINE real wave_reach(state left, state right, real sound, int axis) {
  return greater(left.v[VELOCITY(axis)] - right.v[VELOCITY(axis)], 0) + sound;
}

typedef struct {
  real numerator, denominator;
} quotient_terms;

INLINE quotient_terms contact_terms(state left, state right, real sound, int axis) {
  real reach = wave_reach(left, right, sound, axis);
  real left_mass = -left.v[DENSITY] * reach, right_mass = right.v[DENSITY] * reach;
  quotient_terms contact = {FMA(left_mass, left.v[VELOCITY(axis)], -left.v[PRESSURE]) -
                                FMA(right_mass, right.v[VELOCITY(axis)], -right.v[PRESSURE]),
                            left_mass - right_mass};
  return contact;
}

INLINE real contact_speed(state left, state right, real sound, int axis) {
  quotient_terms contact = contact_terms(left, right, sound, axis);
  return DIVIDE(contact.numerator, contact.denominator);
}

INLINE real total_energy(state w, int axis, ideal_gas gas) {
  real normal = w.v[VELOCITY(axis)], first = w.v[VELOCITY((axis + 1) % DIM)],
       second = w.v[VELOCITY((axis + 2) % DIM)];
  /* The two tangential squares are not fused, so that they commute. */
  real tangential = DIM == 3 ? first * first + second * second : first * first;
  real speed_squared = DIM == 1 ? normal * normal : FMA(normal, normal, tangential);
  return FMA(HALF * w.v[DENSITY], speed_squared, w.v[PRESSURE] * gas.energy_per_pressure);
}

/* The side of a face from which the contact comes. */
typedef struct {
  state w;
  real star_pressure;
} upwind_side;

INLINE upwind_side upwind_of(state left, state right, real sound, real contact, int axis) {
  int from_left = contact >= 0;
  real reach = wave_reach(left, right, sound, axis);
  state w = choose(from_left, left, right);
  upwind_side side = {
      w, FMA(w.v[DENSITY] * (from_left ? -reach : reach), contact - w.v[VELOCITY(axis)], w.v[PRESSURE])};
  return side;
}

/* The flux in that side's star region. `wave` is its outer wave, and `carried` is contact / (wave - contact).
 */
INLINE state upwind_flux(upwind_side side, real contact, real wave, real carried, int axis, ideal_gas gas) {
  state upwind = side.w;
  real speed = upwind.v[VELOCITY(axis)], pressure = upwind.v[PRESSURE];
  real pushed = FMA(carried, side.star_pressure, side.star_pressure);

  state flux;
  flux.v[DENSITY] = carried * ((wave - speed) * upwind.v[DENSITY]);
  EACH (d, DIM) flux.v[VELOCITY(d)] = flux.v[DENSITY] * upwind.v[VELOCITY(d)];
  flux.v[VELOCITY(axis)] = FMA(flux.v[DENSITY], speed, FMA(-carried, pressure, pushed));
  flux.v[ENERGY] =
      FMA(carried, FMA(wave - speed, total_energy(upwind, axis, gas), -pressure * speed), pushed * contact);
  return flux;
}

/* Clamping the outer wave at zero folds the supersonic cases into the same formula. */
INLINE state star_flux(state left, state right, real sound, real contact, int axis, ideal_gas gas) {
  real left_speed = left.v[VELOCITY(axis)], right_speed = right.v[VELOCITY(axis)];
  real slowest = lesser(lesser(left_speed, right_speed) - sound, 0);
  real fastest = greater(greater(left_speed, right_speed) + sound, 0);
  real wave = contact >= 0 ? slowest : fastest;
  upwind_side side = upwind_of(left, right, sound, contact, axis);
  return upwind_flux(side, contact, wave, DIVIDE(contact, wave - contact), axis, gas);
}

/* One side of a face: its own state, or for a solid the mirror image of the other side. */
INLINE state face_side(state own, state other, int axis, int solids) {
  return choose(is_solid(own, solids), mirror(other, axis), own);
}

/* Between two solids the result is NaN, and no cell uses it. */
INLINE state hllc_flux(state left_face, state right_face, int axis, ideal_gas gas, int solids) {
  state left = face_side(left_face, right_face, axis, solids),
        right = face_side(right_face, left_face, axis, solids);
  real sound = larger_sound_speed(temperature(left), temperature(right), gas);
  return star_flux(left, right, sound, contact_speed(left, right, sound, axis), axis, gas);
}
