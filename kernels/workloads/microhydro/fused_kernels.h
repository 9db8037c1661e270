/* A step in two passes, one over the nodes and one over the cells.
 *
 * The viscous work needs the old positions, and the velocities before the walls act. So the pass over the
 * nodes leaves those in memory, each cell moves its own copy of its corners, and the nodes catch up in the
 * next step. */
#pragma once

#include "kernels/workloads/microhydro/mesh_kernels.h"

INLINE real moveNodesAndComputeVelocity_of(GATHER_PARAMETERS) {
  if (HAS_HALTED) return 0;
  const real owed = b.batch->owed_step, step = b.batch->clock.velocity_step, mass = STATE(NODE_MASS)[i];
  const wall_bits walls = WALLS;
  vector force = {{0, 0, 0}}, position, velocity;
  EACH (n, CORNERS)
    EACH (axis, 3) force.v[axis] += AT_CELL_CORNER(axis, n);
  EACH (axis, 3) {
    velocity.v[axis] = within_walls(STATE(NODE_VELOCITY + axis)[i], walls, 0, axis);
    position.v[axis] = moved(STATE(NODE_POSITION + axis)[i], velocity.v[axis], owed);
  }
  EACH (axis, 3) {
    STATE(NODE_POSITION + axis)[i] = position.v[axis];
    STATE(NODE_VELOCITY + axis)[i] = accelerated(velocity.v[axis], force.v[axis], mass, step);
  }
  return 0;
}
NODE_KERNEL(moveNodesAndComputeVelocity)

/* Stores the forces of the next step, and returns the cell's limit on it. */
INLINE real prepare_step(cell_gas gas, hexahedron derivatives, real length, corner_vectors velocities,
                         GATHER_PARAMETERS) {
  const wall_bits walls = WALLS;
  const corner_vectors areas = area_vectors(derivatives);
  const real sound_speed = sound_speed_of(gas, p.constants),
             viscosity = pseudo_viscosity(gas, sound_speed, length, expansion_of(areas, velocities)),
             stress = if_cell(pressure_of(gas, p.constants) + viscosity, walls),
             rate = step_rate(gas, sound_speed, length, b.batch->clock.inverse_step, p.constants);
  DERIVED(CELL_VISCOSITY)[i] = viscosity;
  EACH (axis, 3)
    EACH (n, CORNERS) CORNER_ARRAY(axis)[CORNER(n)] = stress * areas.axis[axis].at[n];
  return if_cell(rate, walls);
}

INLINE real computeFirstForces_of(GATHER_PARAMETERS) {
  const hexahedron shape = hexahedron_of(gather_nodes(NODE_POSITION, GATHERED));
  return prepare_step(gas_at(i, p, b), volume_derivatives(shape), length_of(shape),
                      gather_nodes(NODE_VELOCITY, GATHERED), GATHERED);
}
CELL_KERNEL(MAXIMUM, computeFirstForces, NODE_POSITION, 6)

INLINE real computeGeometricValuesAndForces_of(GATHER_PARAMETERS) {
  if (HAS_HALTED) return 0;
  const real step = b.batch->clock.now.dt;
  const wall_bits walls = WALLS;
  cell_gas gas = gas_at(i, p, b);
  corner_vectors x = gather_nodes(NODE_POSITION, GATHERED), u = gather_nodes(NODE_VELOCITY, GATHERED);
  const real work =
      DERIVED(CELL_VISCOSITY)[i] * expansion_of(area_vectors(volume_derivatives(hexahedron_of(x))), u);
  EACH (axis, 3)
    EACH (n, CORNERS) {
      u.axis[axis].at[n] = within_walls(u.axis[axis].at[n], walls, n, axis);
      x.axis[axis].at[n] = moved(x.axis[axis].at[n], u.axis[axis].at[n], step);
    }
  const hexahedron shape = hexahedron_of(x), derivatives = volume_derivatives(shape);
  gas = with_new_energy(with_volume(gas, volume_of(shape, derivatives)), work, step, p.constants);
  STATE(CELL_DENSITY)[i] = if_cell(gas.density, walls);
  STATE(CELL_ENERGY)[i] = if_cell(gas.energy, walls);
  STATE(CELL_DENSITY_RATIO)[i] = if_cell(gas.density_ratio, walls);
  return prepare_step(gas, derivatives, length_of(shape), u, GATHERED);
}
CELL_KERNEL(MAXIMUM, computeGeometricValuesAndForces, NODE_POSITION, 6)
