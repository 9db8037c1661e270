/* MicroHydro's gas and its time step. The order of operations here is part of the scheme. */
#pragma once

#include "reference/microhydro/fields.h"
#include "reference/microhydro/hexahedron.h"
#include "reference/physics/clock.h"

#define LINEAR_VISCOSITY ((real)0.5)
#define QUADRATIC_VISCOSITY ((real)0.6)
#define MOST_DENSITY_RATIO ((real)0.1) /* in one step, before the next is shortened */
#define MOST_STEP_GROWTH ((real)1.1)
#define MOST_STEP_SHRINKING ((real)100)

typedef struct {
  real gamma, gamma_minus_one, inverse_cfl;
  real first_step, shortest_step;
} hydro_constants;

typedef struct {
  real mass, density, energy, density_ratio;
} cell_gas;

/* The step is `now.dt`. Velocities lie half a step from positions, so theirs is the mean of two. */
typedef struct {
  step_clock now;
  real velocity_step, inverse_step;
  int steps; /* that have begun, counted as far as 2 */
} hydro_clock;

INLINE real pressure_of(cell_gas gas, hydro_constants with) {
  return with.gamma_minus_one * gas.density * gas.energy;
}

INLINE real sound_speed_of(cell_gas gas, hydro_constants with) {
  return SQRT(with.gamma * with.gamma_minus_one * gas.energy);
}

/* A pressure that spreads shocks, in cells that are being squeezed. */
INLINE real pseudo_viscosity(cell_gas gas, real sound_speed, real length, real expansion) {
  real jump = length * lesser(expansion, 0) * (gas.density * DIVIDE((real)1, gas.mass));
  return gas.density * jump * FMA(QUADRATIC_VISCOSITY, jump, -(LINEAR_VISCOSITY * sound_speed));
}

INLINE real accelerated(real velocity, real force, real node_mass, real velocity_step) {
  return FMA(DIVIDE(velocity_step, node_mass), force, velocity);
}

INLINE real moved(real position, real velocity, real step) { return FMA(step, velocity, position); }

INLINE cell_gas with_volume(cell_gas gas, real volume) {
  gas.density_ratio = FMA(-volume, gas.density * DIVIDE((real)1, gas.mass), 1);
  gas.density = DIVIDE(gas.mass, volume);
  return gas;
}

/* de = -(mean of the old and new pressure) dV - viscous work, solved for the new energy. `gas` has its new
 * density and its old energy. */
INLINE cell_gas with_new_energy(cell_gas gas, real work, real step, hydro_constants with) {
  real heating = HALF * with.gamma_minus_one * gas.density_ratio, shrunk = 1 - gas.density_ratio;
  gas.energy =
      DIVIDE(FMA(gas.mass * gas.energy, 1 + heating, -(step * work)) * shrunk, gas.mass * (shrunk - heating));
  return gas;
}

/* The inverse of the next step that one cell allows; infinite once it has left the physical range. */
INLINE real step_rate(cell_gas gas, real sound_speed, real length, real inverse_step, hydro_constants with) {
  real crossing = DIVIDE(sound_speed, length) * with.inverse_cfl;
  real squeezing = gas.density_ratio > MOST_DENSITY_RATIO
                       ? gas.density_ratio * inverse_step * (1 / MOST_DENSITY_RATIO)
                       : 0;
  real rate = greater(lesser(crossing, MOST_STEP_SHRINKING * inverse_step), squeezing);
  return ((gas.density > 0) & (gas.density < REAL_INFINITY) & (gas.energy > 0) &
          (crossing < REAL_INFINITY)) != 0
             ? rate
             : REAL_INFINITY;
}

/* Zero once a cell has left the physical range. As in the original, the second step grows from a step of zero
 * and not from the first, and so it is the shortest. */
INLINE real proposed_step(hydro_clock clock, real highest_rate, step_limits limits, hydro_constants with) {
  if (highest_rate == REAL_INFINITY) return 0;
  if (clock.steps < 2) return clock.steps == 0 ? with.first_step : with.shortest_step;
  real step = MOST_STEP_GROWTH * clock.now.dt;
  if (highest_rate > 0) step = lesser(step, 1 / highest_rate);
  return lesser(greater(step, with.shortest_step), limits.longest_step);
}

INLINE hydro_clock begin_hydro_step(hydro_clock clock, real step, step_limits limits) {
  real last_step = clock.steps == 1 ? 0 : clock.now.dt;
  clock.now = begin_step(clock.now, step, limits);
  clock.velocity_step = clock.steps == 0 ? clock.now.dt : HALF * (last_step + clock.now.dt);
  clock.inverse_step = 1 / step;
  clock.steps += clock.steps < 2;
  return clock;
}
