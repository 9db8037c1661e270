/* The `fused` variant on a GPU, as map kernels: an item finds again what its neighbours find, which costs
 * less than storing it. */
#pragma once

#include "kernels/workloads/cloverleaf/map_kernels.h"

INLINE point beside(point at, int i, int j) {
  at.here += i * at.along + j * at.across;
  return at;
}

/* Gives the cells beyond a wall, among three in a line, the stress of the cell within. `middle` counts in the
 * whole grid. */
INLINE void mirror_at_walls(real *low, real *own, real *high, index64 middle, index64 cells) {
  *low = middle == 0 ? *own : *low;
  *own = middle == cells ? *low : *own;
  *high = middle == cells - 1 ? *own : *high;
}

/* From the stress in nine cells to the velocity at four nodes, and so to one cell. */
INLINE void lagrange_at(index64 i, index64 j, index64 k, step_parameters p, step_buffers b) {
  if (IS_IDLE(b)) return;
  const point cell = point_in(p, b, i, j, 0);
  const real dt = b.clock->now.dt;
  real stress[3][3];
  planar_vector moved[2][2];
  EACH (y, 3) {
    EACH (x, 3) stress[y][x] = half_step_stress(beside(cell, x - 1, y - 1), p.metrics, dt);
    mirror_at_walls(&stress[y][0], &stress[y][1], &stress[y][2], p.place.first[0] + i, p.place.cells[0]);
  }
  EACH (x, 3)
    mirror_at_walls(&stress[0][x], &stress[1][x], &stress[2][x], p.place.first[1] + j, p.place.cells[1]);
  EACH (y, 2)
    EACH (x, 2) {
      corners around = {stress[y][x], stress[y][x + 1], stress[y + 1][x], stress[y + 1][x + 1]};
      moved[y][x] = accelerated(beside(cell, x, y), around, p.metrics, dt);
    }
  corners u = {moved[0][0].x, moved[0][1].x, moved[1][0].x, moved[1][1].x},
          v = {moved[0][0].y, moved[0][1].y, moved[1][0].y, moved[1][1].y};
  move_cell(cell, stress[1][1], u, v, p.metrics, dt);
  put_vector(cell, MOVED_X, moved[0][0]);
}

INLINE void advect_cell(point cell, sweep s, cell_metrics m) {
  cell_flux low = cell_flux_at(cell, s, 0, m);
  remap_cell(cell, s, low, cell_flux_at(cell, s, 1, m));
  put(cell, s.mass_flux, low.mass);
}

INLINE void advect_node(point node, sweep s, cell_metrics m) {
  nodal_mass low = nodal_mass_at(node, s, -1), own = nodal_mass_at(node, s, 0),
             high = nodal_mass_at(node, s, 1);
  remap_node(node, s, momentum_flux_at(node, s, -1, low.flux, low.before, own.before, m),
             momentum_flux_at(node, s, 0, own.flux, own.before, high.before, m), low.flux - own.flux,
             own.after);
}

#define SWEEP_KERNELS(suffix, axis, is_first)                                                                \
  STAGE_KERNEL(advect_cells_##suffix, axis, advect_cell, sweep_of(axis, is_first), p.metrics)                \
  STAGE_KERNEL(advect_nodes_##suffix, axis, advect_node, sweep_of(axis, is_first), p.metrics)

#if !STAGED
MAP_KERNEL(lagrange, step_parameters, step_buffers)
SWEEP_KERNELS(x_first, 0, 1)
SWEEP_KERNELS(y_first, 1, 1)
SWEEP_KERNELS(x_second, 0, 0)
SWEEP_KERNELS(y_second, 1, 0)
#endif
