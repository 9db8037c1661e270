/* The `fused` variant on a GPU: one Runge-Kutta stage in one pass over memory.
 *
 * A group is GROUP_WIDTH by GROUP_HEIGHT items, one for each cell of a layer of its tile and of a rim two
 * cells wide. It marches along the last axis, which stays in registers; the other axes go through local
 * memory, with two barriers a layer. No slope, face state or flux reaches global memory. */
#pragma once

#include "kernels/workloads/euler/step_kernels.h"
#include "reference/physics/hllc.h"

#define ITEMS (GROUP_WIDTH * GROUP_HEIGHT)
#define ROW_RIM (DIM == 3 ? GHOST_DEPTH : 0)
#define MARCH_AXIS (DIM - 1) /* in 1D there is one layer, and no march */

/* An item leaves its high face state in its slot; the next item reads it and leaves the flux there. Only the
 * rows that need slots have them, which lets a taller group fit in 48 KiB. */
#define X_SLOTS (ITEMS - 2 * ROW_RIM * GROUP_WIDTH)
#define Y_SLOTS (DIM == 3 ? X_SLOTS + GROUP_WIDTH : 1)

typedef struct {
  real layer[VARIABLES * ITEMS], x_faces[VARIABLES * X_SLOTS], y_faces[VARIABLES * Y_SLOTS];
} group_memory;

INLINE state get(LOCAL_POINTER const real *slots, int count, int slot) {
  state s;
  EACH (n, VARIABLES) s.v[n] = slots[n * count + slot];
  return s;
}

INLINE void put(LOCAL_POINTER real *slots, int count, int slot, state s) {
  EACH (n, VARIABLES) slots[n * count + slot] = s.v[n];
}

/* Few cells touch an obstacle, so a branch around their selections is cheaper than making them all. */
INLINE state branching_slope(state below, state centre, state above, int axis) {
  if (is_solid(below, SOLIDS) | is_solid(above, SOLIDS)) {
    KEEP_BRANCH();
    below = face_side(below, centre, axis, 1);
    above = face_side(above, centre, axis, 1);
  }
  return limited_slope(below, centre, above, axis, LIMITER, 0);
}

INLINE state branching_flux(state left, state right, int axis, ideal_gas gas) {
  if (is_solid(left, SOLIDS) | is_solid(right, SOLIDS)) {
    KEEP_BRANCH();
    if (is_solid(left, 1) & is_solid(right, 1)) return left; /* unused, and 0 / 0 is slow */
    state mirrored = face_side(left, right, axis, 1);
    right = face_side(right, left, axis, 1);
    left = mirrored;
  }
  return hllc_flux(left, right, axis, gas, 0);
}

INLINE state load_primitive(stage_parameters p, stage_buffers b, index64 cell) {
  return primitive(load_state(b.input, p.array.size, cell), p.method.gas, SOLIDS);
}

INLINE state slope_in_layer(LOCAL_POINTER const real *layer, int item, state centre, int axis) {
  int step = axis == 0 ? 1 : GROUP_WIDTH;
  return branching_slope(get(layer, ITEMS, item - step), centre, get(layer, ITEMS, item + step), axis);
}

INLINE state trade_face_for_flux(LOCAL_POINTER real *slots, int count, int slot_below, state low, int axis,
                                 ideal_gas gas) {
  state flux = branching_flux(get(slots, count, slot_below), low, axis, gas);
  put(slots, count, slot_below, flux);
  return flux;
}

