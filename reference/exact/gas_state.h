/* A state of the gas as people write it. Exact solutions and initial states are all in fp64. */
#pragma once

#include <math.h>

typedef struct {
  double density, velocity[3], pressure;
} gas_state;

static inline double gas_sound_speed(gas_state w, double gamma) {
  return sqrt(gamma * (w.pressure / w.density));
}

/* The density times the larger of the diffusivities of momentum and heat. */
static inline double gas_diffusion(double viscosity, double prandtl, double gamma) {
  return viscosity * fmax(4.0 / 3, gamma / prandtl);
}

/* Density, a momentum for each axis, then total energy. */
static inline void gas_to_conserved(gas_state w, int dimensions, double gamma, double *conserved) {
  double twice_kinetic = 0;
  conserved[0] = w.density;
  for (int axis = 0; axis < dimensions; axis++) {
    conserved[1 + axis] = w.density * w.velocity[axis];
    twice_kinetic += conserved[1 + axis] * w.velocity[axis];
  }
  conserved[1 + dimensions] = w.pressure / (gamma - 1) + 0.5 * twice_kinetic;
}

/* A solid cell, which is all zeros, stays so. */
static inline gas_state gas_from_conserved(const double *conserved, int dimensions, double gamma) {
  gas_state w = {.density = conserved[0]};
  double twice_kinetic = 0;
  for (int axis = 0; axis < dimensions && w.density != 0; axis++) {
    w.velocity[axis] = conserved[1 + axis] / w.density;
    twice_kinetic += conserved[1 + axis] * w.velocity[axis];
  }
  w.pressure = (gamma - 1) * (conserved[1 + dimensions] - 0.5 * twice_kinetic);
  return w;
}
