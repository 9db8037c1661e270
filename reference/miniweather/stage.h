/* The three loops of a stage, each at one index of a padded array. The reference and the `staged` kernels run
 * them. */
#pragma once

#include "domain/box.h"
#include "reference/miniweather/physics.h"

typedef struct {
  layout array;
  index64 cells[2];
  index64 floor, ceiling; /* the faces that are walls; far off where another part lies */
  stage_rates rates[SWEEP_STAGES];
  stage_rates stage; /* the one of them that a loop below is to use */
  int wraps;         /* x is periodic within this part */
} sweep_parameters;

INLINE air load_air(GLOBAL const real *cell, index64 spacing) {
  air q;
  EACH (n, AIR_FIELDS) q.v[n] = cell[n * spacing];
  return q;
}

INLINE void store_air(GLOBAL real *cell, index64 spacing, air q) {
  EACH (n, AIR_FIELDS) cell[n * spacing] = q.v[n];
}

INLINE index64 wrapped(index64 i, index64 cells) { return i < 0 ? i + cells : i >= cells ? i - cells : i; }

/* The row itself, or the last one within a wall that it lies beyond. */
INLINE index64 row_within(index64 k, sweep_parameters p) {
  return least_index(most_index(k, p.floor), p.ceiling - 1);
}

INLINE int is_wall(index64 face, sweep_parameters p) { return face == p.floor || face == p.ceiling; }

/* `rows` starts SWEEP_REACH rows below the part. */
INLINE GLOBAL const row_background *background_of(GLOBAL const row_background *rows, index64 k) {
  return rows + SWEEP_REACH + k;
}

INLINE void fill_ghost(index64 i, index64 k, int axis, sweep_parameters p, GLOBAL const row_background *rows,
                       GLOBAL real *state) {
  index64 source = axis == 0 ? layout_index(p.array, wrapped(i, p.cells[0]), k, 0)
                             : layout_index(p.array, i, row_within(k, p), 0);
  air q = load_air(state + source, p.array.size);
  if (axis == 1) q = wall_ghost(q, background_of(rows, k)->ghost_ratio);
  store_air(state + layout_index(p.array, i, k, 0), p.array.size, q);
}

/* A cell holds the flux through its low face. */
INLINE void find_flux(index64 i, index64 k, int axis, sweep_parameters p, GLOBAL const row_background *rows,
                      GLOBAL const real *state, GLOBAL real *fluxes) {
  index64 cell = layout_index(p.array, i, k, 0), next = axis == 0 ? 1 : p.array.stride[1],
          size = p.array.size;
  GLOBAL const row_background *row = background_of(rows, k);
  store_air(fluxes + cell, size,
            face_flux(load_air(state + cell - 2 * next, size), load_air(state + cell - next, size),
                      load_air(state + cell, size), load_air(state + cell + next, size),
                      axis == 0 ? row->centre : row->low_face, p.stage, axis, axis == 1 && is_wall(k, p)));
}

/* `output` may be `start` or `state`. */
INLINE void update_cell(index64 i, index64 k, int axis, sweep_parameters p, GLOBAL const real *start,
                        GLOBAL const real *state, GLOBAL const real *fluxes, GLOBAL real *output) {
  index64 cell = layout_index(p.array, i, k, 0), next = axis == 0 ? 1 : p.array.stride[1],
          size = p.array.size;
  store_air(output + cell, size,
            after_stage(load_air(start + cell, size), load_air(fluxes + cell, size),
                        load_air(fluxes + cell + next, size), state[cell], p.stage, axis));
}
