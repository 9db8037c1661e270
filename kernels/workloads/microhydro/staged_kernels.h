/* A kernel for each routine of the original, under its name in Grospellier's profile. */
#pragma once

#include "kernels/workloads/microhydro/mesh_kernels.h"

INLINE real stored_expansion(GATHER_PARAMETERS) {
  corner_vectors areas;
  EACH (axis, 3)
    EACH (n, CORNERS) areas.axis[axis].at[n] = CORNER_ARRAY(axis)[CORNER(n)];
  return expansion_of(areas, gather_nodes(NODE_VELOCITY, GATHERED));
}

INLINE void store_pressure_and_sound_speed(cell_gas gas, index64 i, hydro_parameters p, hydro_buffers b) {
  DERIVED(CELL_PRESSURE)[i] = pressure_of(gas, p.constants);
  DERIVED(CELL_SOUND_SPEED)[i] = sound_speed_of(gas, p.constants);
}

HYDRO_KERNEL(void, hydroStartInit) { store_pressure_and_sound_speed(gas_at(i, p, b), i, p, b); }
MAP_KERNEL(hydroStartInit, hydro_parameters, hydro_buffers)

INLINE real computePressureAndCellPseudoViscosityForces_of(GATHER_PARAMETERS) {
  if (HAS_HALTED) return 0;
  real viscosity = pseudo_viscosity(gas_at(i, p, b), DERIVED(CELL_SOUND_SPEED)[i], DERIVED(CELL_LENGTH)[i],
                                    stored_expansion(GATHERED));
  real stress = DERIVED(CELL_PRESSURE)[i] + viscosity;
  DERIVED(CELL_VISCOSITY)[i] = viscosity;
  DERIVED(CELL_STRESS)[i] = if_cell(stress, WALLS);
  return 0;
}
CELL_KERNEL(MAP, computePressureAndCellPseudoViscosityForces, NODE_VELOCITY, 3)

INLINE real computeForces_of(GATHER_PARAMETERS) {
  if (HAS_HALTED) return 0;
  vector force = {{0, 0, 0}};
  EACH (n, CORNERS) {
    const int corner = b.node_corners[CORNER(n)];
    const real stress = DERIVED(CELL_STRESS)[point_of_corner(corner, p)];
    EACH (axis, 3) force.v[axis] += stress * AT_CELL_CORNER(axis, n);
  }
  EACH (axis, 3) DERIVED(NODE_FORCE + axis)[i] = force.v[axis];
  return 0;
}
NODE_KERNEL(computeForces)

HYDRO_KERNEL(void, computeVelocity) {
  if (HAS_HALTED) return;
  const real mass = STATE(NODE_MASS)[i], step = b.batch->clock.velocity_step;
  EACH (axis, 3) STATE(NODE_VELOCITY + axis)
  [i] = accelerated(STATE(NODE_VELOCITY + axis)[i], DERIVED(NODE_FORCE + axis)[i], mass, step);
}
MAP_KERNEL(computeVelocity, hydro_parameters, hydro_buffers)

INLINE real computeViscosityWork_of(GATHER_PARAMETERS) {
  if (HAS_HALTED) return 0;
  DERIVED(CELL_WORK)[i] = DERIVED(CELL_VISCOSITY)[i] * stored_expansion(GATHERED);
  return 0;
}
CELL_KERNEL(MAP, computeViscosityWork, NODE_VELOCITY, 3)

INLINE real computeGeometricValues_of(GATHER_PARAMETERS) {
  if (HAS_HALTED) return 0;
  const hexahedron shape = hexahedron_of(gather_nodes(NODE_POSITION, GATHERED)),
                   derivatives = volume_derivatives(shape);
  const corner_vectors areas = area_vectors(derivatives);
  EACH (axis, 3)
    EACH (n, CORNERS) CORNER_ARRAY(axis)[CORNER(n)] = areas.axis[axis].at[n];
  DERIVED(CELL_VOLUME)[i] = volume_of(shape, derivatives);
  DERIVED(CELL_LENGTH)[i] = length_of(shape);
  return 0;
}
CELL_KERNEL(MAP, computeGeometricValues, NODE_POSITION, 3)

HYDRO_KERNEL(void, updateDensity) {
  if (HAS_HALTED) return;
  const cell_gas gas = with_volume(gas_at(i, p, b), DERIVED(CELL_VOLUME)[i]);
  STATE(CELL_DENSITY)[i] = if_cell(gas.density, b.walls[i]);
  STATE(CELL_DENSITY_RATIO)[i] = if_cell(gas.density_ratio, b.walls[i]);
}
MAP_KERNEL(updateDensity, hydro_parameters, hydro_buffers)

HYDRO_KERNEL(void, applyEquationOfState) {
  if (HAS_HALTED) return;
  const cell_gas gas =
      with_new_energy(gas_at(i, p, b), DERIVED(CELL_WORK)[i], b.batch->clock.now.dt, p.constants);
  STATE(CELL_ENERGY)[i] = if_cell(gas.energy, b.walls[i]);
  store_pressure_and_sound_speed(gas, i, p, b);
}
MAP_KERNEL(applyEquationOfState, hydro_parameters, hydro_buffers)

HYDRO_KERNEL(real, computeDeltaT) {
  if (HAS_HALTED) return 0;
  return if_cell(step_rate(gas_at(i, p, b), DERIVED(CELL_SOUND_SPEED)[i], DERIVED(CELL_LENGTH)[i],
                           b.batch->clock.inverse_step, p.constants),
                 b.walls[i]);
}
MAXIMUM_KERNEL(computeDeltaT, hydro_parameters, hydro_buffers)
