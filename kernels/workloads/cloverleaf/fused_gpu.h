/* A fused sweep on a GPU, as map kernels: an item finds the fluxes on both sides of its point, which costs
 * less than storing them. */
#pragma once

#include "kernels/workloads/cloverleaf/map_kernels.h"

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
SWEEP_KERNELS(x_first, 0, 1)
SWEEP_KERNELS(y_first, 1, 1)
SWEEP_KERNELS(x_second, 0, 0)
SWEEP_KERNELS(y_second, 1, 0)
#endif
