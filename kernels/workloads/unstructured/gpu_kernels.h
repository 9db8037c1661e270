/* A Runge-Kutta stage on a mesh, on a GPU. With CACHED a group holds a block's primitives and fluxes in local
 * memory, and the stage is one pass. Else items gather from global memory. */
#pragma once

#include "kernels/workloads/unstructured/common.h"

#if CACHED
#define CELL_SPACE LOCAL_POINTER
#define PITCH (VARIABLES | 1) /* odd, so that cells fall in all the banks */
#else
#define CELL_SPACE GLOBAL
#define PITCH VARIABLES
#endif
#define SECOND_ORDER (LIMITER != EULERMARK_FIRST_ORDER)

typedef struct {
  CELL_SPACE const real *primitives;
  CELL_SPACE const block_number *neighbours;
} cell_tables;

INLINE state get(CELL_SPACE const real *states, table_index number) {
  state s;
  EACH (n, VARIABLES) s.v[n] = states[number * PITCH + n];
  return s;
}

INLINE void put(CELL_SPACE real *states, table_index number, state s) {
  EACH (n, VARIABLES) states[number * PITCH + n] = s.v[n];
}

/* With no changes yet. */
INLINE neighbourhood weights_in(face_tables faces, table_index face, int side, int slots) {
  neighbourhood around;
  EACH (slot, MOST_SLOTS) {
    around.changes[slot] = zero_state();
    around.upstream[slot] = slot < slots ? faces.weights[(2 * side * slots + slot) * faces.stride + face] : 0;
    around.downstream[slot] =
        slot < slots ? faces.weights[((2 * side + 1) * slots + slot) * faces.stride + face] : 0;
  }
  return around;
}

INLINE state side_value(cell_tables cells, face_tables faces, table_index face, int side, table_index cell,
                        table_index beyond) {
  state centre = get(cells.primitives, cell);
  if (!SECOND_ORDER) return centre;
  neighbourhood around = weights_in(faces, face, side, SLOTS);
  EACH (slot, SLOTS)
    around.changes[slot] = difference(get(cells.primitives, cells.neighbours[cell * SLOTS + slot]), centre);
  return face_value(centre, face_slopes(centre, get(cells.primitives, beyond), around, SLOTS), LIMITER);
}

INLINE state flux_at(cell_tables cells, face_tables faces, table_index face, ideal_gas gas) {
  int first = faces.sides[face], second = faces.sides[faces.stride + face];
  state one = side_value(cells, faces, face, 0, first, second >> 1),
        other = side_value(cells, faces, face, 1, second >> 1, first);
  return flux_across(one, other, second & 1, frame_in(faces, face), gas);
}

INLINE int slot_code(index64 cell, int slot, mesh_parameters p, mesh_buffers b) {
  return TABLE(block_number, cell_faces)[slot * p.at.padded_cells + cell];
}

INLINE real update_from(CELL_SPACE const real *fluxes, index64 cell, mesh_parameters p, mesh_buffers b,
                        int last) {
  state outflow = zero_state();
  EACH (slot, SLOTS) {
    int code = slot_code(cell, slot, p, b);
    outflow = add_face(outflow, code, get(fluxes, face_in_slot(code)));
  }
  return advance_cell(cell, outflow, CLOCK(b)->now.dt, p, b, p.blends, LOCAL_STEPS, last);
}

#if CACHED
typedef struct {
  real primitives[PITCH * MOST_PLACES], fluxes[PITCH * MOST_BLOCK_FACES];
  block_number neighbours[SECOND_ORDER ? SLOTS * MOST_ROWS : 1];
} group_memory;

#define ROUNDS ((MOST_PLACES + ITEMS - 1) / ITEMS)

INLINE void prefetch_span(GLOBAL const char *first, int bytes) {
  for (int offset = 128 * ITEM; offset < bytes; offset += 128 * ITEMS) PREFETCH(first + offset);
}

/* All that the block will read is asked for at once, since its phases leave few loads in flight. */
INLINE void prefetch_block(block_header block, face_tables faces, mesh_parameters p, mesh_buffers b,
                           int last) {
  prefetch_span((GLOBAL const char *)faces.sides, 2 * faces.stride * (int)sizeof(block_number));
  prefetch_span((GLOBAL const char *)faces.frames, (DIM + 1) * faces.stride * (int)sizeof(real));
  if (SECOND_ORDER)
    prefetch_span((GLOBAL const char *)faces.weights, 4 * SLOTS * faces.stride * (int)sizeof(float));
  if (ITEM >= block.cells) return;
  index64 cell = block.first_cell + ITEM;
  EACH (slot, SLOTS) PREFETCH(TABLE(block_number, cell_faces) + slot * p.at.padded_cells + cell);
  EACH (n, last || LOCAL_STEPS ? DIM + 1 : 1) PREFETCH(TABLE(real, sizes) + n * p.at.padded_cells + cell);
  if (p.blends)
    EACH (n, VARIABLES) PREFETCH(b.start + n * p.spacing + cell);
}

