/* Smooth flows that keep their shape in a periodic box: initial states and exact solutions at once. */
#pragma once

#include "domain/grid.h"
#include "reference/exact/gas_state.h"

/* A plane sound wave. It is exact to first order in the amplitude. */
typedef struct {
  double amplitude;      /* of the density, relative */
  double wavelengths[3]; /* across the box along each axis */
} sound_wave;

/* An isentropic vortex in the x-y plane (Yee, Sandham and Djomehri). */
typedef struct {
  double strength, radius, centre[2];
} vortex;

static inline double box_length(const grid *mesh, int axis) {
  return mesh->spacing[axis] * (double)mesh->cells[axis];
}

/* In turns, of a wave that drifts with the background. Also its waves in unit length, and their square. */
double wave_phase(const sound_wave *wave, gas_state background, const grid *mesh, const double place[3],
                  double time, double number[3], double *squared);

gas_state sound_wave_at(const sound_wave *wave, gas_state background, double gamma, const grid *mesh,
                        const double place[3], double time);
gas_state vortex_at(const vortex *swirl, gas_state background, double gamma, const grid *mesh,
                    const double place[3], double time);

/* How far the gas from `start` has moved: it circles the drifting centre. */
void vortex_path(const vortex *swirl, gas_state background, const double start[2], double time,
                 double moved[2]);