/* Returns the fastest signal in this item's cells, if this is the `last` stage. */
INLINE real march(box tile, stage_parameters p, stage_buffers b, LOCAL_POINTER group_memory *shared,
                  int blends, int last) {
#ifdef FIXED_SIZE
  /* As constants the strides fold into the instructions, which frees registers. */
  p.array.size = FIXED_SIZE;
  p.array.stride[1] = FIXED_ROW;
  p.array.stride[2] = FIXED_PLANE;
#endif
  const int item = ITEM, column = item % GROUP_WIDTH - GHOST_DEPTH,
            row = DIM == 3 ? item / GROUP_WIDTH - ROW_RIM : 0;
  const int width = (int)box_extent(tile, 0), height = DIM == 3 ? (int)box_extent(tile, 1) : 1;
  const int x_slot = item - ROW_RIM * GROUP_WIDTH, y_slot = item - GROUP_WIDTH;
  const int own_row = row >= 0 && row < height, own_column = column >= 0 && column < width,
            own = own_row && own_column;
  const index64 spacing = p.array.size, step = p.array.stride[DIM == 3 ? 2 : 1];

  /* Items past the rim of a narrow tile repeat its last cell. */
  index64 cell = layout_index(p.array, tile.lower[0] + least_index(column, width + 1),
                              tile.lower[1] + least_index(row, height + 1), tile.lower[2]);
  state centre = load_primitive(p, b, cell), next = DIM > 1 ? load_primitive(p, b, cell + step) : centre;
  state face = centre, flux = centre; /* along the march: the high face of `centre`, and its low flux */
  put(shared->layer, ITEMS, item, centre);
  if (DIM > 1 && own) {
    state below = load_primitive(p, b, cell - step), slope = branching_slope(below, centre, next, MARCH_AXIS);
    state left =
        high_face(below, branching_slope(load_primitive(p, b, cell - 2 * step), below, centre, MARCH_AXIS));
    flux = branching_flux(left, low_face(centre, slope), MARCH_AXIS, p.method.gas);
    face = high_face(centre, slope);
  }
  real fastest = 0;
  BARRIER();

  for (int layers = HALTED(b.clock) ? 0 : (int)box_extent(tile, DIM == 3 ? 2 : 1); layers > 0;
       layers--, cell += step) {
    state ahead = DIM > 1 ? load_state(b.input, spacing, cell + 2 * step) : centre;
    if (blends && own)
      EACH (n, VARIABLES) PREFETCH(b.start + n * spacing + cell);

    state low_x = centre, low_y = centre; /* first the state at the low face, then the flux through it */
    if (own_row && column >= -1 && column <= width) {
      state slope = slope_in_layer(shared->layer, item, centre, 0);
      put(shared->x_faces, X_SLOTS, x_slot, high_face(centre, slope));
      low_x = low_face(centre, slope);
    }
    if (DIM == 3 && own_column && row >= -1 && row <= height) {
      state slope = slope_in_layer(shared->layer, item, centre, 1);
      if (row < height) put(shared->y_faces, Y_SLOTS, y_slot, high_face(centre, slope));
      low_y = low_face(centre, slope);
    }
    BARRIER();

    put(shared->layer, ITEMS, item, next);
    if (own_row && column >= 0 && column <= width)
      low_x = trade_face_for_flux(shared->x_faces, X_SLOTS, x_slot - 1, low_x, 0, p.method.gas);
    if (DIM == 3 && own_column && row >= 0 && row <= height)
      low_y =
          trade_face_for_flux(shared->y_faces, Y_SLOTS, y_slot - GROUP_WIDTH, low_y, 1 % DIM, p.method.gas);
    BARRIER();

    state below = centre;
    centre = get(shared->layer, ITEMS, item);
    next = primitive(ahead, p.method.gas, SOLIDS);
    if (own) {
      state outflow = difference(get(shared->x_faces, X_SLOTS, x_slot), low_x);
      if (DIM == 3)
        outflow = add_outflow(outflow, difference(get(shared->y_faces, Y_SLOTS, y_slot), low_y), 1, p.method);
      /* 2D has the registers to start this load before the flux. */
      state u = DIM < 3 ? load_state(b.input, spacing, cell) : below;
      if (DIM > 1) {
        state slope = branching_slope(below, centre, next, MARCH_AXIS);
        state high = branching_flux(face, low_face(centre, slope), MARCH_AXIS, p.method.gas);
        outflow = add_outflow(outflow, difference(high, flux), MARCH_AXIS, p.method);
        face = high_face(centre, slope);
        flux = high;
      }
      if (DIM == 3) u = load_state(b.input, spacing, cell);
      state start = blends ? load_state(b.start, spacing, cell) : u;
      u = euler_step(u, outflow, b.clock->now.dt_over_dx, SOLIDS);
      if (blends) u = blend(start, u, p.weight);
      store_state(b.output, spacing, cell, u);
      if (last) fastest = greater(fastest, signal_speed(u, start, p.method, SOLIDS));
    }
  }
  return fastest;
}

#define FUSED_KERNEL(name, blends, last)                                                                     \
  KERNEL(name, ITEMS, GROUPS_ON_A_UNIT, stage_parameters, stage_buffers) {                                   \
    LOCAL group_memory shared;                                                                               \
    TAKE_BUFFERS(stage_buffers);                                                                             \
    real fastest = march(tile_at(launch, GROUP), p, b, &shared, blends, last);                               \
    if (last) raise_to_group_maximum(b.maximum, fastest, shared.layer, ITEMS);                               \
  }

#if STAGES == 1
FUSED_KERNEL(stage_only, 0, 1)
#elif STAGES > 1
FUSED_KERNEL(stage_first, 0, 0)
FUSED_KERNEL(stage_last, 1, 1)
#endif
#if STAGES == 3
FUSED_KERNEL(stage_middle, 1, 0)
#endif