INLINE void load_block(block_header block, mesh_parameters p, mesh_buffers b,
                       LOCAL_POINTER group_memory *shared) {
  GLOBAL const int *ring = TABLE(int, ring_places) + block.first_ring - block.cells;
  int places[ROUNDS];
  state loaded[ROUNDS];
  EACH (round, ROUNDS) {
    int number = round * ITEMS + ITEM;
    places[round] = number < block.cells    ? block.first_cell + number
                    : number < block.places ? ring[number]
                                            : block.first_cell;
  }
  EACH (round, ROUNDS) loaded[round] = load_state(b.input, p.spacing, places[round]);
  for (int i = ITEM; SECOND_ORDER && i < block.rows * SLOTS; i += ITEMS)
    shared->neighbours[i] = TABLE(block_number, neighbours)[(index64)block.first_row * SLOTS + i];
  EACH (round, ROUNDS)
    if (round * ITEMS + ITEM < block.places)
      put(shared->primitives, round * ITEMS + ITEM, primitive(loaded[round], p.gas, 0));
}

/* Returns the fastest signal in this item's cells, if this is the `last` stage. */
INLINE real run_block(index64 number, mesh_parameters p, mesh_buffers b, LOCAL_POINTER group_memory *shared,
                      int last) {
  block_header block = TABLE(block_header, headers)[number];
  if (HALTED(CLOCK(b))) block.cells = block.rows = block.places = block.faces = 0;
  face_tables faces = faces_of(block, p, b, SLOTS);
  prefetch_block(block, faces, p, b, last);
  load_block(block, p, b, shared);
  BARRIER();
  cell_tables cells = {shared->primitives, shared->neighbours};
  for (int face = ITEM; face < block.faces; face += ITEMS)
    put(shared->fluxes, face, flux_at(cells, faces, face, p.gas));
  BARRIER();
  real fastest = 0;
  for (int cell = ITEM; cell < block.cells; cell += ITEMS)
    fastest = greater(fastest, update_from(shared->fluxes, block.first_cell + cell, p, b, last));
  return fastest;
}

#define BLOCK_KERNEL(name, last)                                                                             \
  KERNEL(name, ITEMS, GROUPS_ON_A_UNIT, mesh_parameters, mesh_buffers) {                                     \
    LOCAL group_memory shared;                                                                               \
    TAKE_BUFFERS(mesh_buffers);                                                                              \
    real fastest = run_block(launch.range.lower[0] + GROUP, p, b, &shared, last);                            \
    if (last) raise_to_group_maximum(b.maximum, fastest, shared.primitives, ITEMS);                          \
  }

BLOCK_KERNEL(stage, 0)
BLOCK_KERNEL(stage_last, 1)
#elif !BASE_SLOTS && !REFINEMENT
INLINE state flux_from_memory(index64 face, mesh_parameters p, mesh_buffers b) {
  cell_tables cells = {b.primitives, TABLE(block_number, neighbours)};
  return flux_at(cells, faces_of(TABLE(block_header, headers)[0], p, b, SLOTS), face, p.gas);
}

#if STAGED
INLINE void fluxes_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  put(b.fluxes, i, flux_from_memory(i, p, b));
}
MAP_KERNEL(fluxes, mesh_parameters, mesh_buffers)

#define UPDATE_CELL(cell, last) update_from(b.fluxes, cell, p, b, last)
#else
/* Each cell solves all its faces, and so each face is solved twice. */
INLINE real solve_and_update(index64 cell, mesh_parameters p, mesh_buffers b, int last) {
  state outflow = zero_state();
  for (int slot = 0; slot < SLOTS; slot++) {
    int code = slot_code(cell, slot, p, b);
    outflow = add_face(outflow, code, flux_from_memory(face_in_slot(code), p, b));
  }
  return advance_cell(cell, outflow, CLOCK(b)->now.dt, p, b, p.blends, LOCAL_STEPS, last);
}

#define UPDATE_CELL(cell, last) solve_and_update(cell, p, b, last)
#endif

INLINE void update_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  if (!HALTED(CLOCK(b))) UPDATE_CELL(i, 0);
}
MAP_KERNEL(update, mesh_parameters, mesh_buffers)

INLINE real update_last_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  return HALTED(CLOCK(b)) ? 0 : UPDATE_CELL(i, 1);
}
MAXIMUM_KERNEL(update_last, mesh_parameters, mesh_buffers)
#endif
