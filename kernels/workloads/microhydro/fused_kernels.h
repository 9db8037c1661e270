/* A step in two passes, one over the nodes and one over the cells.
 *
 * The viscous work needs the old positions, and the velocities before the walls act. So the pass over the
 * nodes leaves those in memory, each cell moves its own copy of its corners, and the nodes catch up in the
 * next step. */
#pragma once

#include "kernels/workloads/microhydro/mesh_kernels.h"

HYDRO_KERNEL(void, moveNodesAndComputeVelocity) {
  if (HAS_HALTED) return;
  const real owed = b.batch->owed_step, step = b.batch->clock.velocity_step, mass = STATE(NODE_MASS)[POINT];
  const int walls = b.walls[POINT];
  vector force = {{0, 0, 0}}, position, velocity;
  EACH (n, CORNERS)
    EACH (axis, 3) force.v[axis] += CORNER_ARRAY(axis)[b.node_corners[CORNER(n)]];
  EACH (axis, 3) {
    velocity.v[axis] = within_walls(STATE(NODE_VELOCITY + axis)[POINT], walls, 0, axis);
    position.v[axis] = moved(STATE(NODE_POSITION + axis)[POINT], velocity.v[axis], owed);
  }
  EACH (axis, 3) {
    STATE(NODE_POSITION + axis)[POINT] = position.v[axis];
    STATE(NODE_VELOCITY + axis)[POINT] = accelerated(velocity.v[axis], force.v[axis], mass, step);
  }
}
MAP_KERNEL(moveNodesAndComputeVelocity, hydro_parameters, hydro_buffers)

/* Stores the forces of the next step, and returns the cell's limit on it. */
INLINE real prepare_step(cell_gas gas, hexahedron derivatives, real length, corner_vectors velocities,
                         int walls, index64 i, index64 j, hydro_parameters p, hydro_buffers b) {
  const corner_vectors areas = area_vectors(derivatives);
  const real sound_speed = sound_speed_of(gas, p.constants),
             viscosity = pseudo_viscosity(gas, sound_speed, length, expansion_of(areas, velocities)),
             stress = if_cell(pressure_of(gas, p.constants) + viscosity, walls),
             rate = step_rate(gas, sound_speed, length, b.batch->clock.inverse_step, p.constants);
  DERIVED(CELL_VISCOSITY)[POINT] = viscosity;
  EACH (axis, 3)
    EACH (n, CORNERS) CORNER_ARRAY(axis)[CORNER(n)] = stress * areas.axis[axis].at[n];
  return if_cell(rate, walls);
}

HYDRO_KERNEL(real, computeFirstForces) {
  const hexahedron shape = hexahedron_of(gather_nodes(NODE_POSITION, i, j, p, b));
  return prepare_step(gas_at(i, j, p, b), volume_derivatives(shape), length_of(shape),
                      gather_nodes(NODE_VELOCITY, i, j, p, b), b.walls[POINT], i, j, p, b);
}
MAXIMUM_KERNEL(computeFirstForces, hydro_parameters, hydro_buffers)

HYDRO_KERNEL(real, computeGeometricValuesAndForces) {
  if (HAS_HALTED) return 0;
  const real step = b.batch->clock.now.dt;
  const int walls = b.walls[POINT];
  cell_gas gas = gas_at(i, j, p, b);
  corner_vectors x = gather_nodes(NODE_POSITION, i, j, p, b), u = gather_nodes(NODE_VELOCITY, i, j, p, b);
  const real work =
      DERIVED(CELL_VISCOSITY)[POINT] * expansion_of(area_vectors(volume_derivatives(hexahedron_of(x))), u);
  EACH (axis, 3)
    EACH (n, CORNERS) {
      u.axis[axis].at[n] = within_walls(u.axis[axis].at[n], walls, n, axis);
      x.axis[axis].at[n] = moved(x.axis[axis].at[n], u.axis[axis].at[n], step);
    }
  const hexahedron shape = hexahedron_of(x), derivatives = volume_derivatives(shape);
  gas = with_new_energy(with_volume(gas, volume_of(shape, derivatives)), work, step, p.constants);
  STATE(CELL_DENSITY)[POINT] = if_cell(gas.density, walls);
  STATE(CELL_ENERGY)[POINT] = if_cell(gas.energy, walls);
  STATE(CELL_DENSITY_RATIO)[POINT] = if_cell(gas.density_ratio, walls);
  return prepare_step(gas, derivatives, length_of(shape), u, walls, i, j, p, b);
}
MAXIMUM_KERNEL(computeGeometricValuesAndForces, hydro_parameters, hydro_buffers)
