/* Boundary conditions, as the conserved states of ghost cells. */
#pragma once

#include "reference/physics/muscl.h"

typedef struct {
  state outside, patch_state;
  real patch_lower[3], patch_upper[3], patch_velocity[3];
  int kind, has_patch;
} boundary;

/* The cell that a ghost is made from. Cells count inward from the side and ghosts outward, both from 0.
 * In a line of one cell the second ghost comes from a first ghost, which is filled by then. */
INLINE index64 ghost_source(int kind, int ghost, index64 cells) {
  if (kind == EULERMARK_PERIODIC) return cells - 1 - ghost;
  return kind == EULERMARK_WALL ? ghost : 0;
}

/* Whether the side's patch covers the face beside cell (i, j, k) of the whole grid. */
INLINE int in_patch(GLOBAL const boundary *side, int axis, index64 i, index64 j, index64 k, real time) {
  int inside = side->has_patch;
  EACH (d, DIM) {
    real position = FMA(-side->patch_velocity[d], time, (real)(d == 0 ? i : d == 1 ? j : k) + HALF);
    if (d != axis) inside &= position >= side->patch_lower[d] && position < side->patch_upper[d];
  }
  return inside;
}

INLINE int leaves_faster_than_sound(state u, int axis, int high, ideal_gas gas) {
  state w = primitive(u, gas, 1);
  real outward = 0;
  EACH (d, DIM)
    if (d == axis) outward = high ? w.v[VELOCITY(d)] : -w.v[VELOCITY(d)];
  return outward > sound_speed(w, gas);
}

/* A far field shows its state to the Riemann solver, which admits only the incoming waves; where
 * there are none it is an outflow. */
INLINE state ghost_state(GLOBAL const boundary *side, int patched, state source, int axis, int high,
                         ideal_gas gas) {
  if (patched) return side->patch_state;
  if (side->kind == EULERMARK_WALL) return mirror(source, axis);
  if (side->kind == EULERMARK_INFLOW) return side->outside;
  if (side->kind == EULERMARK_FAR_FIELD && !leaves_faster_than_sound(source, axis, high, gas))
    return side->outside;
  return source;
}

enum { LINE_GHOSTS = 2 * GHOST_DEPTH };

/* From a line's first cell. */
typedef struct {
  index64 ghost, source;
} ghost_place;

/* A line's ghosts are numbered with both first ones, low and high, and then both second ones. */
INLINE ghost_place place_of_ghost(int kind, int number, index64 stride, index64 cells) {
  const int ghost = number / 2, high = number % 2;
  const index64 edge = high ? (cells - 1) * stride : 0, inward = high ? -stride : stride;
  ghost_place place = {edge - (ghost + 1) * inward, edge + ghost_source(kind, ghost, cells) * inward};
  return place;
}

/* Fills ghosts `from` up to `to` of one line of cells. The line starts at (i, j, k) of the whole grid, and at
 * `line` in an array whose variables are `spacing` apart. */
INLINE void fill_some_ghosts(GLOBAL real *line, index64 spacing, index64 stride, index64 cells,
                             GLOBAL const boundary *sides, int axis, index64 i, index64 j, index64 k,
                             real time, ideal_gas gas, int from, int to) {
  for (int number = from; number < to; number++) {
    int high = number % 2;
    GLOBAL const boundary *side = &sides[2 * axis + high];
    if (side->kind == EULERMARK_EXCHANGE) continue;
    ghost_place place = place_of_ghost(side->kind, number, stride, cells);
    state source = load_state(line, spacing, place.source);
    int patched = side->has_patch && in_patch(side, axis, i, j, k, time);
    store_state(line, spacing, place.ghost, ghost_state(side, patched, source, axis, high, gas));
  }
}

/* Walls come first, so that the ghosts along one stay mirror images to its very end. Periodic sides come
 * after all true boundaries, so that a corner is the same whether or not that axis is cut into parts. */
INLINE int corner_precedence(int kind) {
  return kind == EULERMARK_WALL ? 3 : kind == EULERMARK_PERIODIC ? 1 : kind == EULERMARK_EXCHANGE ? 0 : 2;
}

/* MUSCL-Hancock also reads the ghosts that lie one cell outside along two axes. This fills the four in the
 * plane of axes `first` and `second` whose lowest cell is at `plane`, and at (i, j, k) of the whole grid.
 * Each is made from a ghost of one of its sides, by the condition of the other. */
INLINE void fill_corner_ghosts(GLOBAL real *plane, index64 spacing, const index64 stride[3],
                               const index64 cells[3], GLOBAL const boundary *sides, int first, int second,
                               index64 i, index64 j, index64 k, real time, ideal_gas gas) {
  for (int corner = 0; corner < 4; corner++)
    EACH (turn, 2) {
      int axis = turn ? second : first, other = turn ? first : second;
      int high = corner >> turn & 1, other_high = corner >> !turn & 1;
      GLOBAL const boundary *side = &sides[2 * axis + high];
      if (side->kind == EULERMARK_EXCHANGE ||
          corner_precedence(side->kind) + turn <= corner_precedence(sides[2 * other + other_high].kind))
        continue;
      index64 aside = other_high ? cells[other] : -1, inward = high ? -stride[axis] : stride[axis];
      index64 edge = aside * stride[other] + (high ? (cells[axis] - 1) * stride[axis] : 0);
      state source = load_state(plane, spacing, edge + ghost_source(side->kind, 0, cells[axis]) * inward);
      int patched = side->has_patch && in_patch(side, axis, i + aside * (other == 0),
                                                j + aside * (other == 1), k + aside * (other == 2), time);
      store_state(plane, spacing, edge - inward, ghost_state(side, patched, source, axis, high, gas));
    }
}
