/* MicroHydro's state at time zero. The case gives the gas in the cells; a node takes an eighth of the mass
 * and of the momentum of each of its cells. */
#include "harness/input/initial_state.h"
#include "harness/workloads/microhydro.h"

enum { CONSERVED = 5, ROW_POINTS = 256, ROW_CELLS = ROW_POINTS + 1 };

/* In the run's precision, so that a cell's mass goes with the volume that the solver will find. */
static double node_position(const setup *job, int axis, int64_t node) {
  double position = job->mesh.lower[axis] + (double)node * job->mesh.spacing[axis];
  return job->real_bytes == 8 ? position : (float)position;
}

static double cell_width(const setup *job, int axis, int64_t cell) {
  return node_position(job, axis, cell + 1) - node_position(job, axis, cell);
}

/* Gives a row of cells' shares to a row of points, which holds their lowest corners if `is_own`. */
static void add_cell_row(const setup *job, box cells, box points, bool is_own,
                         double (*values)[MOST_FIELDS]) {
  double storage[CONSERVED * ROW_CELLS], u[MOST_FIELDS] = {0};
  cell_block gas = {CONSERVED, sizeof(double), ROW_CELLS, (char *)storage};
  if (box_size(cells) == 0) return;
  initial_state_fill(job, cells, 0, box_size(cells), &gas);
  double area = cell_width(job, 1, cells.lower[1]) * cell_width(job, 2, cells.lower[2]);
  for (int64_t i = cells.lower[0]; i < cells.upper[0]; i++) {
    block_get(&gas, i - cells.lower[0], u);
    double volume = area * cell_width(job, 0, i);
    for (int64_t node = most_index(i, points.lower[0]); node < least_index(i + 2, points.upper[0]); node++) {
      double *point = values[node - points.lower[0]];
      point[NODE_MASS] += volume / 8 * u[0];
      for (int axis = 0; axis < 3; axis++) point[NODE_VELOCITY + axis] += volume / 8 * u[1 + axis];
      if (!is_own || node != i) continue;
      point[CELL_MASS] = volume * u[0];
      point[CELL_DENSITY] = u[0];
      point[CELL_ENERGY] =
          gas_from_conserved(u, 3, job->flow.gamma).pressure / ((job->flow.gamma - 1) * u[0]);
    }
  }
}

static void fill_row(const setup *job, box points, cell_block *block, int64_t offset) {
  double values[ROW_POINTS][MOST_FIELDS];
  memset(values, 0, box_size(points) * sizeof *values);
  for (int row = 0; row < 4; row++) {
    int back_y = row % 2, back_z = row / 2;
    box cells =
        box_widened(box_widened(box_widened(points, 0, 1, 0), 1, back_y, -back_y), 2, back_z, -back_z);
    add_cell_row(job, box_intersection(cells, box_of_extents(job->mesh.cells)), points, row == 0, values);
  }
  for (int64_t i = 0; i < box_size(points); i++) {
    const int64_t node[3] = {points.lower[0] + i, points.lower[1], points.lower[2]};
    for (int axis = 0; axis < 3; axis++) {
      double *velocity = &values[i][NODE_VELOCITY + axis];
      values[i][NODE_POSITION + axis] = node_position(job, axis, node[axis]);
      *velocity =
          node[axis] == 0 || node[axis] == job->mesh.cells[axis] ? 0 : *velocity / values[i][NODE_MASS];
    }
    block_set(block, offset + i, values[i]);
  }
}

void microhydro_fill(cell_slice *slice) {
  for (row_run run = {0}; box_next_run(slice->cells, slice->first, slice->count, &run);)
    for (int64_t done = 0; done < run.length; done += ROW_POINTS) {
      box points = box_around(run.cell, 0, 0);
      points.lower[0] += done;
      points.upper[0] = points.lower[0] + least_index(ROW_POINTS, run.length - done);
      fill_row(slice->job, points, &slice->block, run.done + done);
    }
}
