/* Rounds a problem's viscosity and walls, once, to the constants that the physics works with. */
#pragma once

#include "reference/exact/gas_state.h"
#include "reference/physics/viscous.h"

/* For gradients that are taken per `length`. */
INLINE transport transport_of(const eulermark_viscosity *given, double gamma, double length) {
  double viscosity = given->viscosity / length;
  return (transport){(real)viscosity, (real)(viscosity * gamma / ((gamma - 1) * given->prandtl)),
                     (real)gas_diffusion(viscosity, given->prandtl, gamma)};
}

INLINE no_slip_wall wall_of(const eulermark_wall *given) {
  no_slip_wall wall = {.temperature = (real)given->temperature};
  EACH (d, DIM) wall.velocity[d] = (real)given->velocity[d];
  return wall;
}
