/* The march of a Runge-Kutta stage in 3D on NVIDIA's cards. A rim of items would be a third of a group.
 *
 * A group has an item for each cell of a layer of its tile, and one more for each row and column, which tends
 * the two cells beyond either end and solves the last face. The two kinds run different loops that meet at
 * the same barriers, which those cards allow if each kind fills whole warps. */
#pragma once

#include "kernels/workloads/euler/group_work.h"

#define WIDTH (GROUP_WIDTH - 2 * GHOST_DEPTH)
#define HEIGHT (GROUP_HEIGHT - 2 * GHOST_DEPTH)
#define CELLS (WIDTH * HEIGHT)
#define ITEMS (CELLS + WIDTH + HEIGHT)

/* All three arrays are laid out alike, with one cell around the tile. */
#define PITCH (WIDTH + 2)
#define SLOTS (PITCH * (HEIGHT + 2))
#define SLOT_OF(column, row) ((column) + 1 + ((row) + 1) * PITCH)
#define SLOT_STEP(axis) ((axis) ? PITCH : 1)

typedef struct {
  real layer[VARIABLES * SLOTS + PITCH], faces[2][VARIABLES * SLOTS];
  int out_of_bounds;
  unsigned group;
} group_memory;

/* The arithmetic is symmetric in x and y, so rows and columns can run the same instructions. */
INLINE state turned(state s, int axis) {
  real x = s.v[VELOCITY(0)], y = s.v[VELOCITY(1)];
  s.v[VELOCITY(0)] = axis ? y : x;
  s.v[VELOCITY(1)] = axis ? x : y;
  return s;
}

INLINE int march_edge(tile_view t, LOCAL_POINTER group_memory *shared, int line) {
  const int axis = line >= HEIGHT, column = axis ? line - HEIGHT : 0, row = axis ? 0 : line;
  const int in_tile = column < t.width && row < t.height, length = axis ? t.height : t.width;
  const index64 step = axis ? t.row_step : 1;
  const int first = SLOT_OF(column, row), last = first + (length - 1) * SLOT_STEP(axis);
  LOCAL_POINTER real *faces = shared->faces[axis];
  state low = {{0}};
  for (int k = -1;; k++) {
    state w[4]; /* of the next layer: two cells before the line, and two after */
    EACH (n, 4)
      w[n] = input_at(t, in_tile ? column + row * t.row_step + (k + 1 < t.depth ? k + 1 : k) * t.layer_step +
                                       (n < 2 ? n - 2 : length + n - 2) * step
                                 : 0);
    if (k >= 0) BARRIER();
    if (in_tile && k >= 0)
      put(faces, SLOTS, last,
          turned(flux_of(t, turned(get(faces, SLOTS, last), axis), turned(low, axis), 0), axis));
    EACH (n, 4) w[n] = checked_primitive(t, w[n], &shared->out_of_bounds);
    if (in_tile) {
      put(shared->layer, SLOTS, first - SLOT_STEP(axis), w[1]);
      put(shared->layer, SLOTS, last + SLOT_STEP(axis), w[2]);
    }
    BARRIER();

    if (k >= 0 && t.bounded && shared->out_of_bounds) return k;
    if (k + 1 == t.depth || t.halted) return t.depth;
    if (!in_tile) continue;
    put(faces, SLOTS, first - SLOT_STEP(axis),
        high_face(w[1], slope_of(t, w[0], w[1], get(shared->layer, SLOTS, first), axis)));
    low = low_face(w[2], slope_of(t, get(shared->layer, SLOTS, last), w[2], w[3], axis));
  }
}

/* Leaves the cell's high faces in its slots. */
INLINE void reconstruct_across(tile_view t, LOCAL_POINTER group_memory *shared, int slot, state centre,
                               state low[2]) {
  EACH (axis, 2) {
    state slope = slope_of(t, get(shared->layer, SLOTS, slot - SLOT_STEP(axis)), centre,
                           get(shared->layer, SLOTS, slot + SLOT_STEP(axis)), axis);
    put(shared->faces[axis], SLOTS, slot, high_face(centre, slope));
    low[axis] = low_face(centre, slope);
  }
}

INLINE int march_cell(tile_view t, LOCAL_POINTER group_memory *shared, real *fastest) {
  /* Items beyond a narrow tile work in a corner that no other reads, and store nothing. */
  const int column = ITEM % WIDTH, row = ITEM / WIDTH, in_tile = column < t.width && row < t.height;
  const int slot = in_tile ? SLOT_OF(column, row) : SLOTS - 1;
  index64 cell = in_tile ? column + row * t.row_step : 0;
  state w[4];
  EACH (k, 4) w[k] = checked_primitive(t, input_at(t, cell + (k - 2) * t.layer_step), &shared->out_of_bounds);
  put(shared->layer, SLOTS, slot, w[2]);
  /* Along z: the layer's low flux, and its high face. */
  state slope = slope_of(t, w[1], w[2], w[3], 2), above = w[3];
  state flux = flux_of(t, high_face(w[1], slope_of(t, w[0], w[1], w[2], 2)), low_face(w[2], slope), 2);
  state face = high_face(w[2], slope);
  state low[2]; /* along x and y: first the state at the low face, then the flux through it */
  BARRIER();
  reconstruct_across(t, shared, slot, w[2], low);

  for (int k = 0; k < t.depth && !t.halted; k++, cell += t.layer_step) {
    state ahead = input_at(t, cell + 2 * t.layer_step);
    if (t.blends) prefetch_state(t, t.start, cell);
    BARRIER();

    EACH (d, 2) low[d] = trade_face_for_flux(t, shared->faces[d], SLOTS, slot - SLOT_STEP(d), low[d], d);
    state below = get(shared->layer, SLOTS, slot), centre = above;
    put(shared->layer, SLOTS, slot, centre);
    above = checked_primitive(t, ahead, &shared->out_of_bounds);
    BARRIER();

    if (t.bounded && shared->out_of_bounds) return k;
    state outflow =
        add_outflow(net_flux(t, cell, in_tile, 0, low[0], get(shared->faces[0], SLOTS, slot)),
                    net_flux(t, cell, in_tile, 1, low[1], get(shared->faces[1], SLOTS, slot)), 1, t.method);
    slope = slope_of(t, below, centre, above, 2);
    state high = flux_of(t, face, low_face(centre, slope), 2);
    outflow = add_outflow(outflow, net_flux(t, cell, in_tile, 2, flux, high), 2, t.method);
    flux = high;
    face = high_face(centre, slope);
    state u = input_at(t, cell), start = t.blends ? state_at(t, t.start, cell) : u;
    *fastest = greater(*fastest, finish_cell(t, cell, in_tile, u, start, outflow));
    reconstruct_across(t, shared, slot, centre, low);
  }
  return t.depth;
}

/* Returns the first layer that is not done. */
INLINE int march(tile_view t, LOCAL_POINTER group_memory *shared, real *fastest) {
  return ITEM < CELLS ? march_cell(t, shared, fastest) : march_edge(t, shared, ITEM - CELLS);
}
