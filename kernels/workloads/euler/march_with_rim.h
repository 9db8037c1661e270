/* A march in which a group has an item for each cell of a layer of its tile, and of a rim two cells wide.
 * That wastes few items on a row, and MUSCL-Hancock needs the rim's slopes along every axis. */
#pragma once

#include "kernels/workloads/euler/group_work.h"
#include "reference/physics/hancock.h"

#define ITEMS (GROUP_WIDTH * GROUP_HEIGHT)
#define ROW_RIM (DIM == 3 ? GHOST_DEPTH : 0)

/* Only the rows that need slots have them, which lets a taller group fit in 48 KiB. */
#define X_SLOTS (ITEMS - 2 * ROW_RIM * GROUP_WIDTH)
#define Y_SLOTS (DIM == 3 ? X_SLOTS + GROUP_WIDTH : 1)

typedef struct {
  real layer[VARIABLES * ITEMS], x_faces[VARIABLES * X_SLOTS], y_faces[VARIABLES * Y_SLOTS];
  int out_of_bounds;
  unsigned group;
} group_memory;

INLINE int distance_outside(int position, int extent) {
  return position < 0 ? -position : position < extent ? 0 : position - extent + 1;
}

INLINE int clamped(int position, int extent, int reach) {
  return position < -reach ? -reach : position < extent + reach ? position : extent + reach - 1;
}

/* Where an item sits in its group. */
typedef struct {
  int column, row;
  int x_out, y_out; /* cells outside the tile */
  int x_slot, y_slot;
} rim_place;

INLINE void find_slopes_across(tile_view t, LOCAL_POINTER const real *layer, cell_profile *cell) {
  EACH (axis, DIM > 1 ? DIM - 1 : 1) {
    int step = axis == 0 ? 1 : GROUP_WIDTH;
    cell->slope[axis] =
        slope_of(t, get(layer, ITEMS, ITEM - step), cell->centre, get(layer, ITEMS, ITEM + step), axis);
  }
}

/* Leaves the cell's high faces in its slots. */
INLINE void find_faces_across(tile_view t, rim_place at, LOCAL_POINTER group_memory *shared,
                              cell_profile cell, state low[2]) {
  if (at.y_out == 0) put(shared->x_faces, X_SLOTS, at.x_slot, high_face(cell.centre, cell.slope[0]));
  low[0] = low_face(cell.centre, cell.slope[0]);
  if (DIM < 3) return;
  if (at.row < t.height)
    put(shared->y_faces, Y_SLOTS, at.y_slot, high_face(cell.centre, cell.slope[1 % DIM]));
  low[1] = low_face(cell.centre, cell.slope[1 % DIM]);
}

INLINE void solve_across(tile_view t, rim_place at, LOCAL_POINTER group_memory *shared, state low[2]) {
  if (at.y_out == 0 && at.column >= 0 && at.column <= t.width)
    low[0] = trade_face_for_flux(t, shared->x_faces, X_SLOTS, at.x_slot - 1, low[0], 0);
  if (DIM == 3 && at.x_out == 0 && at.row >= 0 && at.row <= t.height)
    low[1] = trade_face_for_flux(t, shared->y_faces, Y_SLOTS, at.y_slot - GROUP_WIDTH, low[1], 1 % DIM);
}

INLINE state outflow_across(tile_view t, rim_place at, LOCAL_POINTER group_memory *shared, const state low[2],
                            index64 cell, int wanted) {
  state outflow = net_flux(t, cell, wanted, 0, low[0], get(shared->x_faces, X_SLOTS, at.x_slot));
  return DIM < 3 ? outflow
                 : add_outflow(outflow,
                               net_flux(t, cell, wanted, 1, low[1], get(shared->y_faces, Y_SLOTS, at.y_slot)),
                               1, t.method);
}

INLINE cell_profile predict_with_branch(tile_view t, cell_profile cell) {
  state predicted = half_step(cell, volume_of(t, cell.centre), t.dt_over_dx, t.method);
  if (faces_stay_positive(cell, predicted)) return with_prediction(cell, predicted, 1);
  KEEP_BRANCH();
  return with_prediction(cell, predicted, 0);
}

/* Turn k reconstructs layer k, which gives the flux into it from below and so finishes layer k - 1. Returns
 * the first layer that is not done. */
