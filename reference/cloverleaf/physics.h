/* CloverLeaf's arithmetic, on values alone. Its order of operations is part of the scheme.
 *
 * Volumes are in units of a cell's, so a cell's mass is its density and a flux is a share of a cell. Each
 * quotient is a product with a reciprocal, since a GPU divides zero slowly and most of a flow is often at
 * rest.
 */
#pragma once

#include "reference/physics/gas.h"

#define GAMMA_LESS_ONE ((real)4 / 10)
#define QUARTER ((real)0.25)

/* Constants that are no short binary fractions come from the host, so that fp32 kernels hold no double. */
typedef struct {
  real width[2], per_width[2];
  real sound_factor, viscous_factor; /* turn energy, and viscosity over density, into squared rates */
  real squeeze_factor, tiny, sixth;
} cell_metrics;

/* Values at a cell's four nodes, or in a node's four cells. */
typedef struct {
  real low_left, low_right, high_left, high_right;
} corners;

INLINE real left_sum(corners c) { return c.low_left + c.high_left; }
INLINE real right_sum(corners c) { return c.low_right + c.high_right; }
INLINE real low_sum(corners c) { return c.low_left + c.low_right; }
INLINE real high_sum(corners c) { return c.high_left + c.high_right; }
INLINE real corner_sum(corners c) { return left_sum(c) + right_sum(c); }

/* Twice the mean change along an axis. */
INLINE real x_jump(corners c) { return right_sum(c) - left_sum(c); }
INLINE real y_jump(corners c) { return high_sum(c) - low_sum(c); }

INLINE real reciprocal(real x) { return DIVIDE((real)1, x); }

/* Twice the rate at which a cell grows. */
INLINE real spreading(corners u, corners v, cell_metrics m) {
  return FMA(x_jump(u), m.per_width[0], y_jump(v) * m.per_width[1]);
}

/* Wilkins's artificial viscosity over the density: it acts where the gas is squeezed along the pressure
 * gradient. A rise is the pressure of the next cell less that of the previous one. */
INLINE real specific_viscosity(real x_rise, real y_rise, corners u, corners v, cell_metrics m) {
  real gx = x_rise * (HALF * m.per_width[0]), gy = y_rise * (HALF * m.per_width[1]), xx = gx * gx,
       yy = gy * gy;
  real shear = FMA(y_jump(u), m.per_width[1], x_jump(v) * m.per_width[0]);
  real twice_strain =
      FMA(x_jump(u) * m.per_width[0], xx, FMA(y_jump(v) * m.per_width[1], yy, shear * gx * gy)) *
      reciprocal(greater(xx + yy, m.tiny));
  xx = greater(xx, m.tiny * m.tiny);
  yy = greater(yy, m.tiny * m.tiny);
  real squared_length = (xx + yy) * reciprocal(greater(xx * (m.per_width[0] * m.per_width[0]),
                                                       yy * (m.per_width[1] * m.per_width[1])));
  real squeeze = lesser(twice_strain, 0), viscosity = HALF * squared_length * (squeeze * squeeze);
  return FMA(x_jump(u), m.width[0], y_jump(v) * m.width[1]) < 0 ? viscosity : 0;
}

INLINE int is_physical(real density, real energy) {
  return (density > 0) & (energy >= 0) & (density + energy < REAL_INFINITY);
}

/* The square of one over a cell's stable step: the limits of sound, of flow along each axis, and of
 * compression. Infinite if the cell is not physical, and never NaN. */
INLINE real squared_rate(real density, real energy, real viscosity, corners u, corners v, cell_metrics m) {
  real flow = greater(greater(ABS(left_sum(u)), ABS(right_sum(u))) * m.per_width[0],
                      greater(ABS(low_sum(v)), ABS(high_sum(v))) * m.per_width[1]);
  real rate = greater(flow, spreading(u, v, m) * m.squeeze_factor);
  real squared = greater(FMA(energy, m.sound_factor, viscosity * m.viscous_factor), rate * rate);
  return (is_physical(density, energy) & (squared < REAL_INFINITY)) ? squared : REAL_INFINITY;
}

