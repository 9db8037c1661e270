/* Viscosity on a grid, by central differences. Lengths are in units of the cell's width along x. */
#pragma once

#include "reference/physics/update.h"
#include "reference/physics/viscous.h"

/* A cell's motion, and the change of that from its lower to its upper neighbour along each axis. */
typedef struct {
  state centre, span[DIM];
} motion_profile;

/* An obstacle is an adiabatic no-slip wall at rest. */
INLINE state motion_seen_from(state own, state other, int solids) {
  EACH (d, DIM) own.v[VELOCITY(d)] = -own.v[VELOCITY(d)];
  return choose(is_solid(other, solids), own, other);
}

INLINE state motion_span(state below, state centre, state above, int solids) {
  return difference(motion_seen_from(centre, above, solids), motion_seen_from(centre, below, solids));
}

/* The spans along `axis` itself are not read. */
INLINE state viscous_face_flux(motion_profile low, motion_profile high, int axis, scheme method,
                               transport gas, int solids) {
  int at_wall = is_solid(low.centre, solids) | is_solid(high.centre, solids);
  state left = motion_seen_from(high.centre, low.centre, solids),
        right = motion_seen_from(low.centre, high.centre, solids), face = left;
  motion_gradient g = {{{{0}}}};
  EACH (n, DIM) face.v[VELOCITY(n)] = HALF * (left.v[VELOCITY(n)] + right.v[VELOCITY(n)]);
  EACH (d, DIM)
    EACH (n, DIM) {
      const int v = VELOCITY(n);
      if (d == axis)
        g.along[d].v[v] = method.aspect[d] * (right.v[v] - left.v[v]);
      else if (n == d || n == axis) /* the stress on this face holds no other */
        g.along[d].v[v] =
            at_wall ? 0 : ((real)0.25 * method.aspect[d]) * (low.span[d].v[v] + high.span[d].v[v]);
    }
  g.along[axis].v[TEMPERATURE] = method.aspect[axis] * (right.v[TEMPERATURE] - left.v[TEMPERATURE]);
  return viscous_axis_flux(face, g, axis, gas);
}

INLINE state viscous_step(state u, state outflow, real dt_over_dx, int solids) {
  state advanced = euler_step(u, outflow, dt_over_dx, solids);
  advanced.v[DENSITY] = u.v[DENSITY];
  return advanced;
}

/* As `signal_speed`, with the rate of diffusion added. */
INLINE real viscous_signal_speed(state u, state start, scheme method, transport gas, int solids) {
  real speed = signal_speed(u, start, method, solids), crowding = 1;
  EACH (d, DIM - 1) crowding = FMA(method.aspect[d + 1], method.aspect[d + 1], crowding);
  real sum = speed + viscous_rate(nonzero_density(u, solids), crowding, gas);
  return ((speed > 0) & (speed < REAL_INFINITY)) ? sum : speed;
}