INLINE int march(tile_view t, LOCAL_POINTER group_memory *shared, real *fastest) {
  const int column = ITEM % GROUP_WIDTH - GHOST_DEPTH, row = DIM == 3 ? ITEM / GROUP_WIDTH - ROW_RIM : 0;
  const rim_place at = {column,
                        row,
                        distance_outside(column, t.width),
                        distance_outside(row, t.height),
                        ITEM - ROW_RIM * GROUP_WIDTH,
                        ITEM - GROUP_WIDTH};
  const int outside = at.x_out + at.y_out;
  /* Loads start as soon as there are registers for them. */
  const int is_fallback = HAS_BOUNDED_MATH && !t.bounded, loads_early = DIM < 3 && !is_fallback;

  /* Ghosts that no stencil reads may hold anything, so their items repeat a cell that one does. */
  const int is_read = outside <= GHOST_DEPTH && (HANCOCK || at.x_out * at.y_out == 0);
  const index64 line = is_read ? column + row * t.row_step : 0;
  const int reach = DIM == 1 || outside > (HANCOCK ? GHOST_DEPTH : 0) ? 0 : GHOST_DEPTH - outside;
#define INPUT_OF_LAYER(k) input_at(t, line + clamped(k, t.depth, reach) * t.layer_step)
  LOCAL_POINTER int *flag = &shared->out_of_bounds;
  state below = checked_primitive(t, INPUT_OF_LAYER(-2), flag),
        centre = checked_primitive(t, INPUT_OF_LAYER(-1), flag),
        above = checked_primitive(t, INPUT_OF_LAYER(0), flag);
  state face = centre, flux = centre; /* along the march: the high face of layer k - 1, and its low flux */
  state low[2] = {centre, centre};    /* across it: first the state at the low face, then the flux there */
  state u = centre, start = centre;
  put(shared->layer, ITEMS, ITEM, centre);
  BARRIER();

  for (int k = -1;; k++) {
    /* A prediction is used before it is checked, but that step leaves its input alone and can start again. */
    if (t.bounded && *flag) return HANCOCK || k < 1 ? 0 : k - 1;
    if (k > t.depth || t.halted) return t.depth;
    const int in_tile = k >= 0 && k < t.depth;
    const index64 cell = line + k * t.layer_step, finished = cell - t.layer_step;
    state ahead = is_fallback ? centre : INPUT_OF_LAYER(k + 2);
    if (DIM == 3 && t.blends && outside == 0 && in_tile) prefetch_state(t, t.start, cell);

    int in_bounds = 1;
    if (outside <= 1) {
      state outflow = outside == 0 ? outflow_across(t, at, shared, low, finished, k > 0) : centre;
      cell_profile profile = {centre};
      if (DIM > 1) profile.slope[MARCH_AXIS] = slope_of(t, below, centre, above, MARCH_AXIS);
      if (HANCOCK) {
        find_slopes_across(t, shared->layer, &profile);
        profile = predict_with_branch(t, profile);
        in_bounds = is_in_reach(t, profile.centre);
        find_faces_across(t, at, shared, profile, low);
      }
      if (outside == 0 && k >= 0) {
        if (DIM > 1) {
          state high = flux_of(t, face, low_face(profile.centre, profile.slope[MARCH_AXIS]), MARCH_AXIS);
          outflow = add_outflow(outflow, net_flux(t, finished, k > 0, MARCH_AXIS, flux, high), MARCH_AXIS,
                                t.method);
          flux = high;
        }
        if (!loads_early) {
          u = k > 0 ? input_at(t, finished) : outflow;
          start = k > 0 && t.blends ? state_at(t, t.start, finished) : u;
        }
        *fastest = greater(*fastest, finish_cell(t, finished, k > 0, u, start, outflow));
      }
      face = high_face(profile.centre, profile.slope[MARCH_AXIS]);
      if (!HANCOCK) {
        find_slopes_across(t, shared->layer, &profile);
        find_faces_across(t, at, shared, profile, low);
      }
    }
    BARRIER();

    if (loads_early && outside == 0 && in_tile) {
      u = input_at(t, cell);
      start = t.blends ? state_at(t, t.start, cell) : u;
    }
    if (is_fallback) ahead = INPUT_OF_LAYER(k + 2);
    if (!in_bounds) *flag = 1;
    put(shared->layer, ITEMS, ITEM, above);
    if (in_tile) solve_across(t, at, shared, low);
    below = centre;
    centre = above;
    above = checked_primitive(t, ahead, flag);
    BARRIER();
  }
}