/* The pressure after a cell has grown by the share `growth`, plus the viscosity. */
INLINE real predicted_stress(real density, real energy, real viscosity, real growth) {
  real heat = density * energy, work = FMA(GAMMA_LESS_ONE, heat, viscosity) * growth;
  return FMA(GAMMA_LESS_ONE * (heat - work), reciprocal(1 + growth), viscosity);
}

/* What crosses a face: a share of the donor's contents, and from it the weights of van Leer's third-order
 * slope. */
typedef struct {
  int is_forward;
  real upwind_weight, downwind_weight;
} crossing;

INLINE crossing crossing_of(int is_forward, real share, cell_metrics m) {
  crossing made = {is_forward, FMA(share, m.sixth, m.sixth), FMA(-share, m.sixth, 2 * m.sixth)};
  return made;
}

/* Four values in a line, with a face in the middle. */
typedef struct {
  real far_low, low, high, far_high;
} line_of_four;

/* The mean of a quantity over what crosses a face; `share` is how much of the donor that is. */
INLINE real carried(line_of_four q, crossing way, real share) {
  real donor = way.is_forward ? q.low : q.high;
  real upwind = donor - (way.is_forward ? q.far_low : q.far_high);
  real downwind = (way.is_forward ? q.high : q.low) - donor;
  real smooth = FMA(way.upwind_weight, upwind, way.downwind_weight * downwind);
  /* The least steep of the three, or zero if their signs differ. */
  real slope = greater(lesser(lesser(upwind, downwind), smooth),
                       lesser(greater(greater(upwind, downwind), smooth), 0));
  return FMA(1 - share, slope, donor);
}

typedef struct {
  real mass, energy;
} cell_flux;

/* The volumes are those of the cells on either side, before the sweep. */
INLINE cell_flux flux_between_cells(real volume_flux, real low_volume, real high_volume, line_of_four density,
                                    line_of_four energy, cell_metrics m) {
  int is_forward = volume_flux > 0;
  real donor_density = is_forward ? density.low : density.high;
  real per_mass = reciprocal(donor_density * (is_forward ? low_volume : high_volume));
  real share = ABS(volume_flux) * donor_density * per_mass;
  crossing way = crossing_of(is_forward, share, m);
  cell_flux flux;
  flux.mass = volume_flux * carried(density, way, share);
  flux.energy = flux.mass * carried(energy, way, ABS(flux.mass) * per_mass);
  return flux;
}

typedef struct {
  real x, y;
} planar_vector;

INLINE planar_vector flux_between_nodes(real mass_flux, real low_mass, real high_mass, line_of_four u,
                                        line_of_four v, cell_metrics m) {
  int is_forward = mass_flux > 0;
  real share = ABS(mass_flux) * reciprocal(is_forward ? low_mass : high_mass);
  crossing way = crossing_of(is_forward, share, m);
  planar_vector flux = {mass_flux * carried(u, way, share), mass_flux * carried(v, way, share)};
  return flux;
}

/* A quantity for each unit of mass, after some of both has come in. With none it keeps its bits. */
INLINE real remapped(real specific, real gain, real mass_gain, real per_new_mass) {
  return FMA(FMA(-specific, mass_gain, gain), per_new_mass, specific);
}

INLINE corners squared_speeds(corners u, corners v) {
  corners squared = {FMA(u.low_left, u.low_left, v.low_left * v.low_left),
                     FMA(u.low_right, u.low_right, v.low_right * v.low_right),
                     FMA(u.high_left, u.high_left, v.high_left * v.high_left),
                     FMA(u.high_right, u.high_right, v.high_right * v.high_right)};
  return squared;
}
