/* A fused sweep on a CPU. A task goes up its tile a row at a time and runs each stage as a SIMD loop of its
 * own, so that no flux is found twice, and what passes between the stages stays in the cache. */
#pragma once

#include "kernels/workloads/cloverleaf/cpu_tile.h"
#include "kernels/workloads/cloverleaf/map_kernels.h"

enum { KEPT_FLUX, KEPT_ENERGY, KEPT_BEFORE = KEPT_ENERGY, KEPT_AFTER, KEPT_X, KEPT_Y, KEPT_ARRAYS };
enum { KEPT_ROWS = 4, MARGIN = 8 };

/* The latest rows of each array. */
typedef struct {
  real rows[KEPT_ARRAYS][KEPT_ROWS][MARGIN + SWEEP_TILE_WIDTH + MARGIN];
} sweep_scratch;

typedef struct {
  sweep_scratch *scratch;
  index64 left;
  int axis;
} kept_rows;

/* The value `along` places on from the point (i, j). */
INLINE real *kept(kept_rows from, int array, index64 i, index64 j, int along) {
  real *row = from.scratch->rows[array][from.axis ? (j + along) & (KEPT_ROWS - 1) : 0] + MARGIN;
  return row + (i - from.left) + (from.axis ? 0 : along);
}

/* The points of a range's row, if the march has reached the range. */
#define EACH_IN_ROW(i, range, j)                                                                             \
  if ((j) >= (range).lower[1])                                                                               \
    EACH_LANE (i, (range).lower[0], (range).upper[0])

INLINE void advect_cells(const native_task *task, sweep s) {
  TAKE_ARGUMENTS(task, step_parameters, step_buffers);
  const kept_rows rows = {task->scratch, cells.lower[0], s.axis};
  const box faces = box_widened(cells, s.axis, 0, 1);
  for (index64 j = cells.lower[1] - s.axis, ahead = cells.lower[1]; j < cells.upper[1]; j++, ahead++) {
    EACH_IN_ROW(i, faces, ahead) {
      cell_flux flux = cell_flux_at(point_in(p, b, i, ahead, s.axis), s, 0, p.metrics);
      *kept(rows, KEPT_FLUX, i, ahead, 0) = flux.mass;
      *kept(rows, KEPT_ENERGY, i, ahead, 0) = flux.energy;
    }
    EACH_IN_ROW(i, cells, j) {
      point cell = point_in(p, b, i, j, s.axis);
      cell_flux low = {*kept(rows, KEPT_FLUX, i, j, 0), *kept(rows, KEPT_ENERGY, i, j, 0)},
                high = {*kept(rows, KEPT_FLUX, i, j, 1), *kept(rows, KEPT_ENERGY, i, j, 1)};
      remap_cell(cell, s, low, high);
      put(cell, s.mass_flux, low.mass);
    }
  }
}

INLINE void advect_nodes(const native_task *task, sweep s) {
  TAKE_ARGUMENTS(task, step_parameters, step_buffers);
  const kept_rows rows = {task->scratch, cells.lower[0], s.axis};
  const box donors = box_widened(cells, s.axis, 1, 1), gaps = box_widened(cells, s.axis, 1, 0);
  for (index64 j = cells.lower[1] - 2L * s.axis, ahead = j + s.axis; j < cells.upper[1]; j++, ahead++) {
    EACH_IN_ROW(i, donors, ahead) {
      nodal_mass found = nodal_mass_at(point_in(p, b, i, ahead, s.axis), s, 0);
      *kept(rows, KEPT_FLUX, i, ahead, 0) = found.flux;
      *kept(rows, KEPT_BEFORE, i, ahead, 0) = found.before;
      *kept(rows, KEPT_AFTER, i, ahead, 0) = found.after;
    }
    EACH_IN_ROW(i, gaps, j) {
      planar_vector flux =
          momentum_flux_at(point_in(p, b, i, j, s.axis), s, 0, *kept(rows, KEPT_FLUX, i, j, 0),
                           *kept(rows, KEPT_BEFORE, i, j, 0), *kept(rows, KEPT_BEFORE, i, j, 1), p.metrics);
      *kept(rows, KEPT_X, i, j, 0) = flux.x;
      *kept(rows, KEPT_Y, i, j, 0) = flux.y;
    }
    EACH_IN_ROW(i, cells, j) {
      planar_vector low = {*kept(rows, KEPT_X, i, j, -1), *kept(rows, KEPT_Y, i, j, -1)},
                    high = {*kept(rows, KEPT_X, i, j, 0), *kept(rows, KEPT_Y, i, j, 0)};
      remap_node(point_in(p, b, i, j, s.axis), s, low, high,
                 *kept(rows, KEPT_FLUX, i, j, -1) - *kept(rows, KEPT_FLUX, i, j, 0),
                 *kept(rows, KEPT_AFTER, i, j, 0));
    }
  }
}

#define SWEEP_KERNELS(suffix, axis, is_first)                                                                \
  static void advect_cells_##suffix##_task(const native_task *task) {                                        \
    advect_cells(task, sweep_of(axis, is_first));                                                            \
  }                                                                                                          \
  static void advect_nodes_##suffix##_task(const native_task *task) {                                        \
    advect_nodes(task, sweep_of(axis, is_first));                                                            \
  }

SWEEP_KERNELS(x_first, 0, 1)
SWEEP_KERNELS(y_first, 1, 1)
SWEEP_KERNELS(x_second, 0, 0)
SWEEP_KERNELS(y_second, 1, 0)

#define NATIVE_SWEEP(suffix)                                                                                 \
  NATIVE_TILE(advect_cells_##suffix, sweep_scratch), NATIVE_TILE(advect_nodes_##suffix, sweep_scratch)
