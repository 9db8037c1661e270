/* The option "+nxo" on a GPU. An item finds the values at the points of one side, and nearly all that it
 * reads is its own weights. POINTS is zero without the option. */
#pragma once

#include "kernels/workloads/unstructured/gpu_kernels.h"

#if POINTS
#include "kernels/workloads/unstructured/high_order_common.h"
#endif

#if POINTS && !BASE_SLOTS
/* The weights would push the states out of the caches. */
#ifdef HAS_PTX
#define READ_ONCE(address) __ldcs(address)
#else
#define READ_ONCE(address) (*(address))
#endif

/* `side` holds one side's columns of the tables, and `states` start at its tile. */
INLINE stencil_sums add_member(stencil_sums sums, tile_tables side, int member, GLOBAL const real *states,
                               state centre, mesh_parameters p) {
  const state change = difference(load_state(states, p.spacing, side.members[member * STENCIL_TILE]), centre);
  EACH (point, POINTS) {
    real weight = READ_ONCE(side.weights + weight_index(0, 0, point, member, SLOTS, POINTS, MEMBERS, 0));
    sums.changes.at[point] = add_scaled(sums.changes.at[point], weight, change);
  }
  float misfit = READ_ONCE(side.misfits + weight_index(0, 0, 0, member, SLOTS, 1, MEMBERS, 0));
  sums.misfit = add_scaled(sums.misfit, misfit, change);
  if (member < SLOTS) sums.variation = add_magnitudes(sums.variation, change);
  return sums;
}

INLINE state muscl_at(index64 cell, int face, mesh_parameters p, mesh_buffers b) {
  cell_tables cells = {b.primitives, TABLE(block_number, neighbours)};
  return side_value(cells, slopes_at_face(face, SLOTS, p, b), cell, 0, cell,
                    SECOND_ORDER ? cells.neighbours[cell * SLOTS + face] : cell);
}

INLINE void reconstruct_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  const unsigned lane = (unsigned)i % STENCIL_TILE, face = (unsigned)i / STENCIL_TILE % SLOTS;
  const index64 tile = (unsigned)i / (STENCIL_TILE * SLOTS), cell = tile * STENCIL_TILE + lane;
  if (cell >= p.at.stencils.cells) return;
  tile_tables side = tables_of_tile(tile, SLOTS, POINTS, MEMBERS, p, b);
  side.members += lane;
  side.weights += face * STENCIL_TILE + lane;
  side.misfits += face * STENCIL_TILE + lane;
  GLOBAL const real *states = b.input + tile * STENCIL_TILE;
  const state centre = load_state(states, p.spacing, lane);
  stencil_sums sums = empty_sums(side.members[0] != (int)lane);
  EACH (member, SLOTS) sums = add_member(sums, side, member, states, centre, p);
  _Pragma("unroll 4") for (int member = SLOTS; member < MEMBERS; member++) sums =
      add_member(sums, side, member, states, centre, p);
  const judged_side judged = judge_side(sums, POINTS, centre, p.gas);
  const point_values values =
      judged.doubt <= 1 ? judged.values : trusted_points(judged, POINTS, muscl_at(cell, face, p, b));
  EACH (point, POINTS) put_point(point, i, values.at[point], p, b);
}

KERNEL(reconstruct, MAP_GROUP_SIZE, 2, mesh_parameters, mesh_buffers) {
  TAKE_BUFFERS(mesh_buffers);
  FIND_ITEM_CELL();
  if (in_range) reconstruct_at(i, j, k, p, b);
}

INLINE state flux_of_points(index64 face, mesh_parameters p, mesh_buffers b) {
  const face_tables faces = faces_of(TABLE(block_header, headers)[0], p, b, SLOTS);
  const int first = faces.sides[face], second = faces.sides[faces.stride + face];
  const face_frame frame = frame_in(faces, face);
  state flux = zero_state();
  EACH (point, POINTS) {
    GLOBAL const real *values = values_of_point(point, p, b);
    flux = add_scaled(flux, p.shares[point],
                      flux_across(load_state(values, p.at.stencils.sides, first),
                                  load_state(values, p.at.stencils.sides, second >> 1), second & 1, frame,
                                  p.gas));
  }
  return flux;
}

#if STAGED
INLINE void point_fluxes_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  put(b.fluxes, i, flux_of_points(i, p, b));
}
MAP_KERNEL(point_fluxes, mesh_parameters, mesh_buffers)
#else
INLINE real integrate_cell(index64 cell, mesh_parameters p, mesh_buffers b, int last) {
  if (HALTED(CLOCK(b))) return 0;
  state outflow = zero_state();
  _Pragma("unroll 1") for (int slot = 0; slot < SLOTS; slot++) {
    int code = slot_code(cell, slot, p, b);
    outflow = add_face(outflow, code, flux_of_points(face_in_slot(code), p, b));
  }
  return advance_cell(cell, outflow, CLOCK(b)->now.dt, p, b, p.blends, LOCAL_STEPS, last);
}

INLINE void integrate_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  integrate_cell(i, p, b, 0);
}
MAP_KERNEL(integrate, mesh_parameters, mesh_buffers)

INLINE real integrate_last_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  return integrate_cell(i, p, b, 1);
}
MAXIMUM_KERNEL(integrate_last, mesh_parameters, mesh_buffers)
#endif
#endif
