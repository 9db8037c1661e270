/* The pass for viscosity in the `fused` variant on a GPU. A group marches along the last axis with an item
 * for each cell of a layer of its tile, and of a rim one cell wide. It keeps the motions of four layers in
 * local memory, so that one barrier serves a layer. */
#pragma once

#include "kernels/workloads/euler/option_kernels.h"
#include "kernels/workloads/euler/viscous_group.h"

#if VISCOUS_MARCH
#define FIRST_KEPT (SOLIDS ? DENSITY : VELOCITY(0)) /* the density only marks solids */
#define KEPT (VARIABLES - FIRST_KEPT)

INLINE int motion_slot(int layer, int variable, int item) {
  return ((layer & 3) * KEPT + variable - FIRST_KEPT) * VISCOUS_ITEMS + item;
}

INLINE void keep_motion(LOCAL_POINTER real *motions, int layer, state u, ideal_gas gas) {
  state motion = motion_of(u, gas, SOLIDS);
  EACH (n, VARIABLES)
    if (n >= FIRST_KEPT) motions[motion_slot(layer, n, ITEM)] = motion.v[n];
}

INLINE state kept_motion(LOCAL_POINTER const real *motions, int layer, int item) {
  state motion = {{1}};
  EACH (n, VARIABLES)
    if (n >= FIRST_KEPT) motion.v[n] = motions[motion_slot(layer, n, item)];
  return motion;
}

/* In 3D the tests for obstacles need the registers of a second group. */
KERNEL(viscous_march, VISCOUS_ITEMS, DIM == 3 && SOLIDS ? 1 : 2, option_parameters, option_buffers) {
  LOCAL real motions[4 * KEPT * VISCOUS_ITEMS];
  TAKE_BUFFERS(option_buffers);
  const box tile = tile_at(launch, GROUP);
  const int column = ITEM % VISCOUS_WIDTH_IN(DIM) - 1, row = DIM == 3 ? ITEM / VISCOUS_WIDTH_IN(DIM) - 1 : 0;
  const int width = (int)box_extent(tile, 0), height = DIM == 3 ? (int)box_extent(tile, 1) : 1;
  const int in_tile = column >= 0 && column < width && row >= 0 && row < height;
  const int depth = b.clock->halted ? 0 : (int)box_extent(tile, DIM - 1);
  const index64 step = p.array.stride[DIM - 1], spacing = p.array.size;
  const real dt_over_dx = b.clock->now.dt_over_dx;
  index64 cell = layout_index(p.array, tile.lower[0] + least_index(column, width),
                              tile.lower[1] + least_index(row, height), tile.lower[2]);

  state u = load_state(b.input, spacing, cell), above = load_state(b.input, spacing, cell + step);
  keep_motion(motions, -1, load_state(b.input, spacing, cell - step), p.method.gas);
  keep_motion(motions, 0, u, p.method.gas);
  real fastest = 0;
  for (int k = 0; k < depth; k++, cell += step) {
    state ahead = load_state(b.input, spacing, cell + (k + 1 < depth ? 2 : 1) * step);
    keep_motion(motions, k + 1, above, p.method.gas);
    BARRIER();
    if (in_tile) {
      neighbourhood near;
      GATHER_NEIGHBOURS(near, kept_motion(motions, k + (DIM == 3 ? z : y),
                                          ITEM + x + (DIM == 3 ? y * VISCOUS_WIDTH_IN(DIM) : 0)))
      fastest = greater(fastest, finish_diffusion(&near, u, cell, dt_over_dx, p, b, SOLIDS));
    }
    u = above;
    above = ahead;
  }
  BARRIER();
  raise_to_group_maximum(b.maximum, fastest, motions, VISCOUS_ITEMS);
}
#endif
