/* Flows that viscosity shapes. The temperature is p / density. */
#pragma once

#include "include/eulermark_port.h"
#include "reference/exact/smooth.h"

/* A plane wave whose velocity lies along its crests, and dies away. Its amplitude is a share of the speed of
 * sound, and it is exact to first order in that. */
gas_state shear_wave_at(const sound_wave *wave, gas_state background, double gamma, double viscosity,
                        const grid *mesh, const double place[3], double time);

/* The start of the Taylor-Green vortex, at one temperature, with one period across the box. */
gas_state taylor_green_at(double speed, gas_state background, const grid *mesh, const double place[3]);

/* The steady flow between two sliding walls, of which at least one is isothermal. */
typedef struct {
  eulermark_wall low, high;
  double temperature[3]; /* coefficients of 1, s and s^2, where s is the share of the way across */
  double pressure;
} couette_flow;

couette_flow couette_solve(eulermark_wall low, eulermark_wall high, double mean_density, double gamma,
                           double prandtl);
gas_state couette_at(const couette_flow *flow, double share);
