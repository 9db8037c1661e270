/* The connectivity, through which alone the other kernels reach a cell's nodes and a node's cells; and the
 * kernels that both variants have. */
#pragma once

#include "kernels/workloads/microhydro/gathers.h"

/* In `walls`. Such a point still has corners, all on its own node, so their areas are zero. */
#define NO_CELL (1 << 3 * CORNERS)

/* A GPU runs the rest of a batch after the clock halts. On a CPU the driver sees it at once, and stops. */
#define HAS_HALTED (HAS_GROUPS && b.batch->halted)

/* A node lists its cells by rising number. In place of one that it lacks stands the last point, which has
 * none. */
HYDRO_KERNEL(void, connectMesh) {
  const index64 points = box_size(p.held), row = box_extent(p.held, 0), rows = box_extent(p.held, 1);
  const index64 place[3] = {i % row, i / row % rows, i / row / rows}, stride[3] = {1, row, row * rows};
  int has_cell = 1, walls = 0;
  EACH (axis, 3) has_cell &= place[axis] + 1 < box_extent(p.held, axis);
  EACH (n, CORNERS) {
    index64 offset = 0;
    int is_corner = i < points;
    EACH (axis, 3) {
      const int high = n >> axis & 1;
      const index64 layer = p.held.lower[axis] + place[axis] + high;
      offset += high * stride[axis];
      is_corner &= place[axis] >= high && place[axis] - high + 1 < box_extent(p.held, axis);
      walls |= (layer == 0 || layer == p.cells[axis]) << (3 * n + axis);
    }
    b.cell_nodes[corner_index(i, n, p)] = (int)(i + has_cell * offset);
    b.node_corners[corner_index(i, CORNERS - 1 - n, p)] =
        (int)corner_index(is_corner ? i - offset : points - 1, n, p);
  }
  b.walls[i] = walls | (has_cell ? 0 : NO_CELL);
}
MAP_KERNEL(connectMesh, hydro_parameters, hydro_buffers)

INLINE corner_vectors gather_nodes(int first_field, GATHER_PARAMETERS) {
  corner_vectors values;
  EACH (axis, 3)
    EACH (n, CORNERS) values.axis[axis].at[n] = AT_NODE(first_field + axis, n);
  return values;
}

INLINE cell_gas gas_at(index64 i, hydro_parameters p, hydro_buffers b) {
  cell_gas gas = {STATE(CELL_MASS)[i], STATE(CELL_DENSITY)[i], STATE(CELL_ENERGY)[i],
                  STATE(CELL_DENSITY_RATIO)[i]};
  return gas;
}

INLINE real if_cell(real value, wall_bits walls) { return walls & NO_CELL ? 0 : value; }

INLINE real within_walls(real velocity, wall_bits walls, int corner, int axis) {
  return walls & 1 << (3 * corner + axis) ? 0 : velocity;
}

/* Run at one index. */
HYDRO_KERNEL(void, time_step) {
  GLOBAL batch_clock *batch = b.batch;
  const hydro_clock clock = batch->clock;
  real step =
      p.agreed_step >= 0 ? p.agreed_step : proposed_step(clock, batch->highest_rate, p.limits, p.constants);
  batch->halted |= clock.now.finished || step == 0;
  if (batch->halted) return;
  batch->owed_step = batch->taken > 0 ? clock.now.dt : 0;
  batch->clock = begin_hydro_step(clock, step, p.limits);
  batch->time_steps[batch->taken++] = batch->clock.now.dt;
  batch->highest_rate = 0;
}
MAP_KERNEL(time_step, hydro_parameters, hydro_buffers)

HYDRO_KERNEL(void, applyBoundaryCondition) {
  const int walls = b.walls[i];
  EACH (axis, 3)
    STATE(NODE_VELOCITY + axis)[i] = within_walls(STATE(NODE_VELOCITY + axis)[i], walls, 0, axis);
}
MAP_KERNEL(applyBoundaryCondition, hydro_parameters, hydro_buffers)

HYDRO_KERNEL(void, moveNodes) {
  if (HAS_HALTED && !p.is_settling) return;
  const real step = b.batch->clock.now.dt;
  EACH (axis, 3) STATE(NODE_POSITION + axis)
  [i] = moved(STATE(NODE_POSITION + axis)[i], STATE(NODE_VELOCITY + axis)[i], step);
}
MAP_KERNEL(moveNodes, hydro_parameters, hydro_buffers)
