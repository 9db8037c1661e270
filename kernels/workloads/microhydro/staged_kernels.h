/* A kernel for each routine of the original, under its name in Grospellier's profile. */
#pragma once

#include "kernels/workloads/microhydro/mesh_kernels.h"

INLINE real stored_expansion(index64 i, index64 j, hydro_parameters p, hydro_buffers b) {
  corner_vectors areas;
  EACH (axis, 3)
    EACH (n, CORNERS) areas.axis[axis].at[n] = CORNER_ARRAY(axis)[CORNER(n)];
  return expansion_of(areas, gather_nodes(NODE_VELOCITY, i, j, p, b));
}

INLINE void store_pressure_and_sound_speed(cell_gas gas, index64 i, index64 j, hydro_parameters p,
                                           hydro_buffers b) {
  DERIVED(CELL_PRESSURE)[POINT] = pressure_of(gas, p.constants);
  DERIVED(CELL_SOUND_SPEED)[POINT] = sound_speed_of(gas, p.constants);
}

HYDRO_KERNEL(void, hydroStartInit) { store_pressure_and_sound_speed(gas_at(i, j, p, b), i, j, p, b); }
MAP_KERNEL(hydroStartInit, hydro_parameters, hydro_buffers)

HYDRO_KERNEL(void, computePressureAndCellPseudoViscosityForces) {
  if (HAS_HALTED) return;
  real viscosity = pseudo_viscosity(gas_at(i, j, p, b), DERIVED(CELL_SOUND_SPEED)[POINT],
                                    DERIVED(CELL_LENGTH)[POINT], stored_expansion(i, j, p, b));
  real stress = DERIVED(CELL_PRESSURE)[POINT] + viscosity;
  DERIVED(CELL_VISCOSITY)[POINT] = viscosity;
  DERIVED(CELL_STRESS)[POINT] = if_cell(stress, b.walls[POINT]);
}
MAP_KERNEL(computePressureAndCellPseudoViscosityForces, hydro_parameters, hydro_buffers)

HYDRO_KERNEL(void, computeForces) {
  if (HAS_HALTED) return;
  vector force = {{0, 0, 0}};
  EACH (n, CORNERS) {
    const int corner = b.node_corners[CORNER(n)];
    const real stress = DERIVED(CELL_STRESS)[point_of_corner(corner)];
    EACH (axis, 3) force.v[axis] += stress * CORNER_ARRAY(axis)[corner];
  }
  EACH (axis, 3) DERIVED(NODE_FORCE + axis)[POINT] = force.v[axis];
}
MAP_KERNEL(computeForces, hydro_parameters, hydro_buffers)

HYDRO_KERNEL(void, computeVelocity) {
  if (HAS_HALTED) return;
  const real mass = STATE(NODE_MASS)[POINT], step = b.batch->clock.velocity_step;
  EACH (axis, 3)
    STATE(NODE_VELOCITY + axis)
    [POINT] = accelerated(STATE(NODE_VELOCITY + axis)[POINT], DERIVED(NODE_FORCE + axis)[POINT], mass, step);
}
MAP_KERNEL(computeVelocity, hydro_parameters, hydro_buffers)

HYDRO_KERNEL(void, computeViscosityWork) {
  if (HAS_HALTED) return;
  DERIVED(CELL_WORK)[POINT] = DERIVED(CELL_VISCOSITY)[POINT] * stored_expansion(i, j, p, b);
}
MAP_KERNEL(computeViscosityWork, hydro_parameters, hydro_buffers)

HYDRO_KERNEL(void, computeGeometricValues) {
  if (HAS_HALTED) return;
  const hexahedron shape = hexahedron_of(gather_nodes(NODE_POSITION, i, j, p, b)),
                   derivatives = volume_derivatives(shape);
  const corner_vectors areas = area_vectors(derivatives);
  EACH (axis, 3)
    EACH (n, CORNERS) CORNER_ARRAY(axis)[CORNER(n)] = areas.axis[axis].at[n];
  DERIVED(CELL_VOLUME)[POINT] = volume_of(shape, derivatives);
  DERIVED(CELL_LENGTH)[POINT] = length_of(shape);
}
MAP_KERNEL(computeGeometricValues, hydro_parameters, hydro_buffers)

HYDRO_KERNEL(void, updateDensity) {
  if (HAS_HALTED) return;
  const cell_gas gas = with_volume(gas_at(i, j, p, b), DERIVED(CELL_VOLUME)[POINT]);
  STATE(CELL_DENSITY)[POINT] = if_cell(gas.density, b.walls[POINT]);
  STATE(CELL_DENSITY_RATIO)[POINT] = if_cell(gas.density_ratio, b.walls[POINT]);
}
MAP_KERNEL(updateDensity, hydro_parameters, hydro_buffers)

HYDRO_KERNEL(void, applyEquationOfState) {
  if (HAS_HALTED) return;
  const cell_gas gas =
      with_new_energy(gas_at(i, j, p, b), DERIVED(CELL_WORK)[POINT], b.batch->clock.now.dt, p.constants);
  STATE(CELL_ENERGY)[POINT] = if_cell(gas.energy, b.walls[POINT]);
  store_pressure_and_sound_speed(gas, i, j, p, b);
}
MAP_KERNEL(applyEquationOfState, hydro_parameters, hydro_buffers)

HYDRO_KERNEL(real, computeDeltaT) {
  if (HAS_HALTED) return 0;
  return if_cell(step_rate(gas_at(i, j, p, b), DERIVED(CELL_SOUND_SPEED)[POINT], DERIVED(CELL_LENGTH)[POINT],
                           b.batch->clock.inverse_step, p.constants),
                 b.walls[POINT]);
}
MAXIMUM_KERNEL(computeDeltaT, hydro_parameters, hydro_buffers)
