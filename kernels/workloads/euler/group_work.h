/* What the fused GPU kernels share: the work on one cell or face, and the way to local memory. */
#pragma once

#include "kernels/workloads/euler/bounded_physics.h"
#include "kernels/workloads/euler/step_kernels.h"

#define MARCH_AXIS (DIM - 1) /* in 1D there is one layer, and no march */

/* A group's view of its tile. Offsets count from the tile's lowest cell. */
typedef struct {
  GLOBAL const real *input, *start;
  GLOBAL real *output, *mass_flows;
  index64 spacing;
  index64 row_step, layer_step;
  int width, height, depth;
  scheme method;
  real dt_over_dx, weight;
  int halted, blends, last;
  int bounded; /* use bounded_physics.h, and stop at a cell that it does not hold for */
} tile_view;

INLINE tile_view view_of(box tile, stage_parameters p, stage_buffers b, int blends, int last, int bounded) {
  index64 corner = layout_index(p.array, tile.lower[0], tile.lower[1], tile.lower[2]);
  tile_view view = {b.input + corner,
                    b.start + corner,
                    b.output + corner,
                    SCALAR ? b.fluxes + corner : b.fluxes,
                    p.array.size,
                    p.array.stride[1],
                    DIM > 1 ? p.array.stride[MARCH_AXIS] : 0,
                    (int)box_extent(tile, 0),
                    DIM == 3 ? (int)box_extent(tile, 1) : 1,
                    (int)box_extent(tile, DIM == 3 ? 2 : 1),
                    p.method,
                    b.clock->now.dt_over_dx,
                    p.weight,
                    b.clock->halted,
                    blends,
                    last,
                    bounded};
  return view;
}

INLINE state get(LOCAL_POINTER const real *slots, int count, int slot) {
  state s;
  EACH (n, VARIABLES) s.v[n] = slots[n * count + slot];
  return s;
}

INLINE void put(LOCAL_POINTER real *slots, int count, int slot, state s) {
  EACH (n, VARIABLES) slots[n * count + slot] = s.v[n];
}

INLINE state state_at(tile_view t, GLOBAL const real *array, index64 cell) {
  return load_state(array, t.spacing, cell);
}
INLINE void prefetch_state(tile_view t, GLOBAL const real *array, index64 cell) {
  EACH (n, VARIABLES) PREFETCH(array + n * t.spacing + cell);
}
INLINE state input_at(tile_view t, index64 cell) { return state_at(t, t.input, cell); }

INLINE real volume_of(tile_view t, state s) {
  return t.bounded ? bounded_volume(s, SOLIDS) : DIVIDE((real)1, nonzero_density(s, SOLIDS));
}

INLINE int is_in_reach(tile_view t, state w) { return !t.bounded || is_bounded(w, t.method.gas, SOLIDS); }

INLINE state checked_primitive(tile_view t, state u, LOCAL_POINTER int *out_of_bounds) {
  state w = primitive_with_volume(u, volume_of(t, u), t.method.gas);
  if (!is_in_reach(t, w)) *out_of_bounds = 1;
  return w;
}

/* Few cells touch an obstacle, so a branch around their selections is cheaper than making them all. */
INLINE state slope_of(tile_view t, state below, state centre, state above, int axis) {
  if (is_solid(below, SOLIDS) | is_solid(above, SOLIDS)) {
    KEEP_BRANCH();
    below = face_side(below, centre, axis, 1);
    above = face_side(above, centre, axis, 1);
  }
  return t.bounded ? bounded_slope(below, centre, above, LIMITER)
                   : limited_slope(below, centre, above, axis, LIMITER, 0);
}

INLINE state flux_of(tile_view t, state left, state right, int axis) {
  if (is_solid(left, SOLIDS) | is_solid(right, SOLIDS)) {
    KEEP_BRANCH();
    if (is_solid(left, 1) & is_solid(right, 1)) return left; /* unused, and 0 / 0 is slow */
    state mirrored = face_side(left, right, axis, 1);
    right = face_side(right, left, axis, 1);
    left = mirrored;
  }
  return t.bounded ? bounded_flux(left, right, axis, t.method.gas)
                   : hllc_flux(left, right, axis, t.method.gas, 0);
}

/* A cell leaves its high face state in its slot; the next cell reads it and leaves the flux there. */
INLINE state trade_face_for_flux(tile_view t, LOCAL_POINTER real *slots, int count, int slot_below, state low,
                                 int axis) {
  state flux = flux_of(t, get(slots, count, slot_below), low, axis);
  put(slots, count, slot_below, flux);
  return flux;
}

/* The flux difference along an axis. A passive scalar rides on the mass that crosses the two faces. */
INLINE state net_flux(tile_view t, index64 cell, int wanted, int axis, state low, state high) {
  if (SCALAR && wanted) {
    t.mass_flows[2 * axis * t.spacing + cell] = low.v[DENSITY];
    t.mass_flows[(2 * axis + 1) * t.spacing + cell] = high.v[DENSITY];
  }
  return difference(high, low);
}

/* Returns the cell's signal speed if this is the last stage. Doing the work even for a result that is not
 * `wanted` is cheaper than a branch. */
INLINE real finish_cell(tile_view t, index64 cell, int wanted, state u, state start, state outflow) {
  u = euler_step(u, outflow, t.dt_over_dx, SOLIDS);
  if (t.blends) u = blend(start, u, t.weight);
  if (wanted) store_state(t.output, t.spacing, cell, u);
  return t.last && wanted ? signal_speed(u, start, t.method, SOLIDS) : 0;
}
