/* Viscous stress and heat conduction in a Newtonian gas with constant coefficients and no bulk viscosity. */
#pragma once

#include "reference/physics/gas.h"

/* A motion is a state that holds the density, the velocity and the temperature, which is p / density. */
#define TEMPERATURE PRESSURE

typedef struct {
  real viscosity, conductivity;
  real diffusion; /* the density times the larger of the diffusivities of momentum and heat */
} transport;

typedef struct {
  state along[DIM]; /* the derivative of a motion along each axis */
} motion_gradient;

typedef struct {
  real velocity[3], temperature; /* zero for an adiabatic wall */
} no_slip_wall;

/* From conserved variables. A solid cell stays zero. */
INLINE state motion_of(state u, ideal_gas gas, int solids) {
  real volume = DIVIDE((real)1, nonzero_density(u, solids));
  state motion = primitive_with_volume(u, volume, gas);
  motion.v[TEMPERATURE] *= volume;
  return motion;
}

/* The motion as far beyond a wall as `inside` is before it: their mean is the wall's. */
INLINE state beyond_wall(state inside, no_slip_wall wall) {
  EACH (d, DIM) inside.v[VELOCITY(d)] = FMA((real)2, wall.velocity[d], -inside.v[VELOCITY(d)]);
  if (wall.temperature > 0) inside.v[TEMPERATURE] = FMA((real)2, wall.temperature, -inside.v[TEMPERATURE]);
  return inside;
}

/* Component (a, b) of the stress, over the viscosity. */
INLINE real strain(motion_gradient g, int a, int b) {
  real sum = g.along[a].v[VELOCITY(b)] + g.along[b].v[VELOCITY(a)], expansion = g.along[0].v[VELOCITY(0)];
  EACH (d, DIM - 1) expansion += g.along[d + 1].v[VELOCITY(d + 1)];
  return a == b ? FMA((real)(-2.0 / 3), expansion, sum) : sum;
}

/* What viscosity adds to the flux along an axis. Only the velocity of `face` is read. No mass flows. */
INLINE state viscous_axis_flux(state face, motion_gradient g, int axis, transport gas) {
  state flux = {{0}};
  EACH (d, DIM) flux.v[VELOCITY(d)] = -gas.viscosity * strain(g, axis, d);
  flux.v[ENERGY] = -gas.conductivity * g.along[axis].v[TEMPERATURE];
  EACH (d, DIM) flux.v[ENERGY] = FMA(face.v[VELOCITY(d)], flux.v[VELOCITY(d)], flux.v[ENERGY]);
  return flux;
}

/* The same through a face of any direction, times the length of `normal`. */
INLINE state viscous_flux(state face, motion_gradient g, const real normal[DIM], transport gas) {
  state flux = {{0}};
  EACH (d, DIM) flux = add_scaled(flux, normal[d], viscous_axis_flux(face, g, d, gas));
  return flux;
}

/* What diffusion adds to the rate that limits a step. `crowding` is the sum over axes of 1 / width^2. */
INLINE real viscous_rate(real density, real crowding, transport gas) {
  return (2 * gas.diffusion * crowding) * DIVIDE((real)1, density);
}
